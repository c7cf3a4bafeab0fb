// Reads both sides of the files that git lists, drops those that prove the same, and pairs the renamed ones.
//
// Files outside the request's paths are read too where they matter: as the other end of a rename, or of hidden text.
import type { Versions } from "../../redact/copies.ts";
import type { TextFile } from "../../redact/text_file.ts";
import { blobIdOf } from "../../sources/git/blob_id.ts";
import { possibleBlobs } from "../../sources/git/conversions.ts";
import { type Conversion, type Difference, isBlob, pathOf, type Repository } from "../../sources/git/repository.ts";
import type { Version } from "../../sources/git/repository.ts";
import type { Context } from "../../toolkit/context.ts";
import { TOO_LARGE } from "../../toolkit/file_access.ts";
import { MAX_READ_BYTES } from "../../toolkit/spill.ts";
import { fromByteString, toByteString } from "../../util/bytes.ts";
import { causeOf, DowseError } from "../../util/errors.ts";
import { groupedBy } from "../../util/groups.ts";
import { sortedBy } from "../../util/sorted.ts";
import { comparePaths, splitLines } from "../../util/strings.ts";
import { tierOf } from "./file_kinds.ts";
import { bestPairs, MAX_SCORED_PAIRS, profileOf, similarity } from "./line_diff.ts";

/** Files are read in batches, each within both bounds. */
const MAX_COMPARED_FILES = 500;
const MAX_COMPARED_BYTES = 32 << 20;
/** As in git. */
const MIN_RENAME_SIMILARITY = 0.5;
const READS_AT_ONCE = 32;

export interface Side extends Version {
  text?: TextFile;
  bytes?: Uint8Array;
  /** Why it has no `text`, if that is a loss. */
  fault?: string;
  isBinary?: boolean;
}

export interface ChangedFile extends Difference {
  before?: Side;
  after?: Side;
  conversion?: Conversion;
}

export interface Sides {
  repository: Repository;
  before: Context;
  after: Context;
  /** The id of the older revision. */
  from: string;
  isWorkingTree: boolean;
  /** Whether to read the files that were only renamed. */
  readsRenamed: boolean;
  /** Whether the request asks for this path. */
  isWanted(path: string): boolean;
}

export interface ChangedFiles {
  /** Those that the request asks for, in the order in which they are shown. */
  files: ChangedFile[];
  /** Reads as many of them as the bounds allow, from an index on, and forgets the text of those before it. */
  readFrom(start: number): Promise<ChangedFile[]>;
}

/** The list is incomplete if the request stops. */
export async function findChangedFiles(listed: Difference[], sides: Sides): Promise<ChangedFiles> {
  const wanted = listed.filter((file) => isWanted(file, sides));
  const [hasAdded, hasRemoved] = [wanted.some(({ before }) => !before), wanted.some(({ after }) => !after)];
  // One batch of all files holds those with rules anyway.
  const isAllRead = wanted.length === listed.length && listed.length <= MAX_COMPARED_FILES;
  const ruled = isAllRead || wanted.length === 0 ? undefined : await ruledPaths(listed, sides);
  const relevant = listed.filter((file) =>
    isWanted(file, sides) || (hasAdded && !file.after) || (hasRemoved && !file.before) || ruled?.has(pathOf(file))
  );
  const exact = withExactRenames(sides.isWorkingTree ? await confirmed(relevant, sides) : relevant).sort(compareFiles);
  const all = (await withSimilarRenames(exact, sides)).sort(compareFiles);
  const files = all.filter((file) => isWanted(file, sides));
  const readFrom = async (start: number): Promise<ChangedFile[]> => {
    for (const { before, after } of files.slice(0, start)) {
      for (const side of [before, after]) if (side) side.text = side.bytes = undefined;
    }
    const batch = await readBatch(files.slice(start), sides);
    const inBatch = new Set(batch);
    const others = all.filter((file) => !inBatch.has(file));
    const ranks = others.length === 0 ? new Map() : ruled ?? await ruledPaths(listed, sides);
    const rankOf = ({ before, after }: ChangedFile): number =>
      Math.min(ranks.get(before?.path) ?? Infinity, ranks.get(after?.path) ?? Infinity);
    const hiding = await readBatch(sortedBy(others.filter((file) => rankOf(file) < Infinity), rankOf), sides);
    await hideBothEnds([...batch, ...hiding], sides);
    return batch;
  };
  return { files, readFrom };
}

function isWanted({ before, after }: Difference, sides: Sides): boolean {
  return [before, after].some((side) => side && sides.isWanted(side.path));
}

