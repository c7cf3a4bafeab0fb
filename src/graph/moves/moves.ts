// Works out what moving and deleting files means for the text of the workspace. It writes nothing.
//
// A search finds the files that spell an old name. javascript.ts (with specifiers.ts) and python.ts (with
// python_modules.ts and python_statements.ts) find their imports and spell them anew, other_languages.ts lists likely
// imports, and mentions.ts all other text that names an old path. relocation.ts maps old paths to new ones.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { TextFile } from "../../redact/text_file.ts";
import { LineIndex } from "../../symbols/definition.ts";
import { overlaps, type Span, spanListOf } from "../../syntax/facts.ts";
import { languageOf } from "../../syntax/languages/registry.ts";
import { partitionPoint } from "../../util/sorted.ts";
import { comparePaths } from "../../util/strings.ts";
import type { CodeGraph } from "../graph.ts";
import { baseNameOf, folderOf, type Paths, Project, type SourceFiles } from "../project.ts";
import { type Finding, type Importer, isInCode, type TextEdit, type Trees, withEdits } from "./finding.ts";
import { confirmed, likelyImports, UNNAMED_IMPORTS } from "./javascript.ts";
import { Mentions } from "./mentions.ts";
import { isScript, OtherLanguages } from "./other_languages.ts";
import { PythonImports } from "./python.ts";
import { idOfFile, PythonModules } from "./python_modules.ts";
import { type Move, Relocation, stemOf } from "./relocation.ts";
import { Specifiers } from "./specifiers.ts";

