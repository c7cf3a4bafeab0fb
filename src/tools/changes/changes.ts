// `changes` asks git which files differ, and compares those itself, definition by definition.
//
// files.ts reads both sides, pairing.ts matches their definitions, and entries.ts compares each pair's lines with
// line_diff.ts. callers.ts finds the users, and text.ts writes the rows.
import { type Range, resolveRange } from "../../sources/git/range.ts";
import { pathOf, Repository } from "../../sources/git/repository.ts";
import { SymbolLoader } from "../../symbols/loader.ts";
import { languageOf } from "../../syntax/languages/registry.ts";
import type { Context } from "../../toolkit/context.ts";
import { PARSE_FAULTS } from "../../toolkit/matches/annotator.ts";
import { itemsOf } from "../../toolkit/named_paths.ts";
import { hintNotice, notice, stoppedAnswer } from "../../toolkit/notices.ts";
import { bytesOf, Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { PageWindow } from "../../toolkit/window.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList } from "../../util/strings.ts";
import type { ShownUsers } from "./callers.ts";
import { changesOf, entriesOf, type Entry } from "./entries.ts";
import { hasGeneratedMark, isGenerated } from "./file_kinds.ts";
import { type ChangedFile, comparableLinesOf, OVER_THE_BOUND, readChangedFiles, type Side } from "./files.ts";
import { type Node, pairDefinitions, type Sheet, treeOf } from "./pairing.ts";
import { layOut, type Wording } from "./text.ts";
import type { ChangesAnswer, ChangesRequest } from "./types.ts";

const FREE_FORM = /^(typescript|tsx|javascript|go|java|kotlin|rust|c|cpp|csharp|php|swift|dart|zig|lua|ruby|json)$/;

export async function changes(request: ChangesRequest, context: Context): Promise<ChangesAnswer> {
  const { folder, rev } = await context.checkout();
  const repository = new Repository(folder);
  try {
    const answer = await new Comparison(request, context, repository).answer(rev);
    const words = "stopped before the files were compared: give path, or raise timeout_ms";
    return answer ?? { ...stoppedAnswer(context.deadline.reason, words), changes: [] };
  } finally {
    repository.close();
  }
}

class Comparison implements Wording {
  readonly #request: ChangesRequest;
  readonly #context: Context;
  readonly #repository: Repository;
  readonly #notices: Notice[] = [];
  readonly #generated = new Set<ChangedFile>();
  #paths: string[] = [];

  constructor(request: ChangesRequest, context: Context, repository: Repository) {
    this.#request = request;
    this.#context = context;
    this.#repository = repository;
  }

  isNamed({ before, after }: ChangedFile): boolean {
    return this.#paths.some((path) => path === before?.path || path === after?.path);
  }

  get hasPaths(): boolean {
    return this.#paths.length > 0;
  }

  isGenerated(file: ChangedFile): boolean {
    return this.#generated.has(file);
  }

  /** Returns undefined if the request stops before the changes are known. */
  async answer(tip: string | undefined): Promise<ChangesAnswer | undefined> {
    const { deadline } = this.#context;
    const { entries, title, after } = await deadline.race(this.#compare(tip)) ?? {};
    if (!entries || !title || !after || deadline.reason) return undefined;
    if (!this.#request.callers || entries.length === 0) return this.#page(entries, title);
    const { findUsers, layOutUsers } = await import("./callers.ts");
    const { users, notices } = await findUsers(entries.slice(this.#request.offset), after);
    this.#notices.push(...notices);
    return this.#page(entries, title, (maxBytes) => layOutUsers(users, maxBytes));
  }

  async #compare(tip: string | undefined): Promise<{ entries?: Entry[]; title: string[]; after: Context }> {
    const [context, repository] = [this.#context, this.#repository];
    const { since, until, path, callers = false } = this.#request;
    this.#paths = itemsOf(path, "path").map((each) => context.files.fromRoot(each));
    const { from, to } = await resolveRange(repository, { since: since || "HEAD", until: until || undefined, tip });
    const specs = this.#paths.map((path) => path || ".");
    const listed = await (to ? repository.between(from, to, specs) : repository.sinceRevision(from, specs));
    const [before, after] = [await context.at(from), to ? await context.at(to) : context];
    const files = await readChangedFiles(listed, {
      repository,
      before,
      after,
      from,
      isWorkingTree: !to,
      readsRenamed: callers,
    });
    const entries = await this.#entriesOf(files);
    if (entries?.length === 0) await this.#checkPaths([before, after], !to);
    if (!to && await context.files.bytesAt(".gitmodules")) {
      this.#notices.push(hintNotice("uncommitted work inside submodules is not compared"));
    }
    return { entries, title: await this.#titleOf({ from, to }), after };
  }

  /** "No changes" must not be the answer to a misspelt path, or for files that git ignores. */
  async #checkPaths([before, after]: Context[], isWorkingTree: boolean): Promise<void> {
    for (const path of this.#paths) {
      await after.files.locate(path || ".").catch(async (error) => {
        if (error.code === "ENOENT") await before.files.locate(path).catch(() => Promise.reject(error));
      });
    }
    const ignored = isWorkingTree ? await this.#repository.ignored(this.#paths.length > 0 ? this.#paths : [""]) : [];
    if (ignored.length > 0) this.#notices.push(notice("skipped", `git ignores ${NameList.of(ignored)}`));
  }

  /** The subject of the last commit. */
  async #titleOf({ from, to }: Range): Promise<string[]> {
    const commit = to && await this.#repository.commit(to);
    if (!commit) return [];
    const lead = commit.parents[0] === from || commit.parents.length === 0 ? "commit" : "up to";
    return [`${lead} ${to.slice(0, 7)} ${excerpt(commit.subject, 200)}`];
  }

  async #entriesOf(files: ChangedFile[]): Promise<Entry[] | undefined> {
    const { deadline, parsing } = this.#context;
    const compared = files.filter(({ before, after }) => [before, after].every((side) => !side || side.text));
    for (const file of compared) {
      // A file that only gains the mark is shown, or else the mark could hide any change.
      const isMarked = hasGeneratedMark((file.before ?? file.after)?.text?.comparableLines() ?? []);
      if (!this.isNamed(file) && (isMarked || isGenerated(pathOf(file)))) this.#generated.add(file);
    }
    const loader = new SymbolLoader(undefined, deadline, parsing);
    const parsed = compared.filter((file) => !this.isGenerated(file)).flatMap(({ before, after }) => [before, after]);
    const texts = new Set(parsed.flatMap((side) => side?.kind === "file" && side.text || []));
    await loader.parseAhead([...texts].map((file) => ({ file })));
    const sheetOf = async (file: ChangedFile, side: Side | undefined): Promise<Sheet> => ({
      path: side?.path ?? pathOf(file),
      lines: comparableLinesOf(file, side),
      shown: side?.text?.lines() ?? [],
      symbols: side?.text && texts.has(side.text) ? await loader.open(side.text) : undefined,
      isFreeForm: FREE_FORM.test(languageOf(pathOf(file), "")?.name ?? ""),
    });
    const roots = new Map<ChangedFile, [Node, Node]>();
    for (const file of compared) {
      const sheets = [await sheetOf(file, file.before), await sheetOf(file, file.after)];
      // With one side parsed, every definition would seem to be added or removed.
      if (sheets.some(({ path }) => loader.unparsed.has(path))) {
        for (const sheet of sheets) sheet.symbols = undefined;
      }
      roots.set(file, [treeOf(sheets[0]), treeOf(sheets[1])]);
    }
    for (const [fault, paths] of groupedBy([...loader.unparsed.keys()], (path) => loader.unparsed.get(path)!)) {
      this.#notices.push(notice("unparsed", `${PARSE_FAULTS[fault]}: ${NameList.of(paths)}`));
    }
    this.#noteFaults(files);
    const isNamed = (file: ChangedFile): boolean => this.isNamed(file);
    return deadline.run(function* () {
      yield* pairDefinitions([...roots.values()]);
      const entries: Entry[][] = [];
      for (const file of files) yield void entries.push(entriesOf(file, roots.get(file), isNamed(file)));
      return entries.flat();
    }());
  }

  #noteFaults(files: ChangedFile[]): void {
    for (const [fault, group] of groupedBy(files, ({ before, after }) => after?.fault ?? before?.fault)) {
      if (!fault) continue;
      const words = `the lines of ${counted(group.length, "file")} were not compared, since ${excerpt(fault, 200)}`;
      this.#notices.push(
        fault === OVER_THE_BOUND
          ? notice("limit_reached", `${words}: give path`)
          : notice("skipped", `${words}: ${NameList.of(group.map(pathOf))}`),
      );
    }
  }

  #page(entries: Entry[], title: string[], layOutUsers?: (maxBytes: number) => ShownUsers): ChangesAnswer {
    const { offset = 0, since, until } = this.#request;
    const { settings } = this.#context;
    const window = new PageWindow({
      unit: ["change", "changes"],
      cut: ({ more }) => {
        const paths = new Set(entries.slice(entries.length - more).map(({ file }) => pathOf(file)));
        return { extent: `${counted(more, "more change")} in ${NameList.of(paths)}`, remedy: "give path" };
      },
    }, { offset });
    const wanted = entries.slice(window.admit(entries.length).from);
    return window.answer({
      budget: { ...settings, maxBytes: settings.maxReadBytes },
      layOut: (maxBytes) => {
        const head = wanted.length > 0 && bytesOf(title) < maxBytes / 4 ? title : [];
        const users = layOutUsers?.(maxBytes / 3);
        const tail = users?.rows ?? [];
        const { rows, listed, crowded, folded, foldsTests } = layOut(
          wanted,
          maxBytes - bytesOf([...head, ...tail]),
          this,
        );
        const page = new Page(maxBytes);
        page.put([...head, ...rows, ...tail], listed);
        page.isFull = listed < wanted.length;
        const notices = [...this.#notices, ...users?.notices ?? []];
        if (crowded.length > 0) {
          const later = crowded.find((at) => at > 0);
          const remedy = later === undefined ? "read them" : `give path, or offset ${offset + later}`;
          notices.push(notice("bytes_reached", `no room for lines of ${counted(crowded.length, "change")}: ${remedy}`));
        }
        if (foldsTests) notices.push(hintNotice("tests are only named: give path for their lines"));
        if (folded.size > 0) notices.push(hintNotice("a file as path shows its long removals and long lines whole"));
        const changes = wanted.slice(0, listed).flatMap(changesOf);
        return { page, fields: { changes, ...this.#request.callers && { callers: users?.callers ?? [] } }, notices };
      },
      noMatchText: `no changes${this.#paths.length > 0 ? " in path" : ""} since ${excerpt(since || "HEAD")}` +
        (until ? ` until ${excerpt(until)}` : ""),
    });
  }
}
