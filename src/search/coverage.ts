// What a walk could not reach or read, for any tool.
import type { Finding } from "./job.ts";
import type { StopReason } from "../util/deadline.ts";
import { counted, excerpt } from "../util/strings.ts";
import { notice } from "../answer/notices.ts";
import type { Notice } from "../answer/wire.ts";

export const MAX_OMISSIONS = 2500;
const MAX_NAMES = 5;
const MAX_CAUSES = 3;
const MAX_PARTIAL_NOTICES = 3;

/** A count, with the first few names. */
export class NameList {
  count = 0;
  readonly #names: string[] = [];

  add(name: string): void {
    if (this.count++ < MAX_NAMES) this.#names.push(name);
  }

  toString(): string {
    const more = this.count > MAX_NAMES ? ` and ${this.count - MAX_NAMES} more` : "";
    return this.#names.map((name) => excerpt(name, 200)).join(", ") + more;
  }
}

export class Coverage {
  stopped: StopReason | undefined;
  /** Entries that the request's filters select but that are hidden, ignored, pruned or binary. */
  readonly omissions: Finding[] = [];
  readonly #skipped = new Map<string, NameList>();
  readonly #partials: string[] = [];
  readonly #morePartials = new NameList();

  note(finding: Finding): void {
    const { path, skipped, partial, omitted } = finding;
    if (omitted && this.omissions.length < MAX_OMISSIONS) this.omissions.push(finding);
    if (partial && this.#partials.length < MAX_PARTIAL_NOTICES) this.#partials.push(path);
    else if (partial) this.#morePartials.add(path);
    if (skipped === undefined) return;
    const cause = this.#skipped.has(skipped) || this.#skipped.size < MAX_CAUSES ? skipped : "other faults";
    if (!this.#skipped.has(cause)) this.#skipped.set(cause, new NameList());
    this.#skipped.get(cause)!.add(path);
  }

  get isEmpty(): boolean {
    return !this.stopped && this.#skipped.size === 0 && this.#partials.length === 0;
  }

  /** `ifStopped` says what an unfinished walk means for this tool's rows. */
  notices(ifStopped: string): Notice[] {
    const partials = this.#partials.map((path) => excerpt(path, 300));
    if (this.#morePartials.count > 0) partials.push(String(this.#morePartials));
    return [
      ...partials.map((path) =>
        notice("partial_file", `stopped partway through ${path}: a match below that point is not here`)
      ),
      ...Array.from(
        this.#skipped,
        ([cause, paths]) =>
          notice("skipped", `skipped ${counted(paths.count, "path")}, ${excerpt(cause, 200)}: ${paths}`),
      ),
      ...this.stopped ? [notice(this.stopped, `stopped before the walk finished: ${ifStopped}`)] : [],
    ];
  }
}
