// The keys of JSON and TOML. The items of a list add nothing to a path.
import type { Steps } from "../../../util/steps.ts";
import type { Span } from "../../facts.ts";
import type { ScannedLanguage } from "../../language.ts";
import { Code } from "../../scanned/code.ts";
import { lex, type Syntax } from "../../scanned/lexer.ts";
import { type Draft, JoinedLines, MAX_DEPTH } from "../../scanned/drafts.ts";
import { JSON_SYNTAX, TOML } from "../../scanned/syntaxes.ts";

/** A row shows all of a block up to this size, if it is on one line, and so it needs no label of its own. */
const MAX_LEAF_CHARS = 200;

/** `a."b".c` gives three names. */
function keyAt(code: Code, start: number): { names: Span[]; after: number } | undefined {
  const names: Span[] = [];
  for (let at = start; (code.isWord(at) || code.isString(at)) && names.length < MAX_DEPTH; at += 2) {
    names.push(code.name(at));
    if (code.text(at + 1) !== ".") return { names, after: at + 1 };
  }
  return undefined;
}

/** A value that is no block may still be several tokens, as a date is. */
function lastOfValue(code: Code, value: number): number {
  if (code.last(value) > value || code.isString(value)) return code.last(value);
  let last = value;
  while (!code.token(last + 1).startsLine && (code.isWord(last + 1) || /^[.:+]$/.test(code.text(last + 1)))) last++;
  return last;
}

function tableAt(code: Code, at: number): Draft | undefined {
  if (code.text(at) !== "[" || !code.token(at).startsLine || code.opener(at) >= 0) return undefined;
  const key = keyAt(code, code.text(at + 1) === "[" ? at + 2 : at + 1);
  if (!key || code.text(key.after) !== "]") return undefined;
  return { kind: "property", names: key.names, ...code.span(at, code.last(at)), parent: undefined };
}

function* keysIn(code: Code, text: string, separator: ":" | "="): Steps<Draft[]> {
  const drafts: Draft[] = [];
  const open: Draft[] = [];
  let table: Draft | undefined;
  for (let at = 0; at < code.tokens.length; at++) {
    if (at % 64 === 0) yield;
    const { from, startsLine } = code.token(at);
    while ((open.at(-1)?.to ?? Infinity) <= from) open.pop();
    const header = separator === "=" && open.length === 0 && tableAt(code, at);
    if (header) {
      drafts.push(table = header);
      at = code.last(at);
      continue;
    }
    const mayBeKey = open.length < MAX_DEPTH && (startsLine || ["{", ","].includes(code.text(at - 1)));
    const key = mayBeKey && keyAt(code, at);
    if (!key || code.text(key.after) !== separator || key.after >= code.limit(at)) continue;
    const value = code.token(key.after + 1);
    const { to } = code.token(lastOfValue(code, key.after + 1));
    if (to > (open.at(-1)?.to ?? Infinity)) continue;
    const isBlock = ["{", "["].includes(value.text) &&
      (to - from > MAX_LEAF_CHARS || text.slice(from, to).includes("\n"));
    const parent = open.at(-1) ?? table;
    const draft: Draft = {
      kind: isBlock ? "property" : "variable",
      names: key.names,
      from,
      to,
      parent,
      body: value.from,
    };
    drafts.push(draft);
    open.push(draft);
    if (!table) continue;
    table.body ??= from;
    table.to = Math.max(table.to, to);
  }
  return drafts;
}

function languageOf(syntax: Syntax, separator: ":" | "="): ScannedLanguage {
  return {
    *scan(text) {
      const source = new JoinedLines(text);
      const { tokens, comments, strings } = yield* lex(source, syntax);
      const drafts = yield* keysIn(yield* new Code(tokens).pair(), source.text, separator);
      return yield* source.factsOf({ drafts, comments, strings, calls: [] });
    },
  };
}

export const JSON_KEYS: ScannedLanguage = languageOf(JSON_SYNTAX, ":");
export const TOML_KEYS: ScannedLanguage = languageOf(TOML, "=");
