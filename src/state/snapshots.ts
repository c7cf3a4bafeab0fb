// The state that lasts between requests and, in the state folder, between processes. `Snapshots` is its entry point.
//
// anchors.ts stores the contents behind the tags of tag.ts, apart from undo, so that searching never evicts an undo.
// edit_log.ts is the undo store, edit_record.ts its format, and history.ts its queries. stored.ts reads and writes the
// files, and format_1.ts reads those of dowse 0.1. writer.ts detects killed requests, line_history.ts has the lines
// that edits changed, and journal.ts the symbols that a conversation has been shown.
import { COPIES_FOLDER } from "../fs/own_files.ts";
import { isGranted } from "../platform/runtime.ts";
import { quietly } from "../util/errors.ts";
import { Anchors } from "./anchors.ts";
import { EditLog, type LogEntry } from "./edit_log.ts";
import { Format1 } from "./format_1.ts";
import { changesTo, type PastChange } from "./history.ts";
import { LineHistory } from "./line_history.ts";

export interface StateSettings {
  folder: string | undefined;
  /** The host chose neither a folder nor memory, so a folder that cannot be used must not stop an edit. */
  isDefault: boolean;
  conversation: string;
  root: string;
}

export class Snapshots {
  readonly edits: EditLog;
  readonly lines: LineHistory = new LineHistory();
  readonly conversation: string;
  /** Why undo is only in memory, though the host did not ask for that. */
  readonly unavailable: string | undefined;
  readonly #anchors: Anchors;
  readonly #format1: Format1 | undefined;
  readonly #owner: string;
  readonly #isDefault: boolean;

  constructor({ folder: path, isDefault, conversation, root }: StateSettings) {
    // Deno is not made to prompt for a folder that the host never named.
    const isDenied = isDefault && path && !(isGranted({ name: "read", path }) && isGranted({ name: "write", path }));
    const folder = isDenied ? undefined : path;
    if (isDefault && !folder) this.unavailable = isDenied ? "permission denied" : "there is no home folder";
    const copies = folder && `${folder}/${COPIES_FOLDER}`;
    this.conversation = conversation;
    this.#isDefault = isDefault;
    this.#owner = `${conversation}:${root}`;
    this.#anchors = new Anchors(copies && `${copies}/anchors/`, conversation);
    this.#format1 = folder ? new Format1(folder) : undefined;
    this.edits = new EditLog({ folder: copies && `${copies}/edits/`, owner: this.#owner, fallsBack: isDefault });
  }

  /** Stores the contents behind a tag. Throws if a folder that the host named cannot be written. */
  noteAnchor(path: string, tag: string, bytes: Uint8Array): void {
    try {
      this.#anchors.set(path, tag, bytes);
    } catch (error) {
      // An unwritable default folder is reported by edits, not by every search.
      if (!this.#isDefault) throw error;
    }
  }

  /** What the file held when this tag was last given out for it. Returns undefined if that is not known. */
  anchored(path: string, tag: string): Uint8Array | undefined {
    const older = () => this.#format1?.versionsOf("anchors", `${this.conversation}:${path}`) ?? [];
    // If the store cannot be read, the tag alone is checked, and storing the next anchor reports the cause.
    return quietly(() => this.#anchors.get(path, tag) ?? older().find((each) => each?.tag === tag)?.bytes);
  }

  /** The records of this conversation in this root, oldest first. */
  entries(): LogEntry[] {
    return [...this.#format1?.editsOf(this.#owner) ?? [], ...this.edits.entries()];
  }

  changesTo(path: string): PastChange[] {
    const entries = this.#format1?.editsOf(this.#owner) ?? [];
    const versions = this.#format1?.versionsOf("undo", path) ?? [];
    return changesTo(path, this.edits.entries(), { entries, versions });
  }
}
