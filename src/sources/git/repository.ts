// What git knows of a folder: its revisions, and which files differ between two of them or from the working tree.
//
// Only plumbing is run, which reads no setting for external diffs and never refreshes the index. To compare a file
// that is as new as the index, git would still run its clean filter, so each configured filter is turned off.
import { statOf } from "../../fs/disk.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { decodeUtf8 } from "../../util/bytes.ts";
import { blobIdOf } from "./blob_id.ts";
import { CatFile, type GitObject } from "./cat_file.ts";
import { gitOutput } from "./process.ts";

const RAW_DIFF = ["-z", "--raw", "--no-renames", "--no-ext-diff", "--no-textconv", "--relative"];
const ATTRIBUTES = ["filter", "text", "eol", "ident", "working-tree-encoding"];
const KINDS: Record<string, Version["kind"]> = { 120000: "link", 160000: "submodule" };
/** A row of `ls-files -v --stage`, but for an ordinary file's. */
const UNUSUAL_ENTRY = /\0(?!H 1[02])(\S) (\d+) (\w+) (\d)\t([^\0]*)/g;

/** A file on one side of a comparison. */
export interface Version {
  path: string;
  kind: "file" | "link" | "submodule";
  /** Undefined for a file that git does not track. */
  isExecutable?: boolean;
  /** Undefined in the working tree, unless the file is as the index has it. */
  id?: string;
}

/** In the working tree this is only a candidate: a file whose time changed may have the same content. */
export interface Difference {
  before?: Version;
  after?: Version;
  hasConflict?: boolean;
}

export interface WorkingTree {
  differences: Difference[];
  /** The paths at which the index differs from the revision, whatever is on the disk. */
  staged: string[];
  /** The folders that are other repositories, tracked or not. */
  submodules: string[];
}

/** What git does to a working file before it stores it. */
export interface Conversion {
  /** The name of its clean filter, if one is configured. */
  filter?: string;
  lineEnds?: boolean;
  /** `ident` or `working-tree-encoding`. */
  other?: boolean;
}

