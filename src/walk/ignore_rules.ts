// Ignore files, and the immutable chain of those in force in a folder. Like git, they match a name's bytes.
import { asByteString, toByteString } from "../util/bytes.ts";
import { type Rule, RuleCursor } from "./rule_cursor.ts";
import { GLOBSTAR, lowered, parseComponents } from "./wildcard.ts";

/** Reads one line in the syntax of gitignore(5). */
export function parseRule(line: string, order: number, foldsCase = false): Rule | undefined {
  const negated = line.startsWith("!");
  const trimmed = trimUnescapedSpaces(negated ? line.slice(1) : line);
  const foldersOnly = trimmed.endsWith("/");
  const body = foldersOnly ? trimmed.slice(0, -1) : trimmed;
  if (line.startsWith("#") || body === "") return undefined;
  const components = parseComponents(body.replace(/^\//, ""), foldsCase);
  if (!components) return undefined;
  const isUnanchored = !body.includes("/") && components[0] !== GLOBSTAR;
  return { components: isUnanchored ? [GLOBSTAR, ...components] : components, order, negated, foldersOnly };
}

function trimUnescapedSpaces(text: string): string {
  let end = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === " ") continue;
    if (text[at] === "\\") at++;
    end = at + 1;
  }
  return text.slice(0, end);
}

export function parseIgnoreFile(bytes: Uint8Array, foldsCase: boolean): RuleCursor {
  const lines = toByteString(bytes).replace(/^\xef\xbb\xbf/, "").split("\n");
  return RuleCursor.of(lines.flatMap((line, at) => parseRule(line.replace(/\r$/, ""), at + 1, foldsCase) ?? []));
}

export interface IgnoreFile {
  path: string;
  /** The folder from which its rules count. */
  from: string;
  /** A file of higher rank wins wherever it is; within a rank, the deeper one does. */
  rank: number;
  /** Git's rules stop at a nested repository. */
  belongsToGit: boolean;
  /** Its cursor is for `lowered` names. */
  foldsCase: boolean;
  cursor: RuleCursor;
  /** The same as long as its rules and `foldsCase` are. */
  version: number;
}

let lastVersion = 0;

export function nextVersion(): number {
  lastVersion++;
  return lastVersion;
}

export interface IgnoreMatch {
  file: IgnoreFile;
  rule: Rule;
}

export class IgnoreChain {
  static readonly EMPTY: IgnoreChain = new IgnoreChain([], false);
  /** Whether git's rules ignore case in the repository that the folder is in. */
  readonly gitFoldsCase: boolean;
  /** Strongest first. */
  readonly #files: IgnoreFile[];

  private constructor(files: IgnoreFile[], gitFoldsCase: boolean) {
    this.gitFoldsCase = gitFoldsCase;
    this.#files = files;
  }

  /** In one folder, chains with the same key give the same matches. */
  get key(): string {
    return this.#files.map(({ version, from }) => `${version}:${from}`).join();
  }

  with(file: IgnoreFile): IgnoreChain {
    return new IgnoreChain([file, ...this.#files].sort((a, b) => b.rank - a.rank), this.gitFoldsCase);
  }

  /** At a repository's top, where the git rules from above end. */
  intoRepository(gitFoldsCase: boolean): IgnoreChain {
    return new IgnoreChain(this.#files.filter((file) => !file.belongsToGit), gitFoldsCase);
  }

  /** For a folder that a request names: a rule that would leave it empty cannot be what was meant. */
  withoutCatchAlls(also: Rule | undefined): IgnoreChain {
    return new IgnoreChain(
      this.#files.map((file) => ({ ...file, cursor: file.cursor.withoutCatchAlls(also), version: nextVersion() })),
      this.gitFoldsCase,
    );
  }

  into(name: string): IgnoreChain {
    const bytes = asByteString(name);
    const files: IgnoreFile[] = [];
    let changed = false;
    for (const file of this.#files) {
      const cursor = file.cursor.into(file.foldsCase ? lowered(bytes) : bytes);
      changed ||= cursor !== file.cursor;
      if (!cursor.isEmpty) files.push(cursor === file.cursor ? file : { ...file, cursor });
    }
    return changed ? new IgnoreChain(files, this.gitFoldsCase) : this;
  }

  /** The rule that decides about an entry of the folder; a negated one lets it in. */
  match(name: string, isFolder: boolean): IgnoreMatch | undefined {
    const files = this.#files;
    if (files.length === 0) return undefined;
    const bytes = asByteString(name);
    const folded = this.gitFoldsCase ? lowered(bytes) : bytes;
    for (let at = 0; at < files.length; at++) {
      const rule = files[at].cursor.match(files[at].foldsCase ? folded : bytes, isFolder);
      if (rule) return { file: files[at], rule };
    }
    return undefined;
  }
}
