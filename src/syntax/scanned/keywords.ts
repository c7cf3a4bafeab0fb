// Finds definitions with no grammar: a language's table knows their heads, and brackets or indentation end them.
//
// lexer.ts makes tokens, as syntaxes.ts says, and code.ts pairs their brackets. The tables are in ../languages/, and
// heads.ts has what they share. calls.ts finds the calls, and drafts.ts turns it all into facts.
import type { Steps } from "../../util/steps.ts";
import { holdsMethods, kindAt } from "../extract/extent.ts";
import type { SymbolKind } from "../facts.ts";
import type { ScannedLanguage } from "../language.ts";
import { callsIn, type CallStyle } from "./calls.ts";
import { Code, setOf } from "./code.ts";
import { lex, type Syntax } from "./lexer.ts";
import { type Draft, JoinedLines, MAX_DEPTH } from "./drafts.ts";

/** Where a statement stands. */
export interface Scope {
  /** Of the definition around it. */
  kind: SymbolKind | undefined;
  /** At the top of the file, or right in the body of a type. */
  isOuter: boolean;
  /** In brackets in the head of a type, as a constructor's parameters are. */
  isInHead: boolean;
  /** Of the statement's first line. */
  indent: number;
}

/** A statement that defines something, by the places of its tokens. */
export interface Statement extends Pick<Draft, "kind" | "names" | "isDeclaration"> {
  last: number;
  body?: number;
}

/** Reads the definition at a place, if one is there. It reads far only when there is. */
export type Rule = (code: Code, at: number, scope: Scope) => Statement | undefined;

export interface KeywordLanguage {
  syntax: Syntax;
  /** The place after the modifier or annotation that starts here; this place, if none does. */
  afterPrefix(code: Code, at: number): number;
  /** By the keyword that a definition starts with. */
  rules: Record<string, Rule>;
  /** For those that start with none. */
  otherwise?: Rule;
  calls: CallStyle;
}

const BEFORE_STATEMENT = setOf("{ } ( ) ; , => then do else");

interface Open extends Statement {
  first: number;
  /** The offset after its name. Nothing else is defined before that. */
  namedUpTo: number;
  draft: Draft;
}

function scopeOf(code: Code, first: number, parent: Open | undefined): Scope {
  const opener = code.opener(first);
  const { indent } = code.token(first);
  if (!parent) return { kind: undefined, isOuter: opener < 0, isInHead: false, indent };
  const { kind, body = Infinity } = parent;
  const holdsMembers = holdsMethods(kind);
  const isOuter = holdsMembers && first >= body && (opener === body || opener < parent.first);
  return { kind, isOuter, isInHead: holdsMembers && first < body && opener > parent.first, indent };
}

function kindOf(written: SymbolKind, name: string, scope: Scope): SymbolKind {
  const kind = kindAt(written, name, scope.kind);
  return kind === "variable" && scope.kind && scope.isOuter ? "property" : kind;
}

/** Marks in `notCalled` the offsets of the names that are defined, and of annotations. */
function* draftsIn(code: Code, text: string, language: KeywordLanguage, notCalled: Uint8Array): Steps<Draft[]> {
  const rules = new Map(Object.entries(language.rules));
  const drafts: Draft[] = [];
  const open: Open[] = [];
  for (let at = 0, count = 0; at < code.tokens.length; at++) {
    if (++count % 64 === 0) yield;
    if (!code.token(at).startsLine && !BEFORE_STATEMENT.has(code.text(at - 1))) continue;
    const first = at;
    while ((open.at(-1)?.last ?? Infinity) < first) open.pop();
    const parent = open.at(-1);
    if (open.length === MAX_DEPTH || (parent && code.token(at).from < parent.namedUpTo)) continue;
    code.bound = parent?.last ?? code.tokens.length - 1;
    for (let next = language.afterPrefix(code, at); next > at; next = language.afterPrefix(code, at)) {
      if (++count % 64 === 0) yield;
      if (code.text(at) === "@") notCalled.fill(1, code.token(at).from, code.token(next - 1).to);
      at = next;
    }
    const scope = scopeOf(code, first, parent);
    if (at > code.bound) {
      // What looked like a prefix ended the definition around it.
      at--;
      continue;
    }
    const found = rules.get(code.text(at))?.(code, at, scope) ?? language.otherwise?.(code, at, scope);
    if (!found) continue;
    const last = Math.min(found.last, code.bound);
    const { from, to } = code.span(first, last);
    const { names, body, isDeclaration } = found;
    const own = typeof names === "string" ? undefined : names.at(-1);
    // In broken code, a name may lie beyond the end of what holds it.
    if (last < at || (own && own.to > to)) continue;
    if (own) notCalled[own.from] = 1;
    const kind = kindOf(found.kind, own ? text.slice(own.from, own.to) : "", scope);
    const draft: Draft = { kind, names, from, to, parent: parent?.draft, isDeclaration };
    if (body !== undefined && body <= last) draft.body = code.token(body).from;
    drafts.push(draft);
    open.push({ ...found, first, last, namedUpTo: own?.to ?? from, draft });
    yield;
  }
  return drafts;
}

export function byKeywords(language: KeywordLanguage): ScannedLanguage {
  return {
    *scan(text) {
      const source = new JoinedLines(text);
      const { tokens, embedded, comments, strings } = yield* lex(source, language.syntax);
      const code = yield* new Code(tokens).pair();
      const notCalled = new Uint8Array(source.text.length);
      const drafts = yield* draftsIn(code, source.text, language, notCalled);
      const calls = [
        ...yield* callsIn(code, language.calls),
        ...yield* callsIn(yield* new Code(embedded).pair(), language.calls),
      ].filter(({ from }) => !notCalled[from]);
      return yield* source.factsOf({ drafts, comments, strings, calls });
    },
  };
}
