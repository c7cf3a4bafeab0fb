// A file's definitions as rows, folded to fit.
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { SymbolKind } from "../../syntax/facts.ts";
import { spelledRanges } from "../../util/ranges.ts";
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import { excerpt, printable } from "../../util/strings.ts";
import { bytesOf } from "../page.ts";

const MAX_SIGNATURE_CHARS = 300;
/** A name, a space, a line number and a line end. */
const SHORTEST_ROW_BYTES = 4;
const VALUES: SymbolKind[] = ["variable", "constant", "property", "macro"];
const CODE: SymbolKind[] = ["function", "method", "test"];

interface Entry {
  definition: Definition;
  /** The nearest enclosing definition that is in the outline. */
  parent: Entry | undefined;
  /** The entry's index in source order. */
  at: number;
  depth: number;
  /** How many entries and leaf keys it holds directly. */
  members: number;
  priority: number;
  signature?: string;
}

export interface OutlineOptions {
  includes(definition: Definition, file: FileSymbols): boolean;
  signatures?: boolean;
  /** Puts each definition's kind before its name. */
  kinds?: boolean;
  /** If a level must be cut, keeps its longest definitions rather than its first. */
  keepsLongest?: boolean;
  /** If a level must be cut, keeps the definitions of the highest priority, whatever their length or place. */
  priorityOf?(definition: Definition, file: FileSymbols): number;
  /** One-line keys deeper than this are only counted. */
  keyDepth?: number;
}

/** Part of an outline. A row ends in `+N` if N of its members are left out. */
export interface Folded {
  rows: string[];
  definitions: Definition[];
  bytes: number;
  hasCounts: boolean;
  /** The outermost definitions that come after these. */
  rest: Definition[];
}

export function spanOf({ start, end }: Definition): string {
  return spelledRanges([{ first: start.line, last: end.line }]);
}

function isShortValue({ kind, start, end }: Definition): boolean {
  return start.line === end.line && VALUES.includes(kind);
}

export function* outlineOf(file: FileSymbols, options: OutlineOptions): Steps<Outline> {
  const entries: Entry[] = [];
  /** Maps each definition to its own entry, or else to that of the nearest enclosing one. */
  const holders = new Map<Definition | undefined, Entry | undefined>();
  for (const definition of file.definitions) {
    yield;
    const parent = holders.get(definition.parent);
    holders.set(definition, parent);
    const within = isShortValue(definition) ? definition.parent?.kind : undefined;
    if ((within && CODE.includes(within)) || file.hasHiddenName(definition) || !options.includes(definition, file)) {
      continue;
    }
    const depth = parent ? parent.depth + 1 : 0;
    if (parent) parent.members++;
    if (within === "property" && depth > (options.keyDepth ?? 0)) continue;
    const priority = options.priorityOf?.(definition, file) ?? 0;
    const entry = { definition, parent, at: entries.length, depth, members: 0, priority };
    entries.push(entry);
    holders.set(definition, entry);
  }
  const weightOf = ({ definition, depth }: Entry): number =>
    options.keepsLongest ? definition.start.line - definition.end.line : Number(depth > 0 && isShortValue(definition));
  entries.sort((a, b) => a.depth - b.depth || b.priority - a.priority || weightOf(a) - weightOf(b));
  return new Outline(file, entries, options);
}

export class Outline {
  readonly file: FileSymbols;
  /** The entries in order of priority: level by level. */
  readonly #entries: Entry[];
  readonly #signatures: boolean;
  readonly #kinds: boolean;

  constructor(file: FileSymbols, entries: Entry[], { signatures = false, kinds = false }: OutlineOptions) {
    this.file = file;
    this.#entries = entries;
    this.#signatures = signatures;
    this.#kinds = kinds;
  }

  get size(): number {
    return this.#entries.length;
  }

  /** Returns as many rows as fit, after the first `offset`. `indent` applies to the outermost rows. */
  fold(maxBytes: number, { offset = 0, indent = 0, atLeast = 0 } = {}): Folded {
    const left = Math.max(0, this.size - offset);
    const most = Math.max(0, Math.min(left, Math.floor(maxBytes / SHORTEST_ROW_BYTES)));
    const first = (count: number): Folded => this.#slice(offset, offset + Math.max(count, atLeast), indent);
    const all = first(most);
    return all.bytes <= maxBytes ? all : first(partitionPoint(most, (count) => first(count + 1).bytes > maxBytes));
  }

  /** Returns the rows of the `count` definitions that have the highest priority. */
  first(count: number, indent: number): Folded {
    return this.#slice(0, count, indent);
  }

  #slice(from: number, to: number, indent: number): Folded {
    const entries = this.#entries.slice(from, to).sort((a, b) => a.at - b.at);
    const shownMembers = new Map<Entry | undefined, number>();
    for (const { parent } of entries) shownMembers.set(parent, (shownMembers.get(parent) ?? 0) + 1);
    const indents = new Map<Entry | undefined, number>();
    let hasCounts = false;
    const rows = entries.map((entry) => {
      const outer = indents.get(entry.parent);
      const own = outer === undefined ? indent : outer + 1;
      indents.set(entry, own);
      const folded = entry.members - (shownMembers.get(entry) ?? 0);
      hasCounts ||= folded > 0;
      const head = this.#headOf(entry, outer === undefined ? undefined : entry.parent?.definition);
      // A single space joins the name's first token, where two would be a token of their own.
      return `${" ".repeat(own)}${head} ${spanOf(entry.definition)}${folded > 0 ? ` +${folded}` : ""}`;
    });
    const outermost = partitionPoint(this.size, (at) => this.#entries[at].depth > 0);
    return {
      rows,
      definitions: entries.map(({ definition }) => definition),
      bytes: bytesOf(rows),
      hasCounts,
      rest: this.#entries.slice(to, outermost).map(({ definition }) => definition),
    };
  }

  /** `under` is the definition of the parent row. A row without one spells out its owners' names. */
  #headOf(entry: Entry, under: Definition | undefined): string {
    const { definition } = entry;
    const name = printable(this.file.nameOf(definition, under));
    // An `impl` has the name of its type, and only its head says which of several it is.
    if (!this.#signatures && definition.kind !== "impl") return this.#kinds ? `${definition.kind} ${name}` : name;
    entry.signature ??= excerpt(this.file.signatureOf(definition), MAX_SIGNATURE_CHARS);
    if (!this.#signatures) {
      return `impl ${/(?:^|\s)(!?[\w:]+)(?:<.*>)? for /.exec(entry.signature)?.[1].concat(" for ") ?? ""}${name}`;
    }
    if (entry.signature === "") return name;
    return definition.parent === under ? entry.signature : `${name}: ${entry.signature}`;
  }
}
