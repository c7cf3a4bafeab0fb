// Finds and removes the files that killed edits left in a workspace. While an edit writes, a manifest in the root names
// the folders in which it has files, so that no walk is needed to find them.
import * as v from "valibot";
import { disk, entriesOf, realPathOf, statOf, unlinkQuietly } from "../fs/disk.ts";
import { kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { workFileName, workFileOf } from "../fs/own_files.ts";
import { asFolder } from "../fs/path.ts";
import { jsonIn, partsOf } from "../state/stored.ts";
import { isAlive } from "../state/writer.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { quietly } from "../util/errors.ts";
import { groupedBy } from "../util/groups.ts";
import type { Steps } from "../util/steps.ts";

const MAX_MANIFEST_BYTES = 16 << 20;
const LINE = v.object({
  version: v.literal(1),
  conversation: v.string(),
  folders: v.array(v.string()),
  /** The folders that the edit creates, outermost first. */
  created: v.array(v.string()),
});

export type ManifestLine = Omit<v.InferOutput<typeof LINE>, "version">;

export interface AbandonedManifest {
  writer: string;
  path: string;
  lines: ManifestLine[];
}

/** Appends to the writer's manifest. Returns its path, or undefined if the root itself cannot be written. */
export function addToManifest(root: string, writer: string, line: ManifestLine): string | undefined {
  const path = root + workFileName(writer, 0, ".list");
  try {
    disk.append(path, `${JSON.stringify({ version: 1, ...line })}\n`);
    return path;
  } catch {
    unlinkQuietly(path);
    return undefined;
  }
}

export function abandonedManifests(root: string): AbandonedManifest[] {
  return entriesOf(root).flatMap((entry) => {
    const file = workFileOf(entry);
    const path = root + entry;
    // A manifest that is gone was removed by its writer, which has ended since the listing.
    if (file?.ending !== ".list" || isAlive(file.writer, [path]) || !statOf(path)) return [];
    // An unreadable manifest is another user's. Its folders are cleared when an edit reaches them.
    const text = quietly(() => decodeUtf8(partsOf(path)(0, MAX_MANIFEST_BYTES))) ?? "";
    return { writer: file.writer, path, lines: text.split("\n").map(jsonIn).filter((line) => v.is(LINE, line)) };
  });
}

/** Removes the files of dead writers from a folder. `isLocked` is whether a live one besides `own` has a lock there. */
export function sweep(folder: string, own?: string): { isLocked: boolean; hadLeftovers: boolean } {
  const files = disk.list(folder).flatMap((entry) => workFileOf(entry) ?? []);
  const others = files.filter(({ writer, ending }) => writer !== own && ending !== ".list");
  let [isLocked, hadLeftovers] = [false, false];
  for (const [writer, left] of groupedBy(others, ({ writer }) => writer)) {
    const paths = left.map(({ name }) => folder + name);
    if (isAlive(writer, paths)) isLocked ||= left.some(({ ending }) => ending === "");
    else {
      const existing = paths.filter((path) => statOf(path));
      existing.forEach(unlinkQuietly);
      // What cannot be removed, such as another user's, must not cost every edit a walk.
      hadLeftovers ||= existing.some((path) => !statOf(path));
    }
  }
  return { isLocked, hadLeftovers };
}

/** Sweeps every folder, for a writer that left no manifest: dowse 0.1, or one with another root. */
export function* sweepWorkspace(root: string): Steps {
  const folders = [root];
  for (const folder of folders) {
    const entries = entriesOf(folder);
    if (entries.some(workFileOf)) quietly(() => sweep(folder));
    for (const entry of entries) {
      if (kindOfEntry(entry) === "folder" && nameOfEntry(entry) !== ".git") {
        folders.push(`${folder}${nameOfEntry(entry)}/`);
      }
    }
    yield;
  }
}

/** Sweeps `folders`, and removes those of `created` that are then empty. Nothing outside the root is touched. */
export function clearFolders(root: string, { folders, created }: Omit<ManifestLine, "conversation">): void {
  const isInRoot = (folder: string): boolean => asFolder(realPathOf(folder) ?? "/.").startsWith(root);
  for (const folder of folders.filter(isInRoot)) quietly(() => sweep(asFolder(folder)));
  removeIfEmpty(created.filter((folder) => isInRoot(folder) && asFolder(folder) !== root));
}

export function clearAbandoned(root: string): void {
  for (const { path, lines } of abandonedManifests(root)) {
    for (const line of lines) clearFolders(root, line);
    unlinkQuietly(path);
  }
}

/** `folders` are outermost first. */
export function removeIfEmpty(folders: string[]): void {
  for (const folder of folders.toReversed()) quietly(() => disk.removeEmptyFolder(folder));
}
