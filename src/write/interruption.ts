// Warns a process that may write about an edit that was killed, and says how to undo it.
import type { LogEntry } from "../state/edit_log.ts";
import { lastEditIn } from "../state/history.ts";
import type { Snapshots } from "../state/snapshots.ts";
import { notice } from "../toolkit/notices.ts";
import type { Answer } from "../toolkit/types.ts";
import { asDowseError, DowseError, quietly } from "../util/errors.ts";
import { counted, excerpt, NameList } from "../util/strings.ts";
import { abandonedManifests } from "./leftovers.ts";

interface Interruption {
  /** The writer that was killed. */
  id: string;
  summary: string;
  remedy: string;
  /** The edit is in this conversation's history. */
  isOwn?: boolean;
}

export class Interruptions {
  readonly #snapshots: Snapshots;
  readonly #root: string;
  #hasLooked = false;
  #reportedId: string | undefined;

  constructor(snapshots: Snapshots, root: string) {
    this.#snapshots = snapshots;
    this.#root = root;
  }

  /** Runs a request. Checks for a killed edit before the first request and each that writes, and reports each once. */
  async around<Result extends Answer>(
    { name, writes }: { name: string; writes?: boolean },
    run: () => Promise<Result>,
  ): Promise<Result> {
    const found = writes || !this.#hasLooked ? this.#find() : undefined;
    this.#hasLooked = true;
    if (!found) return run();
    let answer: Result;
    try {
      answer = await run();
    } catch (thrown) {
      const { code, message, field } = asDowseError(thrown);
      if (this.#reportedId === found.id) throw thrown;
      // A host may not show an error, so the next answer reports it again.
      this.#hasLooked = false;
      throw new DowseError(code, `${message}\n[${found.summary}: ${found.remedy}]`, field);
    }
    const isOver = found.isOwn && writes && this.#find()?.id !== found.id;
    if (!isOver && this.#reportedId === found.id) return answer;
    const isBelowThisEdit = isOver && name !== "rollback";
    const remedy = isBelowThisEdit
      ? "after a rollback of this edit, a second deals with that"
      : !isOver && found.remedy;
    const summary = `${isOver ? "before this, " : ""}${found.summary}${remedy ? `: ${remedy}` : ""}`;
    this.#reportedId = found.id;
    if (answer.notices.some(({ kind }) => kind === "interrupted")) return answer;
    const added = notice("interrupted", summary);
    return { ...answer, text: `${answer.text}\n${added.message}`, notices: [...answer.notices, added] };
  }

  #find(): Interruption | undefined {
    const entries = this.#snapshots.edits.entries();
    const killed = entries.filter((entry) => entry.state() === "killed");
    // A killed rollback counts until the next write, and a killed edit for as long as it is the last edit.
    const last = killed.length > 0 && [entries.at(-1), quietly(() => lastEditIn(entries)?.entry)];
    const entry = last && killed.findLast((each) => last.includes(each));
    if (entry) return this.#ofEntry(entry);
    const [manifest] = abandonedManifests(this.#root);
    if (!manifest) return undefined;
    const { conversation = this.#snapshots.conversation } = manifest.lines[0] ?? {};
    const summary = "an edit in this workspace was interrupted when its process was killed, and may be half done";
    const remedy = conversation === this.#snapshots.conversation
      ? "it is not the last edit on record here, so check the files, as with git diff, before any rollback"
      : `a rollback in the conversation ${excerpt(conversation)} undoes it`;
    return { id: manifest.writer, summary, remedy };
  }

  #ofEntry(entry: LogEntry): Interruption {
    // An unreadable record must not fail a search. A rollback reports what is wrong with it.
    const record = quietly(() => entry.read());
    const files = NameList.of(record?.files.map(({ path }) => path.slice(this.#root.length)) ?? []);
    const extent = `${counted(files.count, "file")} (${files})`;
    const how = "was interrupted when its process was killed";
    if (record?.isRollback) {
      const remedy = "send it again to finish it";
      return { id: entry.id, summary: `a rollback of ${extent} ${how}`, remedy, isOwn: true };
    }
    const summary = `an edit of ${extent} ${how}, ${record?.isPlanned ? "perhaps half done" : "before it changed any"}`;
    return { id: entry.id, summary, remedy: "rollback with no path undoes it and clears what it left", isOwn: true };
  }
}
