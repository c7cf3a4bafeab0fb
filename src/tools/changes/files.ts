// Reads both sides of the files that git lists, drops those that prove the same, and pairs the renamed ones.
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
import { comparePaths, splitLines } from "../../util/strings.ts";
import { tierOf } from "./file_kinds.ts";
import { bestPairs, profileOf, similarity } from "./line_diff.ts";

/** Past either bound, files are listed without their lines. */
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
}

export const OVER_THE_BOUND = "too many files changed";

/** In the order in which they are shown. The list is incomplete if the request stops. */
export async function readChangedFiles(listed: Difference[], sides: Sides): Promise<ChangedFile[]> {
  const files = withExactRenames(sides.isWorkingTree ? await confirmed(listed, sides) : listed).sort(compareFiles);
  const wanted = files.filter(({ before, after }) =>
    !before?.id || before.id !== after?.id || (sides.readsRenamed && before.path !== after.path)
  );
  const stored = wanted.slice(0, MAX_COMPARED_FILES).flatMap((
    { before, after },
  ) => [before, !sides.isWorkingTree && after]);
  const sizes = await sides.repository.sizesOf(stored.flatMap((side) => side && side.id || []));
  let [count, size] = [0, 0];
  const read = async (side: Side | undefined, context: Context, isOnDisk: boolean): Promise<void> => {
    if (!side || side.kind === "submodule" || side.fault) return;
    try {
      if ((sizes.get(side.id ?? "") ?? 0) > MAX_READ_BYTES) throw new Error(TOO_LARGE);
      const bytes = isOnDisk ? await workingBytesOf(side, sides) : await sides.repository.blob(side.id ?? "");
      const text = await context.files.textOf(side.path, bytes);
      if (text === "binary") side.isBinary = true;
      else Object.assign(side, { text, bytes });
      size += side.text ? bytes.length : 0;
    } catch (error) {
      if (error instanceof DowseError && error.code === "EDENIED") throw error;
      side.fault = causeOf(error);
    }
  };
  for (const { before, after } of wanted) {
    if (sides.after.deadline.reason) break;
    if (++count > MAX_COMPARED_FILES || size > MAX_COMPARED_BYTES) {
      for (const side of [before, after]) if (side) side.fault = OVER_THE_BOUND;
    }
    await Promise.all([read(before, sides.before, false), read(after, sides.after, sides.isWorkingTree)]);
  }
  const paired = withSimilarRenames(files).sort(compareFiles);
  await hideBothEnds(paired, sides);
  return paired;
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

function withSimilarRenames(files: ChangedFile[]): ChangedFile[] {
  const removed = files.filter(({ before, after }) => !after && before?.text);
  const added = files.filter(({ before, after }) => !before && after?.text);
  if (removed.length === 0 || added.length === 0) return files;
  const profiles = new Map(
    [...removed, ...added].map((file) => [file, profileOf((file.before ?? file.after)?.text?.comparableLines() ?? [])]),
  );
  const pairs = bestPairs(removed, added, (old, now) => {
    const score = similarity(profiles.get(old)!, profiles.get(now)!);
    return score >= MIN_RENAME_SIMILARITY ? score : 0;
  });
  return joined(files, pairs);
}
