// What edit and rollback share: which files may be written, holding them meanwhile, and the answer.
import { Buffer } from "node:buffer";
import { answerOf, notice } from "../answer/notices.ts";
import { Rows } from "../answer/page.ts";
import { MAX_READ_BYTES } from "../answer/spill.ts";
import type { Answer, Notice, ShownFile } from "../answer/wire.ts";
import { type Claim, claimFile, releaseClaim } from "../edit/claim.ts";
import { diffOf } from "../edit/diff.ts";
import type { Snapshot } from "../edit/shelf.ts";
import { tagOf } from "../edit/tag.ts";
import { cannotWrite, type Change, writeAll } from "../edit/write.ts";
import { badInput, causeOf, DowseError } from "../errors.ts";
import { diskCalls } from "../runtime/disk_calls.ts";
import { contentOf } from "../scan/feed.ts";
import { veilOf } from "../search/veils.ts";
import { factsOf, realPathOf } from "../source/disk.ts";
import { excerpt, printable } from "../strings.ts";
import { Boundary, resolvePath } from "../walk/boundary.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import type { Context } from "./context.ts";
import { Marks } from "./marks.ts";
import { readRedaction, type Redaction, RULES_FILE } from "./redaction.ts";

export interface Target extends Place {
  before: Buffer;
}

/** What a file is to hold, and its history from then on. */
export interface Plan extends Target {
  after: Buffer;
  history: Snapshot[];
  /** Rows for the answer. */
  remarks?: string[];
}

export function snapshotOf(bytes: Buffer): Snapshot {
  const { text, lead } = contentOf(bytes);
  return { tag: lead === undefined ? undefined : tagOf(text), base64: bytes.toString("base64") };
}

export class Editing {
  readonly marks: Marks;
  readonly #context: Context;
  #redaction: Redaction = { veils: undefined, notices: [] };

  constructor(context: Context) {
    if (!context.boundary.grounds.onDisk) throw new DowseError("EDENIED", "only files on the disk can be written");
    this.#context = context;
    this.marks = new Marks({ symbols: false, anchors: true, veils: undefined }, context);
  }

  /** Reads the files, asks `plan` what they are to hold, and writes that. No other dowse writes them meanwhile. */
  async run(
    paths: string[],
    { dryRun, plan }: { dryRun: boolean; plan(targets: Target[]): Plan[] | Promise<Plan[]> },
  ): Promise<Answer & { files: ShownFile[]; diff: string }> {
    this.#redaction = await readRedaction(this.#context.settings.redaction, this.#context.stop);
    const places: Place[] = [];
    for (const path of paths) places.push(await this.#locate(path, places));
    const claims = new Map<string, Claim>();
    try {
      // In one order, so that two writers never wait for each other.
      for (const { real, shown } of dryRun ? [] : places.toSorted((a, b) => a.real < b.real ? -1 : 1)) {
        const claim = await claimFile(real, this.#context.stop.signal).catch((error) => {
          throw cannotWrite(shown, error);
        });
        if (!claim) {
          const notices = [notice(this.#context.stop.reason!, "stopped before anything was written")];
          return { ...answerOf({ rows: [], notices, found: false, nothing: "" }), files: [], diff: "" };
        }
        claims.set(real, claim);
      }
      const plans = await plan(places.map((place) => ({ ...place, before: bytesOf(place) })));
      const changed = plans.filter(({ before, after }) => !before.equals(after));
      const changes = changed.map((each): Change => ({ ...each, claim: claims.get(each.real)! }));
      if (!dryRun && changes.length > 0) writeAll(changes, () => this.#keep(changed));
      return await this.#answer(plans, dryRun);
    } finally {
      for (const claim of claims.values()) releaseClaim(claim);
    }
  }

  #keep(plans: Plan[]): void {
    try {
      for (const { real, history } of plans) this.#context.snapshots!.setHistory(real, history);
    } catch (error) {
      throw cannotWrite("the state folder", error);
    }
  }

  async #locate(path: string, others: Place[]): Promise<Place> {
    const { boundary: { grounds }, volume } = this.#context;
    // What the host lets be read outside the root is not for writing.
    const place = await new Boundary({ ...grounds, allowed: [], approve: undefined }, volume).locate(path);
    const name = excerpt(place.shown || ".", 300);
    const refuse = (why: string): DowseError => new DowseError("EDENIED", `${name} cannot be edited: ${why}`, "path");
    const { veils } = this.#redaction;
    if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file`, "path");
    if (others.some(({ real }) => real === place.real)) {
      throw badInput(`${name} is named twice: give all its ops in one target`, "targets");
    }
    if ([place.real, place.shown].some((path) => /(^|\/)\.git(\/|$)/i.test(path))) throw refuse("it belongs to git");
    if (isSameFile(place.real, grounds.root.real + RULES_FILE)) throw refuse("it holds the rules of what is hidden");
    if (veils && veilOf(veils, place.real)) throw refuse("it has hidden text");
    return place;
  }

  async #answer(plans: Plan[], dryRun: boolean): Promise<Answer & { files: ShownFile[]; diff: string }> {
    const files: ShownFile[] = [];
    const heads = dryRun ? ["dry run: nothing was written"] : [];
    for (const plan of plans) {
      const anchor = await this.marks.anchorOf(plan, contentOf(dryRun ? plan.before : plan.after));
      files.push({ path: plan.shown, ...anchor });
      heads.push((anchor?.header ?? printable(plan.shown)) + (plan.before.equals(plan.after) ? " is unchanged" : ""));
      heads.push(...plan.remarks ?? []);
    }
    const rows = new Rows(this.#context.settings.maxBytes);
    const diff = plans.flatMap(({ shown, before, after }) =>
      diffOf(shown, contentOf(before).text, contentOf(after).text)
    );
    for (const row of diff) rows.add([row]);
    const cut: Notice[] = rows.isFull
      ? [
        notice(
          "bytes_reached",
          `only the diff is cut, at row ${rows.all.length} of ${diff.length}: read the files for the rest`,
        ),
      ]
      : [];
    const notices = [...cut, ...this.#redaction.notices, ...this.marks.finish()];
    return {
      ...answerOf({ rows: [...heads, ...rows.all], notices, found: true, nothing: "" }),
      files,
      diff: rows.all.join("\n"),
    };
  }
}

function isSameFile(real: string, other: string): boolean {
  const target = realPathOf(other);
  return target !== undefined && (resolvePath(target) === real || factsOf(target)?.inode === factsOf(real)?.inode);
}

function bytesOf({ real, shown }: Place): Buffer {
  const name = excerpt(shown, 300);
  if ((factsOf(real)?.size ?? 0) > MAX_READ_BYTES) throw badInput(`path ${name} is over 10 MiB`, "path");
  try {
    return Buffer.from(diskCalls.readFile(real));
  } catch (error) {
    throw new DowseError("ESOURCE", `path ${name} cannot be read: ${causeOf(error)}`, "path");
  }
}
