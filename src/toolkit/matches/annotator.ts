// Adds anchors, symbols with their depths, and definition bodies to the results that an answer shows.
import type { FileHead, TextFile } from "../../redact/text_file.ts";
import type { Hit } from "../../scan/hit.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { MAX_PARSED_BYTES, type ParseFault, SymbolLoader } from "../../symbols/loader.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { causeOf } from "../../util/errors.ts";
import { groupedBy } from "../../util/groups.ts";
import { type LineRange, united } from "../../util/ranges.ts";
import { excerpt, NameList, printable } from "../../util/strings.ts";
import type { Context } from "../context.ts";
import { bodyOf, isWhole } from "../definitions/bodies.ts";
import { hintNotice, notice } from "../notices.ts";
import type { Anchor, Match, Notice } from "../types.ts";
import { keyOfBody } from "./best_bodies.ts";
import type { FileResult, MatchBounds } from "./collector.ts";
import { withBodies } from "./context_lines.ts";

const MAX_ANCHORED_BYTES = 512 * 1024;
const ANCHORED_FILES = 20;

export const GRAMMARS_MISSING = "dowse's grammars are missing";

export const PARSE_FAULTS: Record<ParseFault, string> = {
  "too large": "too large to parse (over 1 MiB)",
  "too slow": "too slow to parse",
  "crashed": "not parsed, since the parser failed on it",
  "CR line ends": "not parsed, since lines end in CR alone",
  "no grammar": `not parsed, since ${GRAMMARS_MISSING} (status says why)`,
};

export interface Annotations {
  symbols: boolean;
  anchors: boolean;
  bodies?: boolean;
}

export class Annotator {
  readonly symbolLoader: SymbolLoader;
  /** The file contents that a search must keep for it. Undefined if there is nothing to add. */
  readonly keeps: MatchBounds["keeps"];
  /** The lines to show of the best definitions, by `keyOfBody`. Until it is set, each definition gets its body. */
  bodies: Map<string, LineRange[]> | undefined;
  readonly #wanted: Annotations;
  readonly #context: Context;
  readonly #parses: boolean;
  #failure: string | undefined;
  /** The request has stopped, so no more symbols are named. */
  #isLate = false;
  #files = 0;
  /** By a hit's line and path: the name of its definition if a part of that is shown, and undefined if none is. */
  readonly #lackingBodies = new Map<string, string | undefined>();
  readonly #cutBodies = new Set<string | undefined>();
  #current: { path: string; symbols?: FileSymbols; lines?: string[] } | undefined;

