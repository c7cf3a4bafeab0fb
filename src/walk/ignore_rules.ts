// Ignore files, and the immutable chain of those in force in a folder. Like git, they match a name's bytes.
import { composed } from "../fs/path.ts";
import { asByteString } from "../util/bytes.ts";
import { quietly } from "../util/errors.ts";
import { ripgrepRules } from "./ripgrep_globs.ts";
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

/** ripgrep skips a line that is not a valid glob. */
function linesForRipgrep(line: string): string[] {
  return quietly(() => ripgrepRules(line, { flag: "an ignore file", inFile: true })) ?? [];
}

/** `text` is a byte string. */
export function parseIgnoreFile(text: string, { foldsCase = false, likeRipgrep = false } = {}): RuleCursor {
  const lines = text.replace(/^\xef\xbb\xbf/, "").split(/\r?\n|\r$/);
  return RuleCursor.of(lines.flatMap((line, at) => {
    const meant = likeRipgrep ? linesForRipgrep(foldsCase ? lowered(line) : line) : [line];
    return meant.flatMap((each) => parseRule(each, at + 1, foldsCase) ?? []);
  }));
}

/** The cause under which a walk reports an ignore file that has lost rules. Its other rules still apply. */
export const CR_LINE_ENDS = "lines end in CR alone";

/** As to git, a CR alone ends no rule. `Icon\r` and `Icon[\r]` are real rules, for a file that macOS makes. */
export function losesRulesToCr(text: string): boolean {
  return /\r[^\r\n\]]/.test(text);
}

export interface IgnoreFile {
  path: string;
  /** The folder from which its rules count. */
  from: string;
  /** A file of higher rank wins wherever it is; within a rank, the deeper one does. */
  rank: number;
  /** Git's rules stop at a nested repository. */
  belongsToGit: boolean;
  /** Whether the file has no effect outside a repository. */
  needsRepository: boolean;
  /** Whether `cursor` expects `lowered` names. */
  foldsCase: boolean;
  cursor: RuleCursor;
  losesRules: boolean;
  /** The same as long as its rules and `foldsCase` are. */
  version: number;
}

/** Gives every file of a chain one shape, since V8 compiles `match` again for each new shape that it meets. */
function fileWith(file: IgnoreFile, cursor: RuleCursor, version = file.version): IgnoreFile {
  const { path, from, rank, belongsToGit, needsRepository, foldsCase, losesRules } = file;
  return { path, from, rank, belongsToGit, needsRepository, foldsCase, losesRules, cursor, version };
}

let lastVersion = 0;

export function nextVersion(): number {
  return ++lastVersion;
}

export interface IgnoreMatch {
  file: IgnoreFile;
  rule: Rule;
}

/** What a chain knows of the repository that its folder is in. */
export interface GitScope {
  isRepository: boolean;
  /** Whether git's rules ignore case there, and whether they see names with composed accents. */
  foldsCase: boolean;
  composes: boolean;
}

export class IgnoreChain {
  static readonly EMPTY: IgnoreChain = new IgnoreChain([], { isRepository: false, foldsCase: false, composes: false });
  readonly git: GitScope;
  /** Strongest first. */
  readonly #files: IgnoreFile[];
  readonly #isSameBelow: boolean;

  private constructor(files: IgnoreFile[], git: GitScope) {
    this.git = git;
    this.#files = files;
    this.#isSameBelow = files.every(({ cursor }) => cursor.isSameBelow);
  }

  /** In one folder, chains with the same key give the same matches. */
  get key(): string {
    return `${this.git.isRepository}${this.git.composes}` +
      this.#files.map((file) => `${file.version}:${file.needsRepository}${file.from}`).join();
  }

  with(file: IgnoreFile): IgnoreChain {
    return new IgnoreChain([fileWith(file, file.cursor), ...this.#files].sort((a, b) => b.rank - a.rank), this.git);
  }

  /** At a repository's top, where the git rules from above end. */
  intoRepository(git: GitScope): IgnoreChain {
    return new IgnoreChain(this.#files.filter((file) => !file.belongsToGit), git);
  }

  /** For a folder that a request names: a rule that would leave it empty cannot be what was meant. */
  withoutCatchAlls(also: Rule | undefined): IgnoreChain {
    return new IgnoreChain(
      this.#files.map((file) => fileWith(file, file.cursor.withoutCatchAlls(also), nextVersion())),
      this.git,
    );
  }

  into(name: string): IgnoreChain {
    if (this.#isSameBelow) return this;
    const bytes = asByteString(name);
    const files: IgnoreFile[] = [];
    let changed = false;
    for (const file of this.#files) {
      const cursor = file.cursor.into(this.#spelledFor(file, name, bytes));
      changed ||= cursor !== file.cursor;
      if (!cursor.isEmpty) files.push(cursor === file.cursor ? file : fileWith(file, cursor));
    }
    return changed ? new IgnoreChain(files, this.git) : this;
  }

  /** The rule that decides about an entry of the folder; a negated one lets it in. */
  match(name: string, isFolder: boolean, skipsGit = false): IgnoreMatch | undefined {
    const files = this.#files;
    if (files.length === 0) return undefined;
    const bytes = asByteString(name);
    for (let at = 0; at < files.length; at++) {
      const file = files[at];
      if (skipsGit && file.belongsToGit) continue;
      const rule = file.cursor.match(this.#spelledFor(file, name, bytes), isFolder);
      if (rule && (this.git.isRepository || !file.needsRepository)) return { file, rule };
    }
    return undefined;
  }

  /** `bytes` is the name's byte string, which is the name itself if that is ASCII. */
  #spelledFor(file: IgnoreFile, name: string, bytes: string): string {
    const spelled = this.git.composes && file.belongsToGit && bytes !== name ? asByteString(composed(name)) : bytes;
    return file.foldsCase ? lowered(spelled) : spelled;
  }
}
