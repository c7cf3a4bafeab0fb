// What a request adds to the files that it shows: anchors, and symbols with their depths.
import { Buffer } from "node:buffer";
import { NameList } from "../search/coverage.ts";
import { notice } from "./notices.ts";
import type { Picked, Window } from "./match_collector.ts";
import type { Anchor, Match, Notice } from "./wire.ts";
import { causeOf } from "../util/errors.ts";
import type { Content } from "../scan/line_buffer.ts";
import { type RedactionPlan, redactorFor } from "../redact/plan.ts";
import { excerpt, printable } from "../util/strings.ts";
import type { FileSymbols } from "../symbols/file_symbols.ts";
import { Labeller } from "../symbols/labeller.ts";
import { MAX_PARSED_BYTES } from "../symbols/parse.ts";
import { resolvePath } from "../walk/boundary.ts";
import type { Place } from "../walk/plan.ts";
import type { Context } from "../request/context.ts";

export const MAX_ANCHORED_BYTES = 512 * 1024;
const ANCHORED_FILES = 20;

export interface Wanted {
  symbols: boolean;
  anchors: boolean;
  redaction: RedactionPlan | undefined;
}

export class Annotator {
  readonly labeller: Labeller;
  readonly #wanted: Wanted;
  readonly #context: Context;
  #failure: string | undefined;
  readonly #unparsed = new Set<string>();
  /** The request has stopped, so no more symbols are named. */
  #isLate = false;
  #files = 0;
  #current: { path: string; symbols?: FileSymbols } | undefined;

  constructor(wanted: Wanted, context: Context) {
    this.#wanted = wanted;
    this.#context = context;
    this.labeller = new Labeller(wanted.symbols ? context.journal : undefined, context.deadline);
  }

  /** What a search must keep of its files. */
  get keeps(): Window["keeps"] {
    const { symbols, anchors } = this.#wanted;
    if (symbols) return { files: Infinity, bytes: MAX_PARSED_BYTES };
    return anchors ? { files: ANCHORED_FILES, bytes: MAX_ANCHORED_BYTES } : undefined;
  }

  async symbolsOf(shown: string, kept: Picked["kept"]): Promise<FileSymbols | undefined> {
    const { redaction, symbols } = this.#wanted;
    const { labeller } = this;
    if (!symbols) return undefined;
    if (!kept) {
      labeller.wasStopped ||= this.#context.deadline.reason !== undefined;
      return undefined;
    }
    const file = await labeller.open(kept.real, kept.content.text, redaction && redactorFor(redaction, kept.real));
    if (labeller.tooSlow.has(kept.real)) this.#unparsed.add(shown);
    return file;
  }

  /** Gives out a file's tag, and keeps a snapshot of what it stands for. */
  async anchorOf({ real, shown }: Place, { text, lead }: Content): Promise<Anchor | undefined> {
    const { redaction } = this.#wanted;
    const { snapshots, boundary: { policy } } = this.#context;
    const bytes = Buffer.from(lead + text);
    if (lead === undefined || bytes.length > MAX_ANCHORED_BYTES || (redaction && redactorFor(redaction, real))) {
      return undefined;
    }
    const tag = (await import("../state/tag.ts")).tagOf(text);
    try {
      snapshots?.noteAnchor(real, { tag, base64: bytes.toString("base64") });
    } catch (error) {
      this.#failure = `snapshots cannot be kept for other processes: ${causeOf(error)}`;
    }
    const path = policy.onDisk ? resolvePath(policy.root.spelled, shown) : shown;
    return { file_hash: tag, header: `¶${printable(path)}#${tag}` };
  }

  /** Takes the results in the order in which they are shown. */
  async mark({ kept, ...picked }: Picked): Promise<Picked> {
    if (this.#current?.path !== picked.path) {
      this.#current = { path: picked.path, symbols: picked.hits && await this.symbolsOf(picked.path, kept) };
      if (this.#files++ < ANCHORED_FILES && this.#wanted.anchors && kept) {
        picked.anchor = await this.anchorOf({ real: kept.real, shown: picked.path }, kept.content);
      }
    }
    const file = this.#current.symbols;
    if (!this.#wanted.symbols) return picked;
    if (!picked.hits) return picked;
    const { deadline } = this.#context;
    const hits: Picked["hits"] = [];
    for (const hit of picked.hits) {
      if (deadline.shouldYield) {
        await deadline.yieldToEventLoop();
        this.#isLate = deadline.reason !== undefined;
      }
      if (file && this.#isLate) this.labeller.wasStopped = true;
      const definition = this.#isLate ? undefined : file?.holding(hit.line, hit.column);
      hits.push({ ...hit, symbol: this.labeller.symbolOf(file, definition) });
    }
    return { ...picked, hits };
  }

  noteShown(matches: Match[]): void {
    if (this.labeller.conversation === undefined) return;
    const whole = new Set<string>();
    for (const { path, line, end_line = line, truncated, before = [], after = [] } of matches) {
      for (let each = line; !truncated && each <= end_line; each++) whole.add(`${each}:${path}`);
      for (const { line, text } of [...before, ...after]) if (!text.endsWith("…")) whole.add(`${line}:${path}`);
    }
    for (const [symbol, path] of new Map(matches.map(({ symbol, path }) => [symbol, path]))) {
      if (symbol) this.labeller.noteShown(symbol, (line) => whole.has(`${line}:${path}`), "overview");
    }
  }

  /** Tells the journal what was shown, and says what could not be done. */
  finish(): Notice[] {
    this.labeller.commit();
    const { failure = this.#failure, wasStopped } = this.labeller;
    const unparsed = new NameList();
    for (const path of this.#unparsed) unparsed.add(path);
    const slow = `parsing took too long, so there are no symbols for ${unparsed}: ask again, or go by lines`;
    return [
      ...unparsed.count > 0 ? [notice("unparsed", slow)] : [],
      ...failure ? [notice("state_failed", excerpt(failure, 300))] : [],
      ...wasStopped ? [notice(this.#context.deadline.reason!, "stopped before all symbols were named")] : [],
    ];
  }
}
