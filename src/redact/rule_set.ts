// One list of rules as plain data that threads share, and which of its rules reach a path.
import { fileIdOf, statOf } from "../fs/disk.ts";
import { caseless, composed, foldersOf } from "../fs/path.ts";
import type { PatternSpec } from "../pattern/compile.ts";
import { type Component, GLOBSTAR, parseLeniently } from "../walk/wildcard.ts";
import { type RedactedRange, WHOLE_FILE } from "./redactor.ts";
import { type RecordKey, recordKeyFor } from "./rule_memory.ts";

/** What one rule hides of a file that it reaches. */
export interface Rule {
  ranges: RedactedRange[];
  pattern?: PatternSpec;
  /** Only where the ranges are parts of a file on the disk. */
  record?: RecordKey;
}

export interface RuleSet {
  /** The real folder from which its paths count. */
  folder: string;
  /** By the `keyOf` a real path. A folder's ends in `/`. */
  byPath: Map<string, Rule[]>;
  /** The rules of files that another name can reach without a symbolic link, as a hard link can. */
  byFileId: Map<string, Rule[]>;
  /** Each is `folded`, and counts from the real folder `from`. One with none holds outside `folder` too. */
  globs: { from?: string; glob: string; rule: Rule }[];
  /** The patterns that have no path. */
  everywhere: Rule[];
  /** Some rule's path lies on a disk that ignores case. */
  ignoresCase: boolean;
  /** Folders whose files are not yet in `byFileId`. */
  unlistedFolders: [folder: string, rule: Rule][];
}

interface CompiledGlob {
  from: string | undefined;
  components: Component[];
  rule: Rule;
}

/** Those that end in a plain name are found by it, since a list may have very many. */
const compiled = new WeakMap<RuleSet, { byLastName: Map<string, CompiledGlob[]>; others: CompiledGlob[] }>();

export function keyOf({ ignoresCase }: Pick<RuleSet, "ignoresCase">, path: string): string {
  return ignoresCase ? caseless(path) : composed(path);
}

/** Globs match in any case: to hide too much is the lesser harm. */
export function folded(path: string): string {
  return caseless(path).toLowerCase();
}

/** The rule as it holds for the files in a folder that it names, of whose lines it can know nothing. */
export function forFolder(rule: Rule): Rule {
  return rule.ranges.length > 0 ? { ranges: WHOLE_FILE } : rule;
}

export function rulesReaching(set: RuleSet, path: string): Rule[] {
  const { byPath, byFileId } = set;
  const rules = [...set.everywhere];
  if (byPath.size > 0) {
    const key = keyOf(set, path);
    for (const each of [key, ...foldersOf(key)]) for (const rule of byPath.get(each) ?? []) rules.push(rule);
  }
  const stat = byFileId.size > 0 && statOf(path);
  const linked = stat && byFileId.get(fileIdOf(stat)) || [];
  return set.globs.length > 0 ? rules.concat(linked, rulesOfGlobs(set, path)) : rules.concat(linked);
}

function rulesOfGlobs(set: RuleSet, path: string): Rule[] {
  const { byLastName, others } = compiledGlobs(set);
  const rules: Rule[] = [];
  const names = folded(path).split("/");
  for (const [last, name] of names.entries()) {
    for (const { from, components, rule } of [...byLastName.get(name) ?? [], ...others]) {
      if (!fits(components[components.length - 1], name)) continue;
      const top = from ?? (path.startsWith(set.folder) ? set.folder : "");
      if (!path.startsWith(top)) continue;
      const below = names.slice(foldersOf(top).length, last + 1);
      if (matches(components, below)) rules.push(last < names.length - 1 ? forFolder(rule) : forFile(rule, set, path));
    }
  }
  return rules;
}

/** The path counts from the rules' folder, so that a linked worktree shares the record of the main one. */
function forFile(rule: Rule, { folder }: RuleSet, path: string): Rule {
  const file = folded(path.startsWith(folder) ? path.slice(folder.length) : path);
  return rule.record ? { ...rule, record: recordKeyFor(file, rule.record) } : rule;
}

function compiledGlobs(set: RuleSet): NonNullable<ReturnType<typeof compiled.get>> {
  const known = compiled.get(set);
  if (known) return known;
  const index = { byLastName: new Map<string, CompiledGlob[]>(), others: [] as CompiledGlob[] };
  for (const { from, glob, rule } of set.globs) {
    const components = parseLeniently(glob);
    const last = components[components.length - 1];
    const name = last !== GLOBSTAR && last.length === 1 && last[0].isLiteral ? last[0].prefix : undefined;
    const list = name === undefined ? index.others : index.byLastName.get(name) ?? [];
    list.push({ from, components, rule });
    if (name !== undefined) index.byLastName.set(name, list);
  }
  compiled.set(set, index);
  return index;
}

export function fits(component: Component, name: string): boolean {
  return component === GLOBSTAR || component.some((reading) => reading.matches(name));
}

function matches(components: Component[], names: string[]): boolean {
  // How many of the names the components so far can have taken, in ascending order.
  let taken = [0];
  for (const component of components) {
    taken = component === GLOBSTAR
      ? Array.from({ length: names.length + 1 - taken[0] }, (_, more) => taken[0] + more)
      : taken.filter((count) => count < names.length && fits(component, names[count])).map((count) => count + 1);
    if (taken.length === 0) return false;
  }
  return taken.includes(names.length);
}
