// `references` finds what each name means, and its uses level by level. text.ts writes the rows.
import { findImporters } from "../../graph/importers.ts";
import { type Subject, subjectOf } from "../../graph/subject.ts";
import { findSubtypes } from "../../graph/subtypes.ts";
import { type Findings, type Use, UseFinder } from "../../graph/uses.ts";
import { isInTest } from "../../symbols/lookup.ts";
import { mayHaveLanguage } from "../../syntax/languages/registry.ts";
import { describeSubject, WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { filesNamedIn } from "../../toolkit/definitions/candidate_files.ts";
import { itemsOf } from "../../toolkit/named_paths.ts";
import { hintNotice, notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { limitOf, PageWindow } from "../../toolkit/window.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList } from "../../util/strings.ts";
import { choiceRows, type Entry, layOut, mentionsNotice, type Section, usageRows } from "./text.ts";
import type { ReferencedDefinition, ReferencesAnswer, ReferencesRequest } from "./types.ts";

const DEFAULT_LIMIT = 200;
const MAX_ANSWERED = 3;
/** Of one level of `depth`, and of the top level of a file. */
const MAX_FOLLOWED = 300;

export function references(request: ReferencesRequest, context: Context): Promise<ReferencesAnswer> {
  return new References(request, context).answer();
}

class References {
  readonly #request: ReferencesRequest;
  readonly #context: Context;
  readonly #workspace: WorkspaceGraph;
  readonly #finder: UseFinder;
  readonly #paths: string[];
  readonly #sections: Section[] = [];
  readonly #definitions: ReferencedDefinition[] = [];
  readonly #notices: Notice[] = [];
  readonly #missing: string[] = [];
  #ruledOut = 0;

  constructor(request: ReferencesRequest, context: Context) {
    this.#request = request;
    this.#context = context;
    this.#workspace = new WorkspaceGraph(context);
    this.#paths = listOf(request.path);
    const options = { paths: this.#paths, skipsTests: request.tests === false, keepsPlaces: (request.depth ?? 1) > 1 };
    this.#finder = new UseFinder(this.#workspace.graph, options);
  }

  async answer(): Promise<ReferencesAnswer> {
    const { symbol, offset, limit = DEFAULT_LIMIT } = this.#request;
    const { settings, deadline } = this.#context;
    const names = itemsOf(symbol, "symbol");
    if (names.length === 0) throw badInput('symbol is empty: give a name, such as "Client.close"', "symbol");
    const isInScope = await this.#workspace.scopeOf(this.#paths);
    const subjects = new Map<string, Subject>();
    for (const name of names) for (const subject of await this.#subjectsOf(name)) subjects.set(subject.key, subject);
    await this.#addUses([...subjects.values()], isInScope);

    const window = new PageWindow(
      {
        unit: ["use", "uses"],
        cut: ({ more }) => ({ extent: counted(more, "more use"), remedy: "give path or only" }),
      },
      { offset, limit: limitOf(limit, settings.maxResults) },
    );
    const sections = this.#sections.map((section) => ({
      ...section,
      shown: section.entries.filter(() => window.admitOne()),
    }));
    const found = sections.some(({ entries, rows }) => entries.length > 0 || rows !== undefined);
    const notices = [
      ...found ? this.#missing.map(hintNotice) : [],
      ...this.#notices,
      ...this.#workspace.notices("a use in a file it did not reach is not here", { found }),
    ];
    const { progress, skippedTests } = this.#finder;
    if (skippedTests.size > 0) {
      notices.push(hintNotice(`tests: false left out ${counted(skippedTests.size, "file")} with the name`));
    }
    if (deadline.reason) {
      const extent = progress.found > 0
        ? `after ${progress.done} of ${counted(progress.found, "file")} with the name`
        : "before any use was sought";
      notices.push(notice(deadline.reason, `stopped ${extent}: give path, or raise timeout_ms`));
    }
    const none = [...this.#missing, ...sections.map(({ noUses }) => noUses)];
    return window.answer({
      budget: settings,
      layOut: (maxBytes) => {
        const { page, references } = layOut(sections, maxBytes);
        if (!found) page.put(deadline.reason ? [] : this.#missing);
        return {
          page,
          fields: { definitions: this.#definitions, references, ruled_out: this.#ruledOut },
          notices,
          found: found && (page.rows.length > 0 || page.isFull),
        };
      },
      noMatchText: none.join("\n"),
      isPartial: this.#missing.length > 0 && this.#workspace.hasUnparsedFiles,
      isStopped: deadline.reason !== undefined,
    });
  }

  /** Those that are to be answered for. Any other outcome is added to the answer at once. */
  async #subjectsOf(name: string): Promise<Subject[]> {
    const files = await this.#filesNamed(name);
    for (const path of files.slice(0, MAX_ANSWERED)) await this.#addFile(path);
    if (files.length > MAX_ANSWERED) {
      this.#notices.push(notice("limit_reached", `${excerpt(name)} is also ${NameList.of(files.slice(MAX_ANSWERED))}`));
    }
    if (files.length > 0) return [];
    const located = await this.#workspace.locate(name);
    const { subjects, others } = located;
    if (subjects.length === 0 && !this.#context.deadline.reason) {
      this.#missing.push(await this.#workspace.undefinedText(name, located));
    }
    if (subjects.length > 0 && others.length > 0) {
      this.#notices.push(hintNotice(`also defined at ${NameList.of(others)}`));
    }
    if (subjects.length <= MAX_ANSWERED) return subjects;
    const rows = choiceRows(subjects.map(describeSubject));
    this.#definitions.push(...subjects.slice(0, rows.length).map(definitionOf));
    this.#sections.push({
      title: `${excerpt(name)} has ${subjects.length} definitions`,
      rows,
      entries: [],
      noUses: "",
    });
    this.#notices.push(
      notice(
        "limit_reached",
        `no uses of ${excerpt(name)} were sought: give one definition as symbol, such as "${rows[0].split(" ")[0]}"`,
      ),
    );
    return [];
  }

  /** `Client.c` may be a file or a member, so a name is a file only if there is one. */
  async #filesNamed(name: string): Promise<string[]> {
    if (!/^[^:]*\.\w+$/.test(name) || !mayHaveLanguage(name)) return [];
    try {
      return await filesNamedIn(`${name}:1`, [], this.#context);
    } catch (error) {
      if (error instanceof DowseError && error.code === "ENOENT" && !name.includes("/")) return [];
      throw error;
    }
  }

  async #addFile(path: string): Promise<void> {
    const { graph } = this.#workspace;
    const unit = await graph.project.unit(path);
    if (!unit) return void this.#missing.push(`no definitions of ${excerpt(path, 300)} were found`);
    const tops = unit.symbols.definitions.filter((each) =>
      (!each.parent || (each.parent.kind === "module" && !each.parent.parent)) && each.kind !== "impl" &&
      !isInTest(each) && !unit.symbols.hasHiddenName(each)
    );
    const groups = [...groupedBy(tops, (each) => unit.symbols.nameOf(each)).values()];
    const subjects: Subject[] = [];
    for (const group of groups.slice(0, MAX_FOLLOWED)) subjects.push(await subjectOf(graph, unit, group));
    if (groups.length > MAX_FOLLOWED) {
      this.#notices.push(
        notice("limit_reached", `only the first ${MAX_FOLLOWED} definitions of ${excerpt(path, 300)} were counted`),
      );
    }
    const findings = await this.#finder.find(subjects);
    const usages = subjects.map((subject, at) => {
      const [own, others] = [true, false].map((isOwn) =>
        findings[at].uses.filter((use) => (use.path === path) === isOwn)
      );
      return {
        symbol: subject.symbol,
        own: own.length,
        others: others.length,
        unsure: others.filter(({ doubt }) => doubt).length,
      };
    }).sort((a, b) => Math.sign(a.others) - Math.sign(b.others));
    this.#definitions.push(...usages.map(({ symbol, others }) => ({ path, ...symbol, uses: others })));
    const imports = [
      ...await findImporters(graph, unit, this.#paths),
      ...findings.flatMap(({ uses }) => uses.filter((use) => use.kind === "import" && use.path !== path)),
    ];
    const entries = [...groupedBy(imports, ({ path }) => path).values()].map(([use]): Entry => ({
      use,
      depth: 1,
      isImporter: true,
    }))
      .filter(({ use }) => this.#request.tests !== false || !use.isInTest);
    const rows = [
      ...usageRows(usages, this.#context.deadline.reason !== undefined),
      entries.length > 0 ? "imported by" : "no file imports it",
    ];
    this.#sections.push({ title: excerpt(path, 300), rows, entries, noUses: "" });
  }

  async #addUses(subjects: Subject[], isInScope: (path: string) => boolean): Promise<void> {
    const { only, tests } = this.#request;
    const all: Findings[] = only === "subtypes" ? [] : await this.#finder.find(subjects);
    for (const [at, subject] of subjects.entries()) {
      const { uses, ruledOut, mentions } = all[at] ??
        await findSubtypes(this.#workspace.graph, subject, { skipsTests: tests === false });
      const kept = uses.filter((use) => only === "subtypes" ? isInScope(use.path) : this.#isWanted(use));
      const definition = subjects.length > 1 ? this.#definitions.length : undefined;
      const first = [false, true].flatMap((isUnsure) => kept.filter(({ doubt }) => (doubt !== undefined) === isUnsure));
      const entries = [
        ...first.map((use) => ({ use, depth: 1 })),
        ...only === "subtypes" ? [] : await this.#deeper(subject, first),
      ];
      const [title, what] = [`${describeSubject(subject)} (${subject.symbol.kind})`, only ?? "uses"];
      const rest = [
        ...ruledOut > 0 && only !== "subtypes" ? [`${ruledOut} of the same name ruled out`] : [],
        ...only === "calls" && uses.length > kept.length
          ? [counted(uses.length - kept.length, "use that is no call", "uses that are no calls")]
          : [],
      ].join(", ");
      this.#ruledOut += ruledOut;
      this.#definitions.push(definitionOf(subject));
      this.#sections.push({
        title: rest ? `${title}; ${rest}` : title,
        entries,
        definition,
        noUses: `no ${what} of ${title}${rest && `; ${rest}`}`,
      });
      if (kept.length === 0) this.#notices.push(...mentionsNotice(mentions));
    }
  }

  #isWanted({ kind }: Use): boolean {
    return this.#request.only !== "calls" || kind === "call";
  }

  /** The users of the definitions that hold the uses, level by level, with tests last. */
  async #deeper(subject: Subject, first: Use[]): Promise<Entry[]> {
    const { graph } = this.#workspace;
    const seen = new Set([subject.key]);
    const entries: Entry[] = [];
    let level = first;
    for (let depth = 2; depth <= (this.#request.depth ?? 1); depth++) {
      const holders: [Subject, Use][] = [];
      for (const use of level) {
        const { unit, definition } = use.place ?? {};
        const leadsOn = unit && definition && definition.kind !== "test" && use.kind !== "import" &&
          !unit.symbols.hasHiddenName(definition);
        const holder = leadsOn && await subjectOf(graph, unit, [definition]);
        if (holder && !seen.has(holder.key) && seen.add(holder.key)) holders.push([holder, use]);
      }
      const dropped = holders.splice(MAX_FOLLOWED).length;
      if (dropped > 0) {
        this.#notices.push(
          notice(
            "limit_reached",
            `the users of ${counted(dropped, "more definition")} at depth ${depth - 1} were not sought: give path`,
          ),
        );
      }
      const found = (await this.#finder.find(holders.map(([holder]) => holder))).flatMap(({ uses }, at) => {
        const [holder, { doubt }] = holders[at];
        return uses.filter((use) => use.kind !== "import" && use.kind !== "subtype" && this.#isWanted(use))
          .map((use): Entry => ({ use: { ...use, doubt: use.doubt ?? doubt }, depth, used: holder.symbol.name }));
      }).sort((a, b) => Number(a.use.doubt !== undefined) - Number(b.use.doubt !== undefined));
      entries.push(...found);
      level = found.map(({ use }) => use);
    }
    return entries.sort((a, b) => Number(a.use.isInTest) - Number(b.use.isInTest));
  }
}

function definitionOf({ unit, symbol }: Subject): ReferencedDefinition {
  return { path: unit.path, ...symbol };
}
