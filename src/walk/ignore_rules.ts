// Ignore files, and the immutable chain of those in force in a folder. Like git, they match a name's bytes.
import { Buffer } from "node:buffer";
import { isAscii } from "../util/strings.ts";
import { type Rule, RuleCursor } from "./rule_cursor.ts";
import { GLOBSTAR, parseSteps } from "./wildcard.ts";

/** Reads one line in the syntax of gitignore(5). */
export function parseRule(line: string, order: number): Rule | undefined {
  const negated = line.startsWith("!");
  const trimmed = trimUnescapedSpaces(negated ? line.slice(1) : line);
  const foldersOnly = trimmed.endsWith("/");
  const body = foldersOnly ? trimmed.slice(0, -1) : trimmed;
  const steps = line.startsWith("#") || body === "" ? undefined : parseSteps(body.replace(/^\//, ""), false);
  if (!steps) return undefined;
  const floats = !body.includes("/") && steps[0] !== GLOBSTAR;
  return { steps: floats ? [GLOBSTAR, ...steps] : steps, order, negated, foldersOnly };
}

function trimUnescapedSpaces(text: string): string {
  let end = 0;
  for (let at = 0; at < text.length; at++) if (text[at] !== " ") end = (text[at] === "\\" ? ++at : at) + 1;
  return text.slice(0, end);
}

export function parseIgnoreFile(bytes: Uint8Array): RuleCursor {
  const lines = Buffer.from(bytes).toString("latin1").replace(/^\xef\xbb\xbf/, "").split("\n");
  return RuleCursor.of(lines.flatMap((line, at) => parseRule(line.replace(/\r$/, ""), at + 1) ?? []));
}

/** The text with one character for each of its UTF-8 bytes. */
export function asBytes(text: string): string {
  return isAscii(text) ? text : Buffer.from(text).toString("latin1");
}

export interface IgnoreFile {
  path: string;
  /** The folder from which its rules count. */
  from: string;
  /** A file of higher rank wins wherever it is; within a rank, the deeper one does. */
  rank: number;
  /** Git's rules stop at a nested repository. */
  isGits: boolean;
  cursor: RuleCursor;
  /** The same as long as its rules are. */
  edition: number;
}

let lastEdition = 0;

export function nextEdition(): number {
  return ++lastEdition;
}

export interface Ruling {
  file: IgnoreFile;
  rule: Rule;
}

export class IgnoreChain {
  static readonly EMPTY: IgnoreChain = new IgnoreChain([]);
  /** Strongest first. */
  readonly #files: IgnoreFile[];

  private constructor(files: IgnoreFile[]) {
    this.#files = files;
  }

  /** In one folder, chains with the same key give the same rulings. */
  get key(): string {
    return this.#files.map(({ edition, from }) => `${edition}:${from}`).join();
  }

  with(file: IgnoreFile): IgnoreChain {
    return new IgnoreChain([file, ...this.#files].sort((a, b) => b.rank - a.rank));
  }

  withoutGits(): IgnoreChain {
    return new IgnoreChain(this.#files.filter((file) => !file.isGits));
  }

  /** For a folder that a request names: a rule that would leave it empty cannot be what was meant. */
  withoutBlankets(also: Rule | undefined): IgnoreChain {
    return new IgnoreChain(
      this.#files.map((file) => ({ ...file, cursor: file.cursor.withoutBlankets(also), edition: nextEdition() })),
    );
  }

  into(name: string): IgnoreChain {
    const bytes = asBytes(name);
    const files: IgnoreFile[] = [];
    let changed = false;
    for (const file of this.#files) {
      const cursor = file.cursor.into(bytes);
      changed ||= cursor !== file.cursor;
      if (!cursor.isSpent) files.push(cursor === file.cursor ? file : { ...file, cursor });
    }
    return changed ? new IgnoreChain(files) : this;
  }

  /** The rule that decides about an entry of the folder; a negated one lets it in. */
  rule(name: string, isFolder: boolean): Ruling | undefined {
    const files = this.#files;
    if (files.length === 0) return undefined;
    const bytes = asBytes(name);
    for (let at = 0; at < files.length; at++) {
      const rule = files[at].cursor.match(bytes, isFolder);
      if (rule) return { file: files[at], rule };
    }
    return undefined;
  }
}