/** The paths that a rule reaches, each with a rank. Those with only a pattern come last, since that may be all. */
async function ruledPaths(listed: Difference[], { before, after }: Sides): Promise<Map<string, number>> {
  const ranks = new Map<string, number>();
  await after.deadline.run(function* () {
    for (const shown of listed.map(pathOf)) {
      for (const { files } of [before, after]) {
        const rules = yield* files.rulesOf({ real: files.policy.root.real + shown, shown });
        if (rules) ranks.set(shown, Math.min(ranks.get(shown) ?? 1, Number(rules.isRuled && !rules.isLocked)));
      }
      yield;
    }
  }());
  return ranks;
}

/** Reads files until a bound is reached, and returns those that it has dealt with. */
async function readBatch(files: ChangedFile[], sides: Sides): Promise<ChangedFile[]> {
  const needsText = ({ before, after }: ChangedFile): boolean =>
    !before?.id || before.id !== after?.id || (sides.readsRenamed && before.path !== after.path);
  const stored = files.filter(needsText).slice(0, MAX_COMPARED_FILES)
    .flatMap(({ before, after }) => [before, !sides.isWorkingTree && after]);
  const sizes = await sides.repository.sizesOf(stored.flatMap((side) => side && !side.text && side.id || []));
  const read = async (side: Side | undefined, context: Context, isOnDisk: boolean): Promise<void> => {
    if (!side || side.kind === "submodule" || side.fault || side.text || side.isBinary) return;
    try {
      if ((sizes.get(side.id ?? "") ?? 0) > MAX_READ_BYTES) throw new Error(TOO_LARGE);
      const bytes = isOnDisk ? await workingBytesOf(side, sides) : await sides.repository.blob(side.id ?? "");
      const text = await context.files.textOf(side.path, bytes);
      if (text === "binary") side.isBinary = true;
      else Object.assign(side, { text, bytes });
    } catch (error) {
      if (error instanceof DowseError && error.code === "EDENIED") throw error;
      side.fault = causeOf(error);
    }
  };
  let [count, size] = [0, 0];
  for (const [at, file] of files.entries()) {
    if (!needsText(file)) continue;
    if (sides.after.deadline.reason || ++count > MAX_COMPARED_FILES || size > MAX_COMPARED_BYTES) {
      return files.slice(0, at);
    }
    const { before, after } = file;
    await Promise.all([read(before, sides.before, false), read(after, sides.after, sides.isWorkingTree)]);
    size += (before?.bytes?.length ?? 0) + (after?.bytes?.length ?? 0);
  }
  return files;
}

/**
 * A renamed file has the rules of both its names, and the older revision has those of the newer too. Hidden text that
 * moves is hidden where it came from or went.
 */
async function hideBothEnds(files: ChangedFile[], sides: Sides): Promise<void> {
  const hideAs = async (side: Side | undefined, path: string | undefined, { files }: Context): Promise<void> => {
    const other = side?.bytes && path !== undefined ? await files.textOf(path, side.bytes) : undefined;
    if (side && other !== "binary") side.text = side.text?.hiding(other?.redactor);
  };
  for (const { before, after } of files) {
    if (!sides.isWorkingTree) await hideAs(before, after?.path ?? before?.path, sides.after);
    if (before?.path === after?.path) continue;
    await hideAs(before, after?.path, sides.before);
    await hideAs(after, before?.path, sides.before);
  }
  if (!files.some(({ before, after }) => before?.text?.redactor ?? after?.text?.redactor)) return;
  const { withCopiesHidden } = await import("../../redact/copies.ts");
  const versions = files.map(({ before, after }): Versions => [before?.text, after?.text]);
  const masked = await sides.after.deadline.run(withCopiesHidden(versions));
  for (const [at, { before, after }] of files.entries()) {
    if (before) before.text = masked?.[at][0];
    if (after) after.text = masked?.[at][1];
  }
}

/** Where bytes are not UTF-8, two lines that decode alike may differ, so the bytes themselves are compared. */
export function comparableLinesOf({ before, after }: ChangedFile, side: Side | undefined): string[] {
  const isLossy = [before, after].some((each) => each?.text?.failedDecoding?.encoding === "utf-8");
  const isRaw = isLossy && side?.bytes && side.text?.form.encoding.startsWith("utf-8");
  return isRaw && side.bytes ? splitLines(toByteString(side.bytes)) : side?.text?.comparableLines() ?? [];
}

function compareFiles(a: Difference, b: Difference): number {
  return tierOf(pathOf(a)) - tierOf(pathOf(b)) || comparePaths(pathOf(a), pathOf(b));
}

