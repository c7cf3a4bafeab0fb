// Rewrites a PCRE2 pattern in our own syntax. The two are mostly the same, so this deals only with what one spells
// otherwise, and refuses what ours cannot say. Backreferences pass, for the parser to refuse.
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";

export interface PerlSettings {
  /** `\w`, `\d`, `\s`, `\b` and the named classes reach beyond ASCII, as in ripgrep but not in GNU grep. */
  wideClasses: boolean;
  /** Without it, the pattern is a byte string, and matches bytes. */
  unicode: boolean;
}

const QUOTED = String.raw`\\Q[^]*?(?:\\E|$)`;
const ESCAPE = String.raw`\\(?:[xpP]\{[^}]*\}|x[\da-fA-F]{1,2}|0[0-7]{0,2}|[^])`;
const NAMED_CLASS = String.raw`\[:\^?[a-z]+:\]`;
const CLASS = String.raw`\[\^?\]?(?:${QUOTED}|\\[^]|${NAMED_CLASS}|[^\]\\])*\]`;
const REPEAT = String.raw`(?:[*+?]|\{(?:\d+,?\d*|,\d+)\})[+?]?`;
const GROUP = String.raw`\(\*[A-Z]|\(\?(?:[a-zA-Z-]*[:)]|<[=!]|P?<|[^])`;
const TOKENS = new RegExp([QUOTED, ESCAPE, CLASS, GROUP, REPEAT, "[^]"].join("|"), "gu");
const CLASS_TOKENS = new RegExp([QUOTED, ESCAPE, NAMED_CLASS, "[^]"].join("|"), "gu");

const SAME_GROUPS = /^\(\?(?:[imsU-]*[:)]|P?<)$/;
const LOOK_AROUND = /^\(\?<?[=!]$/;
const SAME_ESCAPES = /^\\([1-9AabBdDfgknpPrsStwWz]|x[\da-fA-F]{2}|[xpP]\{.*)$/;

const NARROW_CLASSES: Record<string, string> = { w: "[:word:]", d: "[:digit:]", s: "[:space:]" };
const WIDE_CLASSES: Record<string, string> = {
  alnum: String.raw`\pL\pN`,
  alpha: String.raw`\pL`,
  blank: String.raw`\t\p{Zs}`,
  cntrl: String.raw`\p{Cc}`,
  digit: String.raw`\d`,
  graph: String.raw`\pL\pM\pN\pP\pS\p{Cf}`,
  lower: String.raw`\p{Ll}`,
  print: String.raw`\pL\pM\pN\pP\pS\p{Cf}\p{Zs}`,
  punct: String.raw`\pP[:punct:]`,
  space: String.raw`\s`,
  upper: String.raw`\p{Lu}`,
  word: String.raw`\w`,
};

export function fromPerl(pattern: string, settings: PerlSettings): string {
  const refuse = (what: string, remedy = ""): never => {
    throw badInput(
      `bad pattern: ${what} is not supported under -P, in \`${excerpt(pattern, 60)}\`${remedy}`,
      "pattern",
    );
  };
  const hex = (code: number): string => `\\x${code.toString(16).padStart(2, "0")}`;
  const plain = (char: string): string => {
    if (char > "\x7f") return settings.unicode ? char : hex(char.charCodeAt(0));
    return /[^\w<> ]/.test(char) ? `\\${char}` : char;
  };
  const escape = (token: string): string => {
    const letter = token.slice(1);
    const narrow = !settings.wideClasses && NARROW_CLASSES[letter.toLowerCase()];
    if (narrow) return `[${letter < "a" ? "^" : ""}${narrow}]`;
    if (letter.startsWith("Q")) return Array.from(letter.slice(1).replace(/\\E$/, ""), plain).join("");
    if (letter.startsWith("0")) return hex(parseInt(letter, 8));
    if (letter === "e") return hex(0x1b);
    if (letter === "h") return settings.unicode ? `[${WIDE_CLASSES.blank}]` : "[\\t \\xa0]";
    if (/^[^a-zA-Z\d]/.test(letter)) return plain(letter);
    return SAME_ESCAPES.test(token) ? token : refuse(token);
  };
  const inClass = (token: string, at: number, all: string[]): string => {
    if (token.startsWith("\\")) return token === "\\b" ? hex(8) : escape(token);
    const [, negation, name] = /^\[:(\^?)(\w+):\]$/.exec(token) ?? [];
    if (name && settings.wideClasses && Object.hasOwn(WIDE_CLASSES, name)) return `[${negation}${WIDE_CLASSES[name]}]`;
    if (name) return token;
    // A dash makes a range unless it is first or last, or ends one, or follows one.
    const isPlainDash = at === 0 || at === all.length - 1 || (at > 1 && all[at - 1] === "-") ||
      (at > 2 && all[at - 2] === "-");
    return token === "-" && !isPlainDash ? token : plain(token);
  };
  return pattern.replace(TOKENS, (token) => {
    if (token.length === 1) return "^$.|()[*+?\\".includes(token) ? token : plain(token);
    if (/^\\[bB]$/.test(token)) return settings.wideClasses ? `(?:${token})` : `(?-u:${token})`;
    if (token.startsWith("\\")) return escape(token);
    if (LOOK_AROUND.test(token)) return refuse("look-around", "; match the neighbouring text, and cut it off after");
    if (token.startsWith("(")) return SAME_GROUPS.test(token) ? token : refuse(token);
    if (/^[*+?{]/.test(token)) return token.endsWith("+") ? refuse(`the possessive repeat ${token}`) : token;
    if (!token.startsWith("[")) return token;
    const opening = token.startsWith("[^") ? "[^" : "[";
    return `${opening}${(token.slice(opening.length, -1).match(CLASS_TOKENS) ?? []).map(inClass).join("")}]`;
  });
}
