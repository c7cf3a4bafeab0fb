// What is hidden with no rule at all: the values in `.env` files, and the bodies of private keys in key files.
import type { Span } from "./redactor.ts";

const ENV_FILE = /^\.env(\.|$)/i;
const ENV_EXAMPLE = /[._-](example|sample|template|dist)s?([._-]|$)/i;
const KEY_FILE = /^id_|\.(pem|key)$/i;

const ASSIGNMENT = /^\s*(?:(?:export|set|readonly|declare(?: -\w+)?)\s+)?[\p{L}\w.-]+\s*(?:[?:+]?=|:(?!\S))/u;
/** Padded base64 on a line of its own, which would otherwise pass for a name and its `=`. */
const PADDED_BASE64 = /^(?:[A-Za-z\d]+==|(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d]{19,}=)$/;
/** Empty quotes, or only a remark. */
const NO_VALUE = /^(?:\s*(?:""|''|``))?(?:\s+#\s[^=]*)?$/;
/** Its last `\` neither continues the line nor escapes a quote. */
const WINDOWS_FOLDER = /^(["']?)(?:[a-z]:|\.{1,2})\\(?:.*\\)?\1$/i;
/** A name with no value, which Docker takes from the environment, or a remark that lacks its `#`. */
const BARE_NAME = /^\s*(?:export[ \t]+)?(?:[A-Z_][A-Z_\d]*|[a-z_]+|[A-Za-z]+(?: [a-z]+)+)\s*$/;
const MAX_BARE_NAME = 30;
const QUOTES = ['"""', "'''", '"', "'", "`"];
/** An old value is often kept as a comment: after `NAME=`, after `A_NAME:`, or as a URL with a password. */
const COMMENTED_VALUE = /\w\s*=\s*(?=[^\s=])|_[A-Z\d]+:\s+(?=\S+$)|:\/\/(?=[^\s/:@]*:[^\s/@]+@)/;
const UNCOMMENTED_LINE = /[\r\n][ \t]*[^\s#]/;

const KEY_START = /-{4,5} ?BEGIN [A-Z\d ]{0,40}(?:PRIVATE KEY|STATIC KEY)[A-Z\d ]{0,20}-{4,5}/gi;
const KEY_END = /-{4,5} ?END /gi;
/** The keys of PuTTY and age. */
const UNARMOURED_KEY = /(?<=^Private-Lines: \d{1,9}[\r\n])[^:]*(?=^Private-MAC)|(?<=AGE-SECRET-KEY-)\w+/gm;
/** WireGuard, Rails and MongoDB write a key as base64 or hex, and nothing else. */
const BARE_KEY = /^[\w+/=-]{32}[\w+/=\r\n-]*$/;
/** In DER, a private key is a sequence that starts with the version 0 or 1. A public key or certificate is not. */
// deno-lint-ignore no-control-regex
const DER_KEY = /^0[^]{1,3}\x02\x01[\0\x01]/;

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
  const isBareKey = /\.key$/i.test(name) && !/pub/i.test(name) && BARE_KEY.test(text.trim());
  return isBareKey || DER_KEY.test(text) ? [[0, text.length]] : keys;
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
    const [line, start] = [match[0].trimEnd(), match.index];
    let [from, to] = [start, start + line.length];
    if (!isContinued && /^\s*#/.test(line)) {
      const name = COMMENTED_VALUE.exec(line);
      if (!name) continue;
      from += name.index + name[0].length;
      const end = afterQuoted(text, from) ?? to;
      spans.push([from, end > to && !UNCOMMENTED_LINE.test(text.slice(to, end)) ? end : to]);
      continue;
    }
    if (!isContinued && !hasOpenQuote && line.length <= MAX_BARE_NAME && BARE_NAME.test(line)) continue;
    const name = isContinued || PADDED_BASE64.test(line.trimStart()) ? undefined : ASSIGNMENT.exec(line)?.[0];
    if (name) {
      const value = line.slice(name.length).trimStart();
      if (NO_VALUE.test(line.slice(name.length))) continue;
      from = to - value.length;
      if (WINDOWS_FOLDER.test(value)) {
        spans.push([from, to]);
        continue;
      }
    }
    const quoteEnd = name ? afterQuoted(text, from) : undefined;
    hasOpenQuote ||= name !== undefined && QUOTES.includes(text[from]) && quoteEnd === undefined;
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

/** The offset after the quoted text that starts at `from`. Returns undefined if none does, or it never ends. */
function afterQuoted(text: string, from: number): number | undefined {
  const quote = QUOTES.find((each) => text.startsWith(each, from));
  if (!quote) return undefined;
  for (let at = from + quote.length; at < text.length; at += text[at] === "\\" ? 2 : 1) {
    if (text.startsWith(quote, at)) return at + quote.length;
  }
  return undefined;
}
