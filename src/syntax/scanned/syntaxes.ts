// How each language writes its words, comments and strings.
import type { Quote, Syntax } from "./lexer.ts";

type Quoting = Syntax["quotes"][number];

const WORD = /[\w$\u00C0-\u1FFF\u3040-\uD7FF]+|`[^`\n]{1,300}`/y;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };

const toLineEnd = (): Quote => ({ isComment: true });
const SLASHES: Quoting = [/\/\//y, toLineEnd];
const HASH: Quoting = [/#/y, toLineEnd];
const NESTED: Quoting = [/\/\*/y, () => ({ close: "*/", nests: "/*", isMultiline: true, isComment: true })];
const DOLLARS = { code: "${", hasNames: true };

/** One that ends as it opens. Three quotes may hold line ends. */
function quoted(close: string, more: Quote = {}): Quote {
  return { close, escape: "\\", isMultiline: close.length === 3, ...more };
}

export const KOTLIN: Syntax = {
  word: WORD,
  quotes: [
    SLASHES,
    NESTED,
    [/"""/y, (close) => quoted(close, { ...DOLLARS, escape: undefined })],
    [/"/y, (close) => quoted(close, DOLLARS)],
    [/'/y, quoted],
  ],
};

export const SWIFT: Syntax = {
  word: WORD,
  quotes: [SLASHES, NESTED, [/#{0,8}"(?:""(?!#))?|#{1,8}\//y, (opening) => {
    const quote = opening.replaceAll("#", "");
    const hashes = opening.slice(0, -quote.length);
    return { close: quote + hashes, escape: `\\${hashes}`, code: `\\${hashes}(`, isMultiline: quote !== '"' };
  }]],
};

export const SCALA: Syntax = {
  word: WORD,
  quotes: [
    SLASHES,
    NESTED,
    // After a word, such as `s`, a string is interpolated.
    [/(?<=\w)"""/y, (close) => quoted(close, { ...DOLLARS, escape: undefined })],
    [/(?<=\w)"/y, (close) => quoted(close, DOLLARS)],
    [/"""/y, (close) => quoted(close, { escape: undefined })],
    // A lone apostrophe starts a symbol or quoted code.
    [/"|'(?=\\|.')/y, quoted],
  ],
};

export const DART: Syntax = {
  word: WORD,
  quotes: [
    SLASHES,
    NESTED,
    [/r(?:"""|'''|["'])/y, (opening) => quoted(opening.slice(1), { escape: undefined })],
    [/"""|'''|["']/y, (close) => quoted(close, DOLLARS)],
  ],
};

export const ZIG: Syntax = {
  word: /@"[^"\n]{1,300}"|@?\w+/y,
  quotes: [SLASHES, [/\\\\/y, () => ({})], [/["']/y, quoted]],
};

export const LUA: Syntax = {
  word: /\w+/y,
  quotes: [
    [/(?:--)?\[={0,64}\[/y, (opening) => ({
      close: opening.replace("--", "").replaceAll("[", "]"),
      isMultiline: true,
      isComment: opening.startsWith("--"),
    })],
    [/--|^#!/y, toLineEnd],
    [/["']/y, quoted],
  ],
};

export const ELIXIR: Syntax = {
  // `:end`, `do:` and `?"` are one word each, so that they open and close nothing.
  word: /\?\\?\S|:?[\w\u00C0-\u1FFF]+[?!]?(?::(?=\s))?/y,
  quotes: [
    HASH,
    [/@(?:module|type)?doc (?:~[sS])?"(?:"")?/y, (opening) => ({
      ...quoted(opening.slice(opening.indexOf('"'))),
      isMultiline: true,
      isComment: true,
    })],
    [/(?:~(?:[a-z]|[A-Z][A-Z\d]{0,20}))?(?:"""|'''|["'])|~(?:[a-z]|[A-Z][A-Z\d]{0,20})[/|([{<]/y, (opening) => {
      const quote = opening.replace(/^~\w+/, "");
      return quoted(CLOSERS[quote] ?? quote, { isMultiline: true, code: /^~[A-Z]/.test(opening) ? undefined : "#{" });
    }],
  ],
};

export const JSON_SYNTAX: Syntax = {
  word: /[\w$+.\u00C0-\uD7FF-]+/y,
  quotes: [[/["']/y, quoted], SLASHES, [/\/\*/y, () => ({ close: "*/", isMultiline: true, isComment: true })]],
};

export const TOML: Syntax = {
  word: /[\w\u00C0-\uD7FF-]+/y,
  quotes: [HASH, [/"""|"/y, quoted], [/'''|'/y, (close) => quoted(close, { escape: undefined })]],
};
