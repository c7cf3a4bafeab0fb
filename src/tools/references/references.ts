// `references` finds what each name means, and its uses level by level. file_usage.ts answers for a
// file, and text.ts writes the rows.
import { compareUses, deeperLevels } from "../../graph/levels.ts";
import type { Subject } from "../../graph/subject.ts";
import { findSubtypes } from "../../graph/subtypes.ts";
import type { Use } from "../../graph/use.ts";
import { type Findings, UseFinder } from "../../graph/uses.ts";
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
import { counted, excerpt, NameList } from "../../util/strings.ts";
import { usageOfFile } from "./file_usage.ts";
import { layOut, mentionsNotice, passedNotice, type Section, usageRow } from "./text.ts";
import type { ReferencedDefinition, ReferencesAnswer, ReferencesRequest } from "./types.ts";

const DEFAULT_LIMIT = 200;
const MAX_ANSWERED = 3;
const MAX_CHOICES = 30;
/** Of one level. */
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
  /** The rows that say of a definition that it has no use. */
  readonly #unused: string[] = [];
  /** If so, the answer must say whether redaction could hide one. */
  #claimsNoUse = false;
  #ruledOut = 0;

  constructor(request: ReferencesRequest, context: Context) {
    this.#request = request;
    this.#context = context;
    this.#workspace = new WorkspaceGraph(context);
    this.#paths = listOf(request.path);
    const { only, tests, depth = 1 } = request;
    this.#finder = new UseFinder(this.#workspace.graph, {
      paths: only === "subtypes" ? [] : this.#paths,
      skipsTests: tests === false,
      keepsPlaces: only === "subtypes" || depth > 1,
    });
  }

  async answer(): Promise<ReferencesAnswer> {
    const names = itemsOf(this.#request.symbol, "symbol");
    if (names.length === 0) throw badInput('symbol is empty: give a name, such as "Client.close"', "symbol");
    const isInScope = await this.#workspace.scopeOf(this.#paths);
    const subjects = new Map<string, Subject>();
    for (const name of names) for (const subject of await this.#subjectsOf(name)) subjects.set(subject.key, subject);
    const all = this.#request.only === "subtypes" ? [] : await this.#finder.find([...subjects.values()]);
    for (const [at, subject] of [...subjects.values()].entries()) {
      const findings = all[at] ?? await findSubtypes(this.#workspace.graph, subject, this.#finder);
      await this.#addUses(subject, {
        ...findings,
        uses: findings.uses.filter(({ path }) => all[at] || isInScope(path)),
      });
    }
    return this.#page();
  }

  #page(): ReferencesAnswer {
    const { offset, limit = DEFAULT_LIMIT } = this.#request;
    const { settings, deadline } = this.#context;
    const window = new PageWindow(
      {
        unit: ["use", "uses"],
        cut: ({ more }) => ({ extent: counted(more, "more use"), remedy: "give path or only" }),
      },
      { offset, limit: limitOf(limit, settings.maxResults) },
    );
    const found = this.#sections.length > 0;
    const none = [...this.#missing, ...this.#unused];
    const sections = this.#sections.map(({ definition, ...section }) => ({
      ...section,
      definition: this.#definitions.length > 1 ? definition : undefined,
      shown: section.results.filter(() => window.admitOne()),
    }));
    const notices = [
      ...found ? none.map(hintNotice) : [],
      ...this.#notices,
      ...this.#workspace.notices("a use in a file it did not reach is not here", {
        found: found && !this.#claimsNoUse,
      }),
      ...this.#finderNotices(),
    ];
    return window.answer({
      budget: settings,
      layOut: (maxBytes) => {
        const { page, references } = layOut(sections, maxBytes);
        if (!found) page.put(none);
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

  #finderNotices(): Notice[] {
    const { progress: { done, found }, skippedTests } = this.#finder;
    const { reason } = this.#context.deadline;
    const extent = found > 0 ? `after ${done} of ${counted(found, "file")} with the name` : "before any use was sought";
    return [
      ...skippedTests.size > 0
        ? [hintNotice(`tests: false left out ${counted(skippedTests.size, "file")} with the name`)]
        : [],
      ...reason ? [notice(reason, `stopped ${extent}: give path, or raise timeout_ms`)] : [],
    ];
  }

  /** Follows each statement that nothing was found, and says what was not searched. */
  get #limits(): string {
    if (this.#context.deadline.reason) return " as far as the search came";
    return `${this.#paths.length > 0 ? " in path" : ""}${this.#request.tests === false ? " outside tests" : ""}`;
  }

  /** Those that are to be answered for. Any other outcome is added to the answer at once. */
  async #subjectsOf(name: string): Promise<Subject[]> {
    const files = await this.#filesNamed(name);
    for (const path of files.slice(0, MAX_ANSWERED)) await this.#addFile(path);
    if (files.length > MAX_ANSWERED) {
      this.#notices.push(notice("limit_reached", `${excerpt(name)} is also ${NameList.of(files.slice(MAX_ANSWERED))}`));
    }
    if (files.length > 0 && (this.#request.only || (this.#request.depth ?? 1) > 1)) {
      this.#notices.push(hintNotice("only and depth apply to a definition, and not to a file"));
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
    this.#addChoices(name, subjects);
    return [];
  }

  #addChoices(name: string, subjects: Subject[]): void {
    const listed = subjects.slice(0, MAX_CHOICES);
    const results = listed.map((subject) => excerpt(describeSubject(subject), 500));
    const rest = listed.length < subjects.length ? `; the first ${listed.length}` : "";
    const example = describeSubject(listed[0]).slice(0, -listed[0].symbol.name.length - 1);
    this.#definitions.push(...listed.map(definitionOf));
    this.#sections.push({ title: `${excerpt(name)} has ${subjects.length} definitions${rest}`, results });
    const advice = `give one definition as symbol, such as "${excerpt(example, 300)}"`;
    this.#notices.push(notice("limit_reached", `no uses of ${excerpt(name)} were sought: ${advice}`));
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
    if (!unit) {
      if (!graph.deadline.reason) this.#missing.push(`no definitions of ${excerpt(path, 300)} were found`);
      return;
    }
    const { usages, importers, notices } = await usageOfFile(unit, { graph, finder: this.#finder, paths: this.#paths });
    const limits = this.#limits;
    const noImporter = unit.hasRelations
      ? `no file imports it${limits}`
      : `no import names it${limits}; ${unit.language} may need none`;
    this.#claimsNoUse ||= importers.length === 0 || usages.some(({ others }) => others === 0);
    this.#notices.push(...notices);
    this.#definitions.push(...usages.map(({ symbol, others }) => ({ path, ...symbol, uses: others })));
    this.#sections.push({
      title: excerpt(path, 300),
      results: [
        ...usages.map((usage) => usageRow(usage, limits)),
        ...importers.length > 0 ? importers.map((use) => ({ use, depth: 1, isImporter: true })) : [noImporter],
      ],
    });
  }

  async #addUses(subject: Subject, { uses, ruledOut, mentions }: Findings): Promise<void> {
    const { only, depth = 1 } = this.#request;
    const isWanted = ({ kind }: Use): boolean => only !== "calls" || kind === "call";
    const kept = uses.filter(isWanted).sort(compareUses);
    const title = `${describeSubject(subject)} (${subject.symbol.kind})`;
    const left = [
      ...ruledOut > 0 && only !== "subtypes" ? [`${ruledOut} of the same name ruled out`] : [],
      ...uses.length > kept.length
        ? [counted(uses.length - kept.length, "use that is no call", "uses that are no calls")]
        : [],
    ];
    const rest = left.length > 0 ? `; ${left.join(", ")}` : "";
    const definition = this.#definitions.push(definitionOf(subject)) - 1;
    this.#ruledOut += ruledOut;
    if (kept.length === 0) {
      this.#claimsNoUse = true;
      const isStopped = this.#context.deadline.reason !== undefined;
      this.#unused.push(
        isStopped ? `the search for ${title} did not finish` : `no ${only ?? "uses"} of ${title}${this.#limits}${rest}`,
      );
      this.#notices.push(...mentionsNotice(mentions));
      return;
    }
    const maxDepth = only === "subtypes" ? 1 : depth;
    const deeper = await deeperLevels(subject, kept, {
      graph: this.#workspace.graph,
      finder: this.#finder,
      maxDepth,
      maxFollowed: MAX_FOLLOWED,
      isWanted,
    });
    for (const { depth, count } of deeper.dropped) {
      const extent = `${counted(count, "more definition")} at depth ${depth}`;
      this.#notices.push(notice("limit_reached", `the users of ${extent} were not sought: give path`));
    }
    this.#notices.push(...passedNotice([...uses.filter((use) => !isWanted(use)), ...deeper.unwanted]));
    this.#sections.push({
      title: title + rest,
      results: [...kept.map((use) => ({ use, depth: 1 })), ...deeper.entries],
      definition,
    });
  }
}

function definitionOf({ unit, symbol }: Subject): ReferencedDefinition {
  return { path: unit.path, ...symbol };
}
