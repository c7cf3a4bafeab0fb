// Reads what dowse 0.1 stored: `edits/*.edit` as now, and a list of versions for each file in `undo/` and `anchors/`.
// Nothing here is changed or dropped. Records of the present format note which of these edits were undone since.
import * as v from "valibot";
import { digestOf } from "../platform/hash.ts";
import { decodeUtf8, fromBase64 } from "../util/bytes.ts";
import type { LogEntry } from "./edit_log.ts";
import { decodeRecord } from "./edit_record.ts";
import { jsonIn, namesIn, partsOf } from "./stored.ts";

const LIST = v.object({ version: v.literal(1), snapshots: v.array(v.unknown()) });
const SNAPSHOT = v.object({
  tag: v.optional(v.string()),
  base64: v.pipe(v.string(), v.check((text) => text.length % 4 === 0 && !/[^\w+/=]|[_]|=[^=]|===/.test(text))),
  isUndo: v.optional(v.boolean()),
});

export interface ListedVersion {
  tag?: string;
  bytes: Uint8Array;
  /** An edit replaced it, and had not been undone. */
  isUndo?: boolean;
}

export class Format1 {
  readonly #folder: string;

  constructor(stateFolder: string) {
    this.#folder = stateFolder;
  }

  /** Oldest first. */
  editsOf(owner: string): LogEntry[] {
    const names = namesIn(`${this.#folder}/edits/`).filter((name) => name.endsWith(".edit"));
    return names.filter((name) => name.includes(digestOf(owner))).sort().map((id) => {
      const path = `${this.#folder}/edits/${id}`;
      return { id, state: () => "done", read: () => decodeRecord(partsOf(path), path) };
    });
  }

  /** Oldest first, with undefined for each version that is malformed. */
  versionsOf(kind: "undo" | "anchors", key: string): (ListedVersion | undefined)[] {
    const stored = partsOf(`${this.#folder}/${kind}/${digestOf(key)}.json`)(0, Infinity);
    const list = v.safeParse(LIST, jsonIn(decodeUtf8(stored)));
    return (list.success ? list.output.snapshots : []).map((each) =>
      v.is(SNAPSHOT, each) ? { tag: each.tag, isUndo: each.isUndo, bytes: fromBase64(each.base64) } : undefined
    );
  }
}
