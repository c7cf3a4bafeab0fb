// How each language writes its words, comments and strings.
import type { Quote, Syntax } from "./lexer.ts";

type Quoting = Syntax["quotes"][number];

const WORD = /[\w$\u00C0-\u1FFF\u3040-\uD7FF]+|`[^`\n]{1,300}`/y;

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

export const JSON_SYNTAX: Syntax = {
  word: /[\w$+.\u00C0-\uD7FF-]+/y,
  quotes: [[/["']/y, quoted], SLASHES, [/\/\*/y, () => ({ close: "*/", isMultiline: true, isComment: true })]],
};

export const TOML: Syntax = {
  word: /[\w\u00C0-\uD7FF-]+/y,
  quotes: [HASH, [/"""|"/y, quoted], [/'''|'/y, (close) => quoted(close, { escape: undefined })]],
};
