// Valid TypeScript and JSX that their grammars reject.
import type { Steps } from "../../../util/steps.ts";
import { type Mask, rewriting } from "../../tree/masks.ts";

/** What is rewritten, and what is read in its place. */
const REPAIRS: [RegExp, string][] = [
  // Variance, as in `<in out T>`.
  [
    /(?<=[<,]\s{0,80}(?:\/\*\*[^/]{0,200}\/\s{0,80})?)(?:in out|in|out)(?= [A-Z_]\w{0,80}\s{0,80}(?:[,>=]|extends\b))/g,
    "",
  ],
  [/(?<=\bexport )type(?= \*)/g, ""],
  [/(?<=\bexport .{0,400}\bfrom ["'][^"'\n]{1,200}["'] )with \{[^{}\n]{0,200}\}/g, ""],
  // A member of a type that is named by an operator or a modifier.
  [/\b(?<=^[ \t]{1,80})(?:in|instanceof|abstract)(?=\??:)/gm, "m"],
  [/(?<=\bstatic )accessor(?= [\w#])/g, ""],
];

/** An ampersand in JSX that starts no entity: in an attribute, as in a URL's query, or in the text before a tag. */
const AMPERSAND = /&(?<=\w="[^"\n]{0,400}&)|&(?<!&&)(?!&)(?=[^<>{}=;]{0,400}<\/)/g;

export const repairJsx: (text: string) => Steps<Mask[]> = rewriting([[AMPERSAND, ""]]);

export function* repairTsx(text: string): Steps<Mask[]> {
  return [...yield* repairTypes(text), ...yield* repairJsx(text)];
}

/** `import("a")` as a type argument, or before `[]` or `<`. Its path stays a string. */
const IMPORT_TYPE = /(?<!await |[=(] ?)\bimport\((?<path>["'][^"'\n]{1,200}["'])\)(?=[.>,])/g;
/** Type parameters that start a line, and the comments and blank lines above them. */
const GENERIC_SIGNATURE = /^[ \t]+<(?=\s{0,80}(?:const )?\w{1,80}\s{0,80}(?:[,>=]|extends\b))/gm;
const LINE_ENDS_TYPE = /(?:[\w)\]}"'`]|(?<!=)>)\s*(?:\/\/.*)?$/;

export function* repairTypes(text: string): Steps<Mask[]> {
  const masks = yield* rewriting(REPAIRS)(text);
  for (const { 0: { length }, index } of text.matchAll(IMPORT_TYPE)) {
    const path = { from: text.indexOf("(", index) + 1, to: index + length - 1 };
    masks.push({ from: index, to: path.from, text: "M" }, { ...path, role: "string" }, {
      from: path.to,
      to: path.to + 1,
    });
  }
  // With no semicolon before it, a generic call signature is read as the type arguments of the one above.
  for (const { 0: { length }, index } of text.matchAll(GENERIC_SIGNATURE)) {
    if (LINE_ENDS_TYPE.test(codeLineAbove(text, index))) {
      masks.push({ from: index + length - 2, to: index + length - 1, text: ";" });
    }
    yield;
  }
  return masks;
}

/** The end of the nearest line above that is neither blank nor a comment. */
function codeLineAbove(text: string, lineStart: number): string {
  for (let end = lineStart - 1; end > 0;) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const line = text.slice(start, end).trim();
    if (line !== "" && !/^(?:\/[/*]|\*)/.test(line)) return line.slice(-200);
    end = start - 1;
  }
  return "";
}
