// `changes` asks git which files differ, and compares those itself, definition by definition.
//
// files.ts reads both sides, pairing.ts matches their definitions, and entries.ts compares each pair's lines with
// line_diff.ts. callers.ts finds the users, and text.ts writes the rows. paths.ts says what was not compared.
import { type Range, resolveRange } from "../../sources/git/range.ts";
import { pathOf, Repository } from "../../sources/git/repository.ts";
import { hasGeneratedMark } from "../../symbols/generated.ts";
import { SymbolLoader } from "../../symbols/loader.ts";
import { languageOf } from "../../syntax/languages/registry.ts";
import type { Context } from "../../toolkit/context.ts";
import { PARSE_FAULTS } from "../../toolkit/matches/annotator.ts";
import { itemsOf } from "../../toolkit/named_paths.ts";
import { hintNotice, notice, stoppedAnswer } from "../../toolkit/notices.ts";
import { bytesOf, Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { limitOf, PageWindow } from "../../toolkit/window.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList } from "../../util/strings.ts";
import type { ShownUsers } from "./callers.ts";
import { changesOf, entriesOf, type Entry, rangesOf } from "./entries.ts";
import { isGenerated, isLockFile } from "./file_kinds.ts";
import { type ChangedFile, comparableLinesOf, findChangedFiles, type Side } from "./files.ts";
import { type Node, pairDefinitions, type Sheet, treeOf } from "./pairing.ts";
import { isAtOrIn, noticesOfScope } from "./paths.ts";
import { layOut, type Wording } from "./text.ts";
import type { ChangesAnswer, ChangesRequest } from "./types.ts";

const FREE_FORM = /^(typescript|tsx|javascript|go|java|kotlin|rust|c|cpp|csharp|php|swift|dart|zig|lua|ruby|json)$/;
const MAX_SUBJECT_CHARS = 100_000;

/** The batch of files in which the request's offset lies. */
interface Compared {
  entries: Entry[];
  /** How many entries the earlier batches have. */
  passed: number;
  /** The files of the later ones. */
  later: ChangedFile[];
  title: string[];
  range: Range;
  before: Context;
  after: Context;
}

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
  readonly #entryCounts = new Map<ChangedFile, number>();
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

  entryCountOf(file: ChangedFile): number {
    return this.#entryCounts.get(file) ?? 0;
  }

  /** Returns undefined if the request stops before the changes are known. */
  async answer(tip: string | undefined): Promise<ChangesAnswer | undefined> {
    const { deadline } = this.#context;
    const compared = await deadline.race(this.#compare(tip));
    if (!compared || deadline.reason) return undefined;
    const wanted = compared.entries.slice((this.#request.offset ?? 0) - compared.passed);
    if (!this.#request.callers || wanted.length === 0) return this.#page(compared);
    const { findUsers, layOutUsers } = await import("./callers.ts");
    const { users, notices } = await findUsers(wanted, compared);
    const unsought = wanted.filter(({ file, hunks }) =>
      this.isGenerated(file) && !isLockFile(pathOf(file)) && hunks.some(({ removed }) => removed.length > 0)
    ).map(({ file }) => pathOf(file));
    if (unsought.length > 0) {
      notices.push(notice("skipped", `no users of generated ${NameList.of(unsought)} were sought: give it as path`));
    }
    this.#notices.push(...notices);
    return this.#page(compared, (maxBytes) => layOutUsers(users, maxBytes));
  }

  async #compare(tip: string | undefined): Promise<Compared | undefined> {
    const [context, repository] = [this.#context, this.#repository];
    const { since, until, path, callers = false, offset = 0 } = this.#request;
    this.#paths = itemsOf(path, "path").map((each) => context.files.fromRoot(each));
    const paths = this.hasPaths ? this.#paths : [""];
    const range = await resolveRange(repository, { since: since || "HEAD", until: until || undefined, tip });
    const { from, to } = range;
    const workingTree = to ? undefined : await repository.sinceRevision(from);
    const [before, after] = [await context.at(from), to ? await context.at(to) : context];
    const { files, readFrom } = await findChangedFiles(
      workingTree?.differences ?? await repository.between(from, to!),
      {
        repository,
        before,
        after,
        from,
        isWorkingTree: !to,
        readsRenamed: callers,
        isWanted: (path) => paths.some((top) => isAtOrIn(path, top)),
      },
    );
    // An offset counts changes, so the batches before it must be compared too.
    for (let [start, passed] = [0, 0];;) {
      const batch = await readFrom(start);
      const entries = await this.#entriesOf(batch);
      if (!entries || context.deadline.reason) return undefined;
      for (const { file } of entries) this.#entryCounts.set(file, this.entryCountOf(file) + 1);
      start += batch.length;
      if (offset < passed + entries.length || start === files.length) {
        this.#notices.push(...await noticesOfScope({ paths, repository, before, after, workingTree }, files));
        const title = await this.#titleOf(range, [before, after]);
        return { entries, passed, later: files.slice(start), title, range, before, after };
      }
      passed += entries.length;
      this.#notices.length = 0;
    }
  }

  /** The subject of the last commit, redacted as a file at the root would be. */
  async #titleOf({ from, to }: Range, sides: Context[]): Promise<string[]> {
    const commit = to && await this.#repository.commit(to);
    if (!commit) return [];
    const lead = commit.parents[0] === from || commit.parents.length === 0 ? "commit" : "up to";
    const bytes = encodeUtf8(commit.subject.slice(0, MAX_SUBJECT_CHARS));
    const [old, now] = await Promise.all(sides.map(({ files }) => files.textOf("COMMIT_EDITMSG", bytes)));
    const [subject = ""] = typeof old === "object" && typeof now === "object" ? now.hiding(old.redactor).lines() : [];
    return [`${lead} ${to.slice(0, 7)} ${excerpt(subject, 200)}`];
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
      this.#notices.push(notice("skipped", `${words}: ${NameList.of(group.map(pathOf))}`));
    }
  }

  #page(compared: Compared, layOutUsers?: (maxBytes: number) => ShownUsers): ChangesAnswer {
    const { entries, passed, later, title, range } = compared;
    const { offset = 0, since, until } = this.#request;
    const { settings } = this.#context;
    const wanted = entries.slice(offset - passed);
    const window = new PageWindow({
      unit: ["change", "changes"],
      cut: ({ shown, more }) => {
        const paths = new Set([...wanted.slice(shown).map(({ file }) => file), ...later].map(pathOf));
        const extent = `${later.length > 0 ? "about " : ""}${counted(more, "more change")} in ${NameList.of(paths)}`;
        return { extent, remedy: "give path" };
      },
    }, { offset, limit: limitOf(0, wanted.length) });
    // A file that is not yet compared counts as one change.
    window.admit(passed + entries.length + later.length);
    const isWholeList = offset === 0 && later.length === 0;
    return window.answer({
      budget: { ...settings, maxBytes: settings.maxReadBytes },
      layOut: (maxBytes) => {
        const head = wanted.length > 0 && bytesOf(title) < maxBytes / 4 ? title : [];
        const users = layOutUsers?.(maxBytes / 3);
        const tail = users?.rows ?? [];
        const room = { maxBytes: maxBytes - bytesOf([...head, ...tail]), isWholeList };
        const { rows, listed, crowded, folded, foldsTests } = layOut(wanted, room, this);
        const page = new Page(maxBytes);
        page.put([...head, ...rows, ...tail], listed);
        page.isFull = listed < wanted.length;
        const notices = [...this.#notices, ...users?.notices ?? []];
        if (crowded[0] === 0) {
          notices.push(notice("bytes_reached", `no room for all of the first change: ${howToRead(wanted[0], range)}`));
        }
        const unshown = crowded.filter((at) => at > 0);
        if (unshown.length > 0) {
          const words = `no room for lines of ${counted(unshown.length, "change")}`;
          notices.push(notice("bytes_reached", `${words}: give path, or offset ${offset + unshown[0]}`));
        }
        if (foldsTests) notices.push(hintNotice("tests are only named: give path for their lines"));
        if (folded.size > 0) notices.push(hintNotice(`a file as path shows its ${[...folded].sort().join(", ")}`));
        const changes = wanted.slice(0, listed).flatMap(changesOf);
        return { page, fields: { changes, ...this.#request.callers && { callers: users?.callers ?? [] } }, notices };
      },
      noMatchText: `no changes${this.#paths.length > 0 ? " in path" : ""} since ${excerpt(since || "HEAD")}` +
        (until ? ` until ${excerpt(until)}` : ""),
    });
  }
}

/** The calls of `read` that show an entry's changed lines. */
function howToRead({ old, now, hunks }: Entry, { from, to }: Range): string {
  const sides = [["added", now, to], ["removed", old, from]] as const;
  const calls = sides.flatMap(([side, node, rev]) => {
    const lines = rangesOf(hunks.flatMap((hunk) => hunk[side])).flat();
    if (!node || lines.length === 0) return [];
    return `${excerpt(node.sheet.path, 300)}:${lines[0]}-${lines.at(-1)}${rev ? ` with rev ${rev.slice(0, 12)}` : ""}`;
  });
  return `read ${calls.join(", and ")}`;
}