const FILES_PER_BATCH = 64;
/** Keeps a pattern within the matcher's limit. */
const WORDS_PER_SEARCH = 200;
/** Installed packages move as they are. */
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
/** A file of such a name is imported by its folder's name, or by dots alone. */
const STANDS_FOR_FOLDER = /(?:^|\/)(?:(?:index|__init__)\.[\w.]+|package\.json)$/;
const ONLY_DOTS = String.raw`["'\x60]\.\.?(?:/\.\.)*/?["'\x60]|\bfrom\s+\.+\s*import\b`;
const TWINS = [[".js", ".d.ts"], [".jsx", ".d.ts"], [".mjs", ".d.mts"], [".cjs", ".d.cts"], [".py", ".pyi"]];
/** An import in a style sheet, a template or a notebook, which is found as a mention. */
const EMBEDDED = {
  file: /\.(?:mdx|astro|s?css|sass|less|vue|svelte|ipynb|pyx)$/,
  lineStart: /^[\s"]*(?:@?import|@use|@forward|from)\b|\bfrom\s*["']/,
};

export interface MoveRequest {
  moves: Move[];
  /** The old paths of all files that are moved or deleted. Some may be ignored, and so in no listing. */
  files: string[];
  /** The files that the request changes or creates, by their old path. */
  edited: Map<string, { file: TextFile; oldText: string }>;
  /** The name of the workspace's folder. */
  rootName: string;
}

/** A place in a file's new text. */
export interface Site {
  kind: Exclude<Finding["kind"], "sound">;
  line: number;
  /** Its offset in the line. */
  at: number;
  why?: string;
}

export interface AffectedFile {
  path: string;
  newPath: string;
  file: TextFile;
  /** Undefined unless imports are rewritten in it. */
  change: { before: string; after: string } | undefined;
  sites: Site[];
}

export interface Consequences {
  /** In the order of their new paths. */
  files: AffectedFile[];
  /** The languages of moved files whose imports are not rewritten. */
  otherLanguages: string[];
  /** Moved code that could not be read. */
  unread: string[];
  /** Type declarations, stubs and mocks that no longer lie beside their code, or the reverse. */
  parted: string[];
  /** Folders that Python's modules enter, which lie in a package but have no `__init__.py`. */
  lackingInit: string[];
}

export async function followMoves(graph: CodeGraph, request: MoveRequest): Promise<Consequences> {
  const relocation = new Relocation(request.moves);
  const trees = await treesOf(graph.project.sources, relocation, request);
  const [before, after] = [await trees.before.paths(), await trees.after.paths()];
  return new MoveFollower(graph, request, trees, { before, after }).run();
}

async function treesOf(sources: SourceFiles, relocation: Relocation, { files, edited }: MoveRequest): Promise<Trees> {
  const changed = [...edited].flatMap(([path, { oldText }]) => oldText === "" ? [] : path);
  const oldPaths = [...new Set([...await sources.list(), ...files, ...changed])];
  const origins = new Map<string, string>();
  for (const path of [...oldPaths, ...edited.keys()]) {
    const place = relocation.placeOf(path);
    if (place !== undefined) origins.set(place, path);
  }
  const view = (paths: string[], read: SourceFiles["read"]): Project =>
    new Project({
      list: () => Promise.resolve(paths),
      read,
      search: (words, within) => sources.search(words, within),
      searchPattern: (pattern) => sources.searchPattern(pattern),
      parse: (wanted) => sources.parse(wanted),
    });
  const readEdited = async (path: string): Promise<TextFile | undefined> =>
    edited.get(path)?.file ?? await sources.read(path);
  return {
    relocation,
    before: view(oldPaths, (path) => sources.read(path)),
    edited: view(oldPaths, readEdited),
    after: view([...origins.keys()], (path) => readEdited(origins.get(path) ?? path)),
  };
}

class MoveFollower {
  readonly #graph: CodeGraph;
  readonly #request: MoveRequest;
  readonly #trees: Trees;
  readonly #after: Paths;
  readonly #specifiers: Specifiers;
  readonly #python: PythonModules;
  readonly #others: OtherLanguages;
  readonly #mentions: Mentions;

  constructor(graph: CodeGraph, request: MoveRequest, trees: Trees, paths: { before: Paths; after: Paths }) {
    const { relocation } = trees;
    this.#graph = graph;
    this.#request = request;
    this.#trees = trees;
    this.#after = paths.after;
    this.#specifiers = new Specifiers(trees, paths);
    this.#python = new PythonModules(trees, { ...paths, rootName: request.rootName });
    this.#others = new OtherLanguages(request.files, relocation);
    const modules = new Set<string>();
    for (const id of request.files.flatMap((path) => idOfFile(path) ?? [])) {
      const [name, place] = [this.#python.usualNameOf(id, "before"), this.#python.placeOf(id)];
      if (place === undefined || this.#python.usualNameOf(place, "after") !== name) modules.add(name);
    }
    this.#mentions = new Mentions({ relocation, before: paths.before, modules });
  }

  async run(): Promise<Consequences> {
    const { relocation, edited } = this.#trees;
    const moved = this.#request.files.filter((path) => relocation.placeOf(path) !== undefined && !INSTALLED.test(path));
    const paths = [...new Set([...await this.#search(), ...moved, ...this.#request.edited.keys()])];
    const [files, unread]: [AffectedFile[], string[]] = [[], []];
    for (let from = 0; from < paths.length && !await this.#graph.hasStopped(); from += FILES_PER_BATCH) {
      const batch: { importer: Importer; file: TextFile; language?: string; likely?: Likely }[] = [];
      for (const path of paths.slice(from, from + FILES_PER_BATCH)) {
        const newPath = relocation.placeOf(path);
        if (newPath === undefined || await this.#graph.hasStopped()) continue;
        const [file, text] = [await edited.file(path), await edited.text(path)];
        const language = languageOf(path, text)?.name;
        if (!file && newPath !== path && (isScript(language) || language === "python")) unread.push(newPath);
        if (!file) continue;
        const oldText = this.#request.edited.get(path)?.oldText;
        const importer = { path, newPath, text, isFresh: (written: string) => isNewIn(oldText, written) };
        const likely = isScript(language) ? await likelyImports(importer, this.#specifiers, this.#mentions) : undefined;
        batch.push({ importer, file, language, likely });
      }
      const parsed = batch.filter(({ language, likely }) => language === "python" || likely?.some(needsAttention));
      const units = await edited.units(parsed.map(({ importer }) => importer.path), "whole");
      for (const each of batch) {
        const { importer, file, language, likely = [] } = each;
        const unit = units[parsed.indexOf(each)];
        const imports = !unit
          ? likely.map((found) => found.kind === "rewritten" ? left(found, "the file could not be parsed") : found)
          : language === "python"
          ? await new PythonImports(importer, unit, this.#python).findings()
          : confirmed(likely, unit);
        if (!unit && language === "python") unread.push(importer.newPath);
        const isProse = (at: number): boolean => language !== "python" || !unit || !isInCode(unit, at);
        const affected = this.#affected(importer, file, [...imports, ...this.#others.in(importer, language)], isProse);
        if (affected.sites.length > 0) files.push(affected);
      }
    }
    const rewritten = moved.filter((path) => relocation.moveOf(path)?.rewrites);
    return {
      files: files.sort((a, b) => comparePaths(a.newPath, b.newPath)),
      otherLanguages: [...this.#others.movedLanguages].sort(),
      unread,
      parted: await this.#parted(rewritten),
      lackingInit: this.#lackingInit(rewritten),
    };
  }

  /** The files that spell a name by which something that goes may be imported or mentioned. */
  async #search(): Promise<string[]> {
    const { relocation: { moves }, before } = this.#trees;
    const words = new Set([...this.#others.words, ...this.#mentions.words]);
    const patterns = new Set<string>();
    const hasScripts = this.#request.files.some((path) => !idOfFile(path));
    for (const { from, to = from, isFolder } of moves) {
      // A new file may also hide another that an import meant, as `a.ts` hides `a/index.ts`.
      const hides = this.#after.in(`${stemOf(to)}/`).length > 0 ||
        this.#after.in(folderOf(to)).some((other) => other !== to && stemOf(other) === stemOf(to));
      for (const path of hides ? [from, to] : [from]) words.add(isFolder ? baseNameOf(path) : stemOf(baseNameOf(path)));
      if (!isFolder && STANDS_FOR_FOLDER.test(from)) {
        words.add(baseNameOf(folderOf(from)));
        patterns.add(ONLY_DOTS);
      }
      if (!hasScripts) continue;
      patterns.add(UNNAMED_IMPORTS);
      for (const word of await this.#specifiers.before.wordsFor(isFolder ? `${from}/` : from, "anywhere")) {
        words.add(word);
      }
      if (await this.#graph.hasStopped()) return [];
    }
    const all = [...words].filter(Boolean).map((word) =>
      `${/^\w/.test(word) ? "\\b" : ""}${escapeRegex(word)}${/\w$/.test(word) ? "\\b" : ""}`
    ).concat([...patterns]);
    let found: string[] = [];
    for (let from = 0; from < all.length; from += WORDS_PER_SEARCH) {
      found = found.concat(await before.sources.searchPattern(all.slice(from, from + WORDS_PER_SEARCH).join("|")));
    }
    return found;
  }

  /** Adds the mentions, and settles which findings are applied and which may be shown. */
  #affected(importer: Importer, file: TextFile, imports: Finding[], isProse: (at: number) => boolean): AffectedFile {
    const { path, newPath, text } = importer;
    const { relocation } = this.#trees;
    const covered = spanListOf(imports.flatMap((finding) => [{ ...finding }, ...finding.edits ?? []]));
    const mentions = [...this.#mentions.in(importer, isProse)].filter((span) => !overlaps(covered, span));
    const onlyDeletes = relocation.moves.every(({ to }) => to === undefined);
    const followsImports = onlyDeletes || relocation.moves.some(({ to, rewrites }) => to && rewrites);
    const findings = imports.filter(needsAttention).concat(mentions.map((span): Finding => {
      const start = text.slice(Math.max(0, span.from - 200), span.to).replace(/^[^]*\n/, "");
      const isImport = followsImports && EMBEDDED.file.test(path) && EMBEDDED.lineStart.test(start);
      return { ...span, kind: isImport ? "left" : "mention" };
    })).map((finding): Finding => onlyDeletes && finding.kind === "left" ? { ...finding, kind: "broken" } : finding);
    if (findings.length === 0) return { path, newPath, file, change: undefined, sites: [] };

    const index = new LineIndex(text);
    const isHidden = (span: Span): boolean => touchesHiddenText(span, file, text, index);
    const settled = findings.filter((finding) => !isHidden({ from: finding.from, to: finding.from + 1 })).flatMap(
      (finding): Finding | [] => {
        const { kind, target = path, edits = [] } = finding;
        if (kind !== "rewritten" && isHidden(finding)) return [];
        const isWanted = relocation.moveOf(target)?.rewrites ?? relocation.moveOf(path)?.rewrites ?? true;
        if (!isWanted && kind !== "broken") return { ...finding, kind: "mention", edits: [] };
        if (kind !== "rewritten") return finding;
        if (edits.some(isHidden)) return [];
        return file.isEditable ? finding : left(finding, "the file is locked by a redaction rule, or is not UTF-8");
      },
    );
    const edits = settled.flatMap(({ edits = [] }) => edits).sort((a, b) => a.from - b.from || a.to - b.to);
    const after = withEdits(text, edits);
    const sites = sitesOf(settled, edits, after);
    return { path, newPath, file, change: edits.length > 0 ? { before: text, after } : undefined, sites };
  }

  async #parted(moved: string[]): Promise<string[]> {
    const { relocation, before } = this.#trees;
    const paths = await before.paths();
    const parted = moved.flatMap((path) => {
      const wanted = companionsOf(relocation.placeOf(path) ?? path).map(stemOf);
      return companionsOf(path).filter((each) => paths.has(each)).flatMap((each) => relocation.placeOf(each) ?? [])
        .filter((place) => !wanted.includes(stemOf(place)));
    });
    return [...new Set(parted)];
  }

  #lackingInit(moved: string[]): string[] {
    const { relocation } = this.#trees;
    const folders = moved.filter((path) => idOfFile(path) && !relocation.moveOf(path)?.isFolder)
      .map((path) => folderOf(relocation.placeOf(path) ?? ""));
    const has = (folder: string): boolean => this.#after.has(`${folder}__init__.py`);
    return [...new Set(folders)].filter((folder) => !has(folder) && has(folderOf(folder)));
  }
}

type Likely = Awaited<ReturnType<typeof likelyImports>>;

/** The files that tools find by lying beside this one: its types or its code, and a mock of it. */
function companionsOf(path: string): string[] {
  const stem = stemOf(path);
  const twins = TWINS.filter((pair) => pair.includes(path.slice(stem.length))).flat().map((end) => stem + end);
  return [path, ...twins, `${folderOf(path)}__mocks__/${baseNameOf(path)}`];
}

function needsAttention({ kind }: Finding): boolean {
  return kind !== "sound";
}

function left(finding: Finding, why: string): Finding {
  return { ...finding, kind: "left", why, edits: [] };
}

/** Whether an edited file did not have this specifier, or this start of a statement, before. */
function isNewIn(oldText: string | undefined, written: string): boolean {
  return oldText !== undefined &&
    !new RegExp(String.raw`(?<![\w./])${escapeRegex(written)}(?:(?<= )|["'\x60?#])`).test(oldText);
}

function touchesHiddenText({ from, to }: Span, { redactor }: TextFile, text: string, index: LineIndex): boolean {
  const [start, end] = [index.pointAt(from), index.pointAt(to)];
  for (let line = start.line; redactor && line <= end.line; line++) {
    const whole = text.slice(index.offsetOf({ line, at: 0 }), index.offsetOf({ line: line + 1, at: 0 })).replace(
      /\n$/,
      "",
    );
    if (redactor.touches(line, whole, line === start.line ? start.at : 0, line === end.line ? end.at : whole.length)) {
      return true;
    }
  }
  return false;
}

/** One site for each line of the new text and each kind. */
function sitesOf(findings: Finding[], edits: TextEdit[], after: string): Site[] {
  const index = new LineIndex(after);
  const shifts = [0];
  for (const { from, to, text } of edits) shifts.push(shifts[shifts.length - 1] + text.length - (to - from));
  const sites = new Map<string, Site>();
  const add = (kind: Site["kind"], offset: number, why?: string): void => {
    const point = index.pointAt(offset);
    if (!sites.has(`${kind} ${point.line}`)) sites.set(`${kind} ${point.line}`, { kind, ...point, why });
  };
  for (const [at, { from, text }] of edits.entries()) {
    const offset = from + shifts[at] + text.search(/\S|$/);
    // Where a whole line is deleted, the one that takes its place is no import to show.
    const isDeletedLine = text === "" && after[offset - 1] === "\n" && edits.some((other) => other.text !== "");
    if (!isDeletedLine) add("rewritten", offset);
  }
  for (const { kind, from, why } of findings) {
    if (kind === "rewritten" || kind === "sound") continue;
    add(kind, from + shifts[partitionPoint(edits.length, (at) => edits[at].to > from)], why);
  }
  return [...sites.values()].sort((a, b) => a.line - b.line);
}
