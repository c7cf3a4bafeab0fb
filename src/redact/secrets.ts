// What is hidden with no rule at all: the values in `.env` files, and the bodies of private keys in key files.
import type { Span } from "./redactor.ts";

const ENV_FILE = /^\.env(\.|$)/i;
const ENV_EXAMPLE = /[._-](example|sample|template|dist)s?([._-]|$)/i;
const KEY_FILE = /^id_|\.(pem|key)$/i;

const ASSIGNMENT = /^\s*(?:(?:export|set)[ \t]+)?[\w.-]+[ \t]*(?:[?:+]?=|:(?=\s|$))[ \t]*/;
/** A name with no value, which Docker takes from the environment, or a remark that lacks its `#`. */
const BARE_NAME = /^\s*(?:export[ \t]+)?(?:[A-Z_][A-Z_\d]*|[a-z_]+|[A-Za-z]+(?: [a-z]+)+)\s*$/;
const MAX_BARE_NAME = 30;
const QUOTES = ["'", '"', "`"];
/** An old value is often kept as a comment. */
const COMMENTED_VALUE = /\w[ \t]*=[ \t]*(?=[^\s=])/;

const KEY_START = /-{4,5} ?BEGIN [A-Z\d ]{0,40}(?:PRIVATE KEY|STATIC KEY)[A-Z\d ]{0,20}-{4,5}/gi;
const KEY_END = /-{4,5} ?END /gi;
/** The keys of PuTTY and age. */
const UNARMOURED_KEY = /(?<=^Private-Lines: \d{1,9}[\r\n])[^:]*(?=^Private-MAC)|(?<=AGE-SECRET-KEY-)\w+/gm;
/** WireGuard and Rails write a key as one word of base64 or hex, and nothing else. */
const BARE_KEY = /^\s*[\w+/=-]{32,}\s*$/;

export type SecretFile = "env" | "key";

/** Every file of a search is asked about, so most are ruled out by two characters. */
export function secretFileNamed(name: string): SecretFile | undefined {
  const first = name.charCodeAt(0) | 0x20;
  const last = name.charCodeAt(name.length - 1) | 0x20;
  if (first !== 0x2e && first !== 0x69 && last !== 0x6d && last !== 0x79) return undefined;
  if (ENV_FILE.test(name) && !ENV_EXAMPLE.test(name)) return "env";
  return KEY_FILE.test(name) ? "key" : undefined;
}

export function secretsIn(name: string, text: string): Span[] {
  const keys = privateKeysIn(text);
  if (secretFileNamed(name) === "env") return [...keys, ...envValuesIn(text)];
  const isBareKey = /\.key$/i.test(name) && !/pub/i.test(name) && BARE_KEY.test(text);
  return isBareKey ? [[0, text.length]] : keys;
}

function privateKeysIn(text: string): Span[] {
  const spans: Span[] = Array.from(text.matchAll(UNARMOURED_KEY), ({ 0: key, index }) => [index, index + key.length]);
  for (KEY_START.lastIndex = 0; KEY_START.test(text); KEY_START.lastIndex = spans[spans.length - 1][1]) {
    KEY_END.lastIndex = KEY_START.lastIndex;
    spans.push([KEY_START.lastIndex, KEY_END.exec(text)?.index ?? text.length]);
  }
  return spans;
}

/** A line that is no assignment, comment or name may continue a value, and is hidden whole. */
function envValuesIn(text: string): Span[] {
  const spans: Span[] = [];
  const lines = /[^\r\n]+/g;
  let isContinued = false;
  let hasOpenQuote = false;
  for (let match; (match = lines.exec(text));) {
    const { 0: line, index: start } = match;
    let [from, to] = [start, start + line.trimEnd().length];
    if (!isContinued && /^\s*#/.test(line)) {
      const name = COMMENTED_VALUE.exec(line);
      if (name) spans.push([start + name.index + name[0].length, to]);
      continue;
    }
    if (!isContinued && !hasOpenQuote && line.length <= MAX_BARE_NAME && BARE_NAME.test(line)) continue;
    if (!isContinued) from += ASSIGNMENT.exec(line)?.[0].length ?? 0;
    const isQuoted = from > start && QUOTES.includes(text[from]);
    const quoteEnd = isQuoted ? afterQuoted(text, from) : undefined;
    hasOpenQuote ||= isQuoted && quoteEnd === undefined;
    if (quoteEnd !== undefined) {
      lines.lastIndex = quoteEnd - 1;
      const rest = lines.exec(text)?.[0].slice(1) ?? "";
      to = /^\s+#[^=]*$/.test(rest) ? quoteEnd : quoteEnd + rest.trimEnd().length;
    }
    spans.push([from, to]);
    isContinued = text[to - 1] === "\\";
  }
  return spans;
}

/** The offset after the quoted text that starts at `from`. Returns undefined if it never ends. */
function afterQuoted(text: string, from: number): number | undefined {
  const quote = text[from];
  for (let at = from + 1; at < text.length; at += text[at] === "\\" ? 2 : 1) if (text[at] === quote) return at + 1;
  return undefined;
}