/** A file outside a sparse checkout is as the index has it. */
async function workingBytesOf(side: Side, { after, repository }: Sides): Promise<Uint8Array> {
  const bytes = await after.files.bytesAt(side.path);
  if (!bytes && !side.id) throw new Error("it cannot be found on the disk");
  return bytes ?? await repository.blob(side.id ?? "");
}

/** Gives each working file its id, and drops those that git would store as they were. */
async function confirmed(listed: ChangedFile[], sides: Sides): Promise<ChangedFile[]> {
  const { repository, after: { deadline, files } } = sides;
  const mayBeRenamed = listed.some(({ after }) => !after);
  const conversions = await repository.conversionsOf(
    listed.flatMap(({ before, after }) => after && (before || mayBeRenamed) ? after.path : []),
  );
  const confirm = async (file: ChangedFile): Promise<void> => {
    const { before, after } = file;
    if (!after) return;
    if (after.isExecutable === undefined && await files.isLink(after.path)) after.kind = "link";
    const conversion = file.conversion = conversions.get(after.path);
    if (after.id || !(before || mayBeRenamed)) return;
    if (after.kind === "submodule") return void (after.id = await repository.headOf(after.path));
    try {
      const bytes = await workingBytesOf(after, sides);
      const stored = conversion?.lineEnds ? withoutCrs(bytes) : bytes;
      const forms = [bytes, stored, ...conversion?.other ? possibleBlobs(bytes) : []];
      for (const form of new Set(forms)) if (before?.id && await isBlob(form, before.id)) after.id = before.id;
      after.id ??= await blobIdOf(stored, sides.from);
      if (after.id !== before?.id && conversion?.filter) after.fault = `its git filter ${conversion.filter} is not run`;
    } catch (error) {
      after.fault = causeOf(error);
    }
  };
  for (let at = 0; at < listed.length && !deadline.reason; at += READS_AT_ONCE) {
    await Promise.all(listed.slice(at, at + READS_AT_ONCE).map(confirm));
    if (deadline.shouldYield) await deadline.yieldToEventLoop();
  }
  return listed.filter(({ before, after, hasConflict }) =>
    hasConflict || !before || !after || before.id !== after.id || hasNewMode(before, after)
  );
}

/** git converts no binary file. */
function withoutCrs(bytes: Uint8Array): Uint8Array {
  if (!bytes.includes(0x0d) || bytes.includes(0)) return bytes;
  return fromByteString(toByteString(bytes).replaceAll("\r\n", "\n"));
}

export function hasNewMode(before: Version, after: Version): boolean {
  return after.isExecutable !== undefined && (before.isExecutable !== after.isExecutable || before.kind !== after.kind);
}

function joined(files: ChangedFile[], pairs: [ChangedFile, ChangedFile][]): ChangedFile[] {
  const paired = new Set(pairs.flat());
  return [...files.filter((file) => !paired.has(file)), ...pairs.map(([{ before }, now]) => ({ ...now, before }))];
}

/** Among files with the same content, those that keep their name are paired first. */
function withExactRenames(all: ChangedFile[]): ChangedFile[] {
  const keys = [({ id, path }: Version) => `${id}/${path.split("/").at(-1)}`, ({ id }: Version) => `${id}`];
  return keys.reduce((files, keyOf) => {
    const removed = groupedBy(files.filter(({ after }) => !after), ({ before }) => before && keyOf(before));
    const pairs = files.flatMap((file): [ChangedFile, ChangedFile][] => {
      const old = !file.before && file.after?.id && removed.get(keyOf(file.after))?.shift();
      return old ? [[old, file]] : [];
    });
    return joined(files, pairs);
  }, all);
}

async function withSimilarRenames(files: ChangedFile[], sides: Sides): Promise<ChangedFile[]> {
  const ends = [files.filter(({ after }) => !after), files.filter(({ before }) => !before)];
  const pairCount = ends[0].length * ends[1].length;
  if (pairCount === 0 || pairCount > MAX_SCORED_PAIRS) return files;
  for (const each of ends) await readBatch(sortedBy(each, (file) => Number(!isWanted(file, sides))), sides);
  const [removed, added] = ends.map((each) => each.filter(({ before, after }) => (before ?? after)?.text));
  const profiles = new Map(
    [...removed, ...added].map((file) => [file, profileOf((file.before ?? file.after)?.text?.comparableLines() ?? [])]),
  );
  const pairs = bestPairs(removed, added, (old, now) => {
    const score = similarity(profiles.get(old)!, profiles.get(now)!);
    return score >= MIN_RENAME_SIMILARITY ? score : 0;
  });
  return joined(files, pairs);
}
