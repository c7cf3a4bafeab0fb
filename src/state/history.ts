// Queries on the edit log: which edit is the last, and which versions a file has had.
import { digestOf } from "../platform/hash.ts";
import type { LogEntry } from "./edit_log.ts";
import { type EditedFile, type EditRecord, versionOf } from "./edit_record.ts";
import type { ListedVersion } from "./format_1.ts";
import { tagOfBytes } from "./tag.ts";

export interface LastEdit {
  entry: LogEntry;
  /** Undefined if the record is damaged. Files that were rolled back one by one are left out. */
  record: EditRecord | undefined;
}

/** What one record did to a file. */
export interface PastChange extends EditedFile {
  id: string;
  /** An edit made this change, and it has not been undone. */
  isPending: boolean;
  /** Format 1 did not always keep what an edit wrote, so `after` cannot be trusted. */
  isAfterUnknown?: boolean;
}

/** Tracks what later records have undone. A killed rollback counts as having undone nothing. */
class Undone {
  readonly #marks = new Set<string>();

  note(entry: LogEntry, record: EditRecord | undefined): void {
    if (!record || entry.state() !== "done") return;
    if (record.undoes) this.#marks.add(record.undoes);
    for (const { path, undoes = [] } of record.files) for (const id of undoes) this.#marks.add(`${id}:${path}`);
  }

  has(id: string, path?: string): boolean {
    return this.#marks.has(id) || (path !== undefined && this.#marks.has(`${id}:${path}`));
  }
}

/** The latest edit that has not been undone whole. */
export function lastEditIn(entries: LogEntry[]): LastEdit | undefined {
  const undone = new Undone();
  for (const entry of entries.toReversed()) {
    const record = entry.read();
    undone.note(entry, record);
    if (undone.has(entry.id) || record?.isRollback) continue;
    const files = record?.files.filter(({ path }) => !undone.has(entry.id, path)) ?? [];
    return { entry, record: record && { ...record, files } };
  }
  return undefined;
}

/** The records of format 1, and its list of a file's versions. Both describe the same edits. */
type OlderHistory = { entries: LogEntry[]; versions: (ListedVersion | undefined)[] };

/** The changes to one file, latest first. Damaged records are passed over. */
export function changesTo(path: string, entries: LogEntry[], older: OlderHistory): PastChange[] {
  const undone = new Undone();
  const changesIn = (some: LogEntry[]): PastChange[] =>
    some.toReversed().flatMap((entry) => {
      const record = entry.read();
      undone.note(entry, record);
      const file = record?.isPlanned && record.files.find((file) => file.path === path);
      return file ? [{ ...file, id: entry.id, isPending: !record.isRollback && !undone.has(entry.id, path) }] : [];
    });
  const changes = changesIn(entries);
  const unmatched = changesIn(older.entries);
  // The list has no version for an edit that created the file.
  if (unmatched[0] && !unmatched[0].before) changes.push(unmatched[0]);
  let isPastDamage = false;
  for (const [at, listed] of [...older.versions.entries()].reverse()) {
    // To go on undoing past a damaged version would skip a step.
    const isIntact = listed !== undefined && tagOfBytes(listed.bytes) === listed.tag;
    isPastDamage ||= !isIntact;
    if (!isIntact) continue;
    const digest = digestOf(listed.bytes);
    const same = listed.isUndo ? unmatched.findIndex(({ before }) => before?.digest === digest) : -1;
    const change = same >= 0
      ? unmatched.splice(same, 1)[0]
      : { id: `listed-${at}`, path, before: versionOf(listed.bytes), isAfterUnknown: true };
    changes.push({ ...change, isPending: listed.isUndo === true && !isPastDamage && !undone.has(change.id, path) });
  }
  return changes;
}

export function tagBefore({ before }: PastChange): string | undefined {
  const bytes = before?.read();
  return bytes && tagOfBytes(bytes);
}