export class Repository {
  readonly #folder: string;
  readonly #objects: CatFile;
  #isClosed = false;
  #settings: Promise<Map<string, string>> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
    this.#objects = new CatFile(folder);
  }

  /** Returns the id of a commit or a tree, or undefined if git knows none by that name. */
  async resolve(rev: string): Promise<string | undefined> {
    const named = await this.#read(rev);
    if (!named) return undefined;
    const commit = await this.#read(`${named.id}^{commit}`);
    return (commit ?? await this.#read(`${named.id}^{tree}`))?.id;
  }

  /** The parents that a commit records, which a shallow clone may lack, and its subject. */
  async commit(id: string): Promise<{ parents: string[]; subject: string } | undefined> {
    const object = await this.#read(`${id}^{commit}`);
    if (!object) return undefined;
    const [header, message = ""] = decodeUtf8(object.bytes).split("\n\n");
    const parents = Array.from(header.matchAll(/^parent (\w+)$/gm), ([, parent]) => parent);
    return { parents, subject: message.split("\n")[0] };
  }

  mergeBase(one: string, other: string): Promise<string | undefined> {
    return this.#git(["merge-base", one, other]).then((id) => id.trim(), () => undefined);
  }

  async emptyTree(): Promise<string> {
    return (await this.#git(["hash-object", "-t", "tree", "--no-filters", "--stdin"])).trim();
  }

  async isShallow(): Promise<boolean> {
    return (await this.#git(["rev-parse", "--is-shallow-repository"])).trim() === "true";
  }

  /** Whether HEAD names a branch that has no commit yet. */
  async isUnborn(): Promise<boolean> {
    return await this.#git(["rev-parse", "--quiet", "--verify", "HEAD"]).then(() => false, () => true);
  }

  /** Those of the paths that git ignores. */
  async ignored(paths: string[]): Promise<string[]> {
    const input = paths.map((path) => `./${path}\0`).join("");
    const output = await gitOutput(this.#folder, ["check-ignore", "-z", "--stdin"], input).catch(() => "");
    return fieldsOf(output).map((path) => path.slice(2) || ".");
  }

  async blob(id: string): Promise<Uint8Array> {
    const object = await this.#read(id).catch(() => undefined);
    if (!object) throw new Error("git cannot read it (a partial clone? nothing is fetched)");
    return object.bytes;
  }

  async between(from: string, to: string): Promise<Difference[]> {
    return differencesOf(await this.#git(["diff-tree", "-r", ...RAW_DIFF, "--ignore-submodules=none", from, to, "--"]));
  }

  /** Staged, unstaged and untracked files. A submodule's own files are not looked at. */
  async sinceRevision(from: string): Promise<WorkingTree> {
    const [isInside, overrides] = await Promise.all([
      this.#git(["rev-parse", "--is-inside-work-tree"]),
      this.#filterOverrides(),
    ]);
    if (isInside.trim() !== "true") {
      throw badInput(`${excerpt(this.#folder, 300)} is not a working tree: give two revisions, as in "a..b"`, "since");
    }
    const diffIndex = [...overrides, "diff-index", ...RAW_DIFF, "--ignore-submodules=dirty"];
    const [tracked, staged, index, untracked] = await Promise.all([
      this.#git([...diffIndex, from, "--"]),
      this.#git([...diffIndex, "--cached", from, "--"]),
      this.#git(["ls-files", "-z", "-v", "--stage"]),
      this.#git(["ls-files", "-z", "--others", "--exclude-standard"]),
    ]);
    const differences = differencesOf(tracked);
    const byPath = new Map(differences.map((each) => [pathOf(each), each]));
    const differenceAt = (path: string, before?: Version): Difference => {
      // Names that are not UTF-8 may decode alike.
      const known = path.includes("\uFFFD") ? undefined : byPath.get(path);
      return known ?? differences[differences.push({ before }) - 1];
    };
    const submodules: string[] = [];
    for (const [, tag, mode, id, stage, path] of `\0${index}`.matchAll(UNUSUAL_ENTRY)) {
      if (KINDS[mode] === "submodule") submodules.push(path);
      if (stage !== "0") Object.assign(byPath.get(path) ?? {}, { hasConflict: true });
      if (stage !== "0" || KINDS[mode] === "submodule") continue;
      // git does not look at a file that is marked assume-unchanged (lower case) or skip-worktree (S).
      const isPresent = statOf(`${this.#folder}/${path}`) !== undefined;
      if (!isPresent && tag !== "h") continue;
      differenceAt(path, versionOf(path, mode, id)).after = isPresent ? versionOf(path, mode, "0") : undefined;
    }
    for (const row of fieldsOf(untracked)) {
      const path = row.replace(/\/$/, "");
      differenceAt(path).after = { path, kind: row === path ? "file" : "submodule" };
      if (row !== path) submodules.push(path);
    }
    return {
      differences: differences.filter(({ before, after }) => before ?? after),
      staged: differencesOf(staged).map(pathOf),
      submodules,
    };
  }

  /** The commit that a submodule has checked out. */
  headOf(path: string): Promise<string | undefined> {
    return gitOutput(`${this.#folder}/${path}`, ["rev-parse", "HEAD"]).then((id) => id.trim(), () => undefined);
  }

  async conversionsOf(paths: string[]): Promise<Map<string, Conversion>> {
    if (paths.length === 0) return new Map();
    const settings = await this.#config();
    const input = paths.map((path) => `${path}\0`).join("");
    const fields = fieldsOf(await gitOutput(this.#folder, ["check-attr", "-z", "--stdin", ...ATTRIBUTES], input));
    const isAuto = !/^(false|no|off|0|)$/i.test(settings.get("core.autocrlf") ?? "");
    const isSet = (value: string): boolean => value !== "unspecified" && value !== "unset";
    return new Map(paths.map((path, at) => {
      const [filter, text, eol, ...others] = ATTRIBUTES.map((_, each) =>
        fields[(at * ATTRIBUTES.length + each) * 3 + 2]
      );
      const hasFilter = settings.get(`filter.${filter}.clean`) || settings.get(`filter.${filter}.process`);
      const lineEnds = text !== "unset" && (isAuto || isSet(text) || isSet(eol));
      return [path, { filter: hasFilter ? filter : undefined, lineEnds, other: others.some(isSet) }];
    }));
  }

  /** The sizes of those blobs that git can tell. */
  async sizesOf(ids: string[]): Promise<Map<string, number>> {
    const input = ids.map((id) => `${id}\n`).join("");
    const output = input && await gitOutput(this.#folder, ["cat-file", "--batch-check"], input).catch(() => "");
    return new Map(Array.from(output.matchAll(/^(\w+) blob (\d+)$/gm), ([, id, size]) => [id, Number(size)]));
  }

  close(): void {
    this.#isClosed = true;
    this.#objects.close();
  }

  /** A comparison that was stopped must not start git again. */
  #read(name: string): Promise<GitObject | undefined> {
    return this.#isClosed ? Promise.reject(new Error("the request has ended")) : this.#objects.read(name);
  }

  #git(args: string[]): Promise<string> {
    return gitOutput(this.#folder, ["--literal-pathspecs", ...args]);
  }

  #config(): Promise<Map<string, string>> {
    return this.#settings ??= this.#git(["config", "-z", "--list"]).then((output) =>
      new Map(
        fieldsOf(output).map((entry) => {
          const cut = entry.indexOf("\n");
          return cut < 0 ? [entry, "true"] : [entry.slice(0, cut), entry.slice(cut + 1)];
        }),
      )
    );
  }

  async #filterOverrides(): Promise<string[]> {
    const keys = [...(await this.#config()).keys()].filter((key) =>
      /^filter\..*\.(clean|process|required)$/s.test(key)
    );
    // `-c` cuts its argument at the first `=`, and cannot spell a name that is not UTF-8.
    const odd = keys.find((key) => /[=\uFFFD]/.test(key));
    if (odd) {
      const message = `git's setting ${excerpt(odd)} cannot be turned off, so the working tree is not compared`;
      throw new DowseError("ESOURCE", message);
    }
    return keys.flatMap((key) => ["-c", `${key}=`]);
  }
}

export function pathOf({ before, after }: Difference): string {
  return (after ?? before)?.path ?? "";
}

export async function isBlob(bytes: Uint8Array, id: string): Promise<boolean> {
  return await blobIdOf(bytes, id) === id;
}

function fieldsOf(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Each record is `:mode mode id id status` and then a path. */
function differencesOf(output: string): Difference[] {
  const fields = fieldsOf(output);
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [oldMode, newMode, oldId, newId] = fields[2 * at].slice(1).split(" ");
    const path = fields[2 * at + 1];
    return { before: versionOf(path, oldMode, oldId), after: versionOf(path, newMode, newId) };
  });
}

function versionOf(path: string, mode: string, id: string): Version | undefined {
  if (Number(mode) === 0) return undefined;
  return { path, kind: KINDS[mode] ?? "file", isExecutable: mode === "100755", id: /^0+$/.test(id) ? undefined : id };
}
