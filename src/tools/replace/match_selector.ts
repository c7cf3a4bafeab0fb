// Decides which matches of a file `replace` changes, and why it leaves each of the others.
import type { Redactor } from "../../redact/redactor.ts";
import type { TextFile } from "../../redact/text_file.ts";
import type { Extent } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { SymbolLoader } from "../../symbols/loader.ts";
import { extentsIn, hasRole, type Role, roleOf } from "../../symbols/roles.ts";
import { isTestCode, isTestPath, mayHoldTests } from "../../symbols/test_files.ts";
import { PARSE_FAULTS } from "../../toolkit/matches/annotator.ts";
import { base64SpansIn, isNotebook } from "../../toolkit/notebook.ts";
import { decodeUtf8 } from "../../util/bytes.ts";
import type { Deadline } from "../../util/deadline.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { splitLines } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import { LeftMatches, type Reason } from "./left_matches.ts";
import type { Span } from "./substitution.ts";
import type { ReplaceRequest } from "./types.ts";

/** Returns why a match is left, or undefined if it is to be replaced. */
type Classifier = (match: Extent) => Reason | undefined;

const IN_TESTS: Reason = { where: "tests" };
const IN_BASE64: Reason = { where: "base64 data" };

const unclassified = (where: string): Reason => ({ where, isUnclassified: true });

export class MatchSelector {
  readonly left: LeftMatches = new LeftMatches();
  readonly #only: Role | undefined;
  readonly #dropsTests: boolean;
  readonly #symbolLoader: SymbolLoader;

  constructor({ only, tests = true }: ReplaceRequest, deadline: Deadline) {
    this.#only = only;
    this.#dropsTests = !tests;
    this.#symbolLoader = new SymbolLoader(undefined, deadline);
  }

  appliesTo(path: string): boolean {
    return this.#isDroppedTest(path) || this.#needsSyntax(path);
  }

  /** Whether any match may be left. If not, `select` need not be called. */
  mayLeave({ real, shown }: Place): boolean {
    return this.appliesTo(shown) || isNotebook(real);
  }

  /** Leaves a file that is too large to hold, so that its matches cannot be located. */
  leaveWhole(path: string): void {
    this.left.setWhole(path, this.#isDroppedTest(path) ? IN_TESTS : unclassified(`files ${PARSE_FAULTS["too large"]}`));
  }

  /** Returns the spans to replace, and records the others. `bytes` is the file's text in UTF-8. */
  *select(file: TextFile, bytes: Uint8Array, spans: Span[]): Steps<Span[]> {
    const classify = yield* this.#classifierOf(file);
    const extentOf = extentsIn(bytes);
    const selected: Span[] = [];
    this.left.forget(file.shown);
    for (const [at, span] of spans.entries()) {
      const match = extentOf(span);
      const reason = classify(match);
      if (reason) this.left.add(file.shown, match.start.line, reason);
      else selected.push(span);
      if (at % 256 === 0) yield;
    }
    return selected;
  }

  #isDroppedTest(path: string): boolean {
    return this.#dropsTests && isTestPath(path);
  }

  #needsSyntax(path: string): boolean {
    return this.#only !== undefined || (this.#dropsTests && mayHoldTests(path));
  }

  *#classifierOf(file: TextFile): Steps<Classifier> {
    if (this.#isDroppedTest(file.shown)) return () => IN_TESTS;
    if (this.#needsSyntax(file.shown)) {
      const symbols = yield* wait(this.#symbolLoader.open(file, ["definitions", "regions"]));
      if (symbols?.facts.regions) return (match) => this.#classifyBySyntax(file.shown, symbols, match);
      const fault = this.#symbolLoader.unparsed.get(file.shown);
      const reason = unclassified(fault ? `files ${PARSE_FAULTS[fault]}` : "files with no grammar");
      return () => reason;
    }
    // A short name occurs by chance in the data of an image, which `read` does not even show.
    const data = isNotebook(file.real) ? base64SpansIn(file.lines()) : [];
    return ({ start, end }) =>
      data[start.line - 1]?.some(({ from, to }) => start.at < to && (end.line > start.line || from < end.at))
        ? IN_BASE64
        : undefined;
  }

  #classifyBySyntax(path: string, symbols: FileSymbols, match: Extent): Reason | undefined {
    if (symbols.isUnparsed(match)) return unclassified("code that did not parse");
    const { line, at } = match.start;
    if (this.#dropsTests && mayHoldTests(path) && isTestCode(symbols, symbols.holding(line, at + 1))) return IN_TESTS;
    if (!this.#only || hasRole(symbols, match, this.#only)) return undefined;
    const role = roleOf(symbols, match);
    return { where: role === "code" ? "other code" : role, role };
  }
}

/** As in a search, no match counts on a line where one touches hidden text. */
export function visibleMatches(spans: Span[], text: Uint8Array, redactor: Redactor | undefined): Span[] {
  if (!redactor) return spans;
  const lines = splitLines(decodeUtf8(text));
  const extents = spans.map(extentsIn(text));
  const dropped = new Set<number>();
  for (const { start, end } of extents) {
    for (let line = start.line; line <= end.line; line++) {
      const [from, to] = [line === start.line ? start.at : 0, line === end.line ? end.at : Infinity];
      if (redactor.touches(line, lines[line - 1] ?? "", from, to)) dropped.add(start.line);
    }
  }
  return spans.filter((_, at) => !dropped.has(extents[at].start.line));
}
