// A file is replaced by a rename, which would leave its other hard links with the old contents. So each of those that
// lies in the root is replaced too, by a link to the new file.
import { entriesOf, fileIdOf, statOf } from "../fs/disk.ts";
import { kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { withoutOwnFiles } from "../fs/own_files.ts";
import { caseless, splitPath } from "../fs/path.ts";
import { notice } from "../toolkit/notices.ts";
import type { Notice } from "../toolkit/types.ts";
import { badInput } from "../util/errors.ts";
import { groupedBy } from "../util/groups.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt, NameList, sortByCodePoint } from "../util/strings.ts";
import { isSame, type Plan } from "./plan.ts";

/** Matches `.git` and its other names on Windows, which git too refuses on every system. */
export const IN_GIT = /(^|\/)(\.git|git~1)[. ]*(\/|$)/i;

type Inode = Plan["inode"];

export interface Linked {
  plans: Plan[];
  /** The plans for hard links that the request did not change itself. */
  added: Plan[];
  notices: Notice[];
}

export function* withHardLinks(given: Plan[], root: string): Steps<Linked> {
  const rewritten = given.filter(({ before, after, links = 1 }) =>
    links > 1 && before && after && !isSame(before, after)
  );
  const say = (some: Plan[], words: (names: NameList) => string): Notice[] =>
    some.length > 0 ? [notice("hard_link", words(NameList.of(some.map(({ shown }) => shown))))] : [];
  const parted = say(
    given.filter(({ movedFrom, source, after }) =>
      movedFrom && (source?.links ?? 1) > 1 && !isSame(source?.before, after)
    ),
    (names) => `the other hard links of a file that is moved and changed keep its old contents: ${names}`,
  );
  if (rewritten.length === 0) return { plans: given, added: [], notices: parted };
  const byInode = groupedBy(given, ({ inode }) => inode);
  const firsts = new Map(rewritten.toReversed().map((plan) => [plan.inode, plan]));
  const names = yield* namesOf([...firsts.values()], byInode, root);
  const plans = new Map(given.map((plan) => [plan.real, plan]));
  const [added, split]: Plan[][] = [[], []];
  for (const first of [...firsts.values()].reverse()) {
    for (const other of byInode.get(first.inode) ?? []) {
      if (other.after && !isSame(other.after, first.after) && !isSame(other.after, other.before)) {
        const pair = `${excerpt(first.shown, 300)} and ${excerpt(other.shown, 300)}`;
        throw badInput(`${pair} are hard links of one file, and cannot get different contents: change one`, "targets");
      }
    }
    const found = names.get(first.inode) ?? new Set();
    for (const real of sortByCodePoint([...found])) {
      const own = plans.get(real);
      if (own && !isSame(own.before, own.after)) continue;
      added.push({ ...first, real, shown: real.slice(root.length) });
    }
    if (found.size < (first.links ?? 1)) split.push(first);
  }
  for (const plan of added) plans.set(plan.real, plan);
  const notices = [
    ...parted,
    ...say(added, (names) => `the change also applies to these hard links: ${names}`),
    ...say(split, (names) => `a hard link outside the workspace, or in .git, keeps the old contents of ${names}`),
  ];
  return { plans: [...plans.values()], added, notices };
}

/** Finds each file's names in the root, by inode. Ignored and hidden names count, since they are the same file. */
function* namesOf(files: Plan[], known: Map<Inode, Plan[]>, root: string): Steps<Map<Inode, Set<string>>> {
  const existing = (inode: Inode): string[] =>
    (known.get(inode) ?? []).flatMap(({ real, before }) => before ? real : []);
  const names = new Map(files.map(({ inode }) => [inode, new Set(existing(inode))]));
  let lacking = files.reduce((sum, { inode, links = 1 }) => sum + Math.max(0, links - existing(inode).length), 0);
  // The files' own folders come first, where the search most often ends.
  const folders = new Set([...files.map(({ real }) => splitPath(real)[0]), root]);
  for (const folder of folders) {
    for (const entry of lacking > 0 ? withoutOwnFiles(entriesOf(folder)) : []) {
      const [kind, path] = [kindOfEntry(entry), folder + nameOfEntry(entry)];
      if (kind === "folder" && !IN_GIT.test(caseless(nameOfEntry(entry)))) folders.add(`${path}/`);
      const stat = kind === "file" ? statOf(path) : undefined;
      const found = stat && stat.links > 1 ? names.get(fileIdOf(stat)) : undefined;
      if (found && !found.has(path)) {
        found.add(path);
        lacking--;
      }
      yield;
    }
  }
  return names;
}