  constructor(wanted: Annotations, context: Context) {
    this.#wanted = wanted;
    this.#context = context;
    this.#parses = wanted.symbols || wanted.bodies === true;
    this.symbolLoader = new SymbolLoader(
      wanted.symbols ? context.journal : undefined,
      context.deadline,
      context.parsing,
    );
    if (this.#parses) this.keeps = { files: Infinity, bytes: MAX_PARSED_BYTES };
    else if (wanted.anchors) this.keeps = { files: ANCHORED_FILES, bytes: MAX_ANCHORED_BYTES };
  }

  /** Returns undefined if the file was not kept, has no parser, or fails to parse. A failure is recorded. */
  async symbolsOf(file: TextFile | FileHead | undefined): Promise<FileSymbols | undefined> {
    if (!this.#parses) return undefined;
    if (file) return await this.symbolLoader.open(file);
    this.symbolLoader.wasStopped ||= this.#context.deadline.reason !== undefined;
    return undefined;
  }

  /** Returns a file's tag, and stores a snapshot of the contents behind it. */
  async anchorOf(file: TextFile, { keepsSnapshot = true } = {}): Promise<Anchor | undefined> {
    const { real, shown, redactor, unredacted: { text, lead, size } } = file;
    if (lead === undefined || size > MAX_ANCHORED_BYTES || redactor?.hidden.isLocked) return undefined;
    if (this.#context.files.policy.revision) return undefined;
    const tag = (await import("../../state/tag.ts")).tagOf(text);
    try {
      // Reading a secret must not copy it to the state folder.
      if (keepsSnapshot && !redactor) this.#context.snapshots?.noteAnchor(real, tag, encodeUtf8(lead + text));
    } catch (error) {
      this.#failure = `snapshots cannot be kept for other processes: ${causeOf(error)}`;
    }
    return { file_hash: tag, header: `¶${printable(this.#context.files.absolutePathOf(shown))}#${tag}` };
  }

  /** Must be called in the order in which the results are shown. */
  async annotate({ file, large, ...picked }: FileResult): Promise<FileResult> {
    if (this.#current?.path !== picked.path) {
      this.#current = { path: picked.path, symbols: picked.hits && await this.symbolsOf(file ?? large) };
      if (this.#wanted.bodies) this.#current.lines = file?.lines();
      this.#files++;
      if (file && this.#wanted.anchors && this.#files <= ANCHORED_FILES) picked.anchor = await this.anchorOf(file);
    }
    const { symbols, lines } = this.#current;
    if (picked.hits && symbols && lines) picked.hits = this.#withBodies(picked.path, picked.hits, symbols, lines);
    if (!this.#wanted.symbols || !picked.hits) return picked;
    const { deadline } = this.#context;
    const hits: FileResult["hits"] = [];
    for (const hit of picked.hits) {
      if (deadline.shouldYield) {
        await deadline.yieldToEventLoop();
        this.#isLate = deadline.reason !== undefined;
      }
      if (symbols && this.#isLate) this.symbolLoader.wasStopped = true;
      const definition = this.#isLate ? undefined : symbols?.holding(hit.line, hit.column);
      hits.push({ ...hit, symbol: this.symbolLoader.symbolOf(symbols, definition) });
    }
    return { ...picked, hits };
  }

  #withBodies<Kind extends Hit>(path: string, hits: Kind[], symbols: FileSymbols, lines: string[]): Kind[] {
    const bodies = new Map<Hit, LineRange[]>();
    for (const [definition, own] of groupedBy(hits, ({ line, column }) => symbols.holding(line, column))) {
      if (!definition) continue;
      const wanted = own.map(({ line, end_line = line }) => ({ first: line, last: end_line }));
      const body = this.bodies
        ? this.bodies.get(keyOfBody(path, definition))
        : bodyOf({ definition, lines, wanted, isNamed: wanted[0].first === definition.nameRanges.at(-1)?.start.line });
      const lacksLines = !isWhole(definition, body ?? united(wanted));
      for (const hit of own) {
        if (body) bodies.set(hit, body);
        if (lacksLines) this.#lackingBodies.set(`${hit.line}:${path}`, body ? symbols.nameOf(definition) : undefined);
      }
    }
    return withBodies(hits, lines, (hit) => bodies.get(hit) ?? []);
  }

  noteShown(matches: Match[]): void {
    for (const { line, path } of this.#lackingBodies.size > 0 ? matches : []) {
      const key = `${line}:${path}`;
      if (this.#lackingBodies.has(key)) this.#cutBodies.add(this.#lackingBodies.get(key));
    }
    if (this.symbolLoader.conversation === undefined) return;
    const whole = new Set<string>();
    for (const { path, line, end_line = line, truncated, before = [], after = [] } of matches) {
      for (let each = line; !truncated && each <= end_line; each++) whole.add(`${each}:${path}`);
      for (const { line, text } of [...before, ...after]) if (!text.endsWith("…")) whole.add(`${line}:${path}`);
    }
    for (const [symbol, path] of new Map(matches.map(({ symbol, path }) => [symbol, path]))) {
      if (symbol) this.symbolLoader.noteShown(symbol, (line) => whole.has(`${line}:${path}`), "overview");
    }
  }

  /** Names the files that could not be parsed. `outcome` says what that means for the answer. */
  unparsedNotices(outcome = "no symbols there, so go by lines"): Notice[] {
    return Array.from(
      groupedBy([...this.symbolLoader.unparsed], ([, fault]) => PARSE_FAULTS[fault]),
      ([fault, files]) => notice("unparsed", `${fault}: ${NameList.of(files.map(([path]) => path))}; ${outcome}`),
    );
  }

  /** Records what was shown in the journal, and returns notices for what could not be done. */
  finish(ifUnparsed?: string): Notice[] {
    this.symbolLoader.commit();
    const { failure = this.#failure, wasStopped } = this.symbolLoader;
    const { reason } = this.#context.deadline;
    const cut = NameList.of([...this.#cutBodies].filter((name) => name !== undefined));
    const lacks = [
      ...cut.count > 0 ? [`${cut} shown in part`] : [],
      ...this.#cutBodies.has(undefined) ? ["only the best matches have bodies"] : [],
    ];
    return [
      ...lacks.length > 0 ? [hintNotice(`${lacks.join("; ")}: read by symbol for more`)] : [],
      ...this.unparsedNotices(ifUnparsed),
      ...failure ? [notice("state_failed", excerpt(failure, 300))] : [],
      ...wasStopped && reason ? [notice(reason, "stopped before all symbols were named")] : [],
    ];
  }
}
