// Masks the markup of a component, which counts as strings. Each expression in it is left as a statement, by writing
// `;(` and `)` over the marks around it.
import type { Steps } from "../../../util/steps.ts";
import type { Mask } from "../../tree/masks.ts";

/** An attribute may hold a `>`, as `generic="T extends A<B>"` does. */
const ATTRIBUTES = String.raw`(?:[^<>"']|"[^"]{0,500}"|'[^']{0,500}'){0,500}`;
const SHARED = String.raw`(?<comment><!--[^]*?(?:-->|$))|<style(?=[\s>])[^]*?(?:<\/style>|$)|` +
  String
    .raw`(?<tag><script(?=[\s>])${ATTRIBUTES}(?<!\/)>)(?<script>[^]*?)(?=<\/script|$)|` +
  String.raw`<(?<closes>\/)?(?<component>[A-Z]\w*)`;

const TOKENS = {
  vue: new RegExp(
    String.raw`${SHARED}|\{\{(?<shown>(?:[^{}]|\{[^{}]{0,500}\}){1,2000}?)\}\}|` +
      String.raw`(?<=\s)(?<directive>(?:[:@#]|v-)[\w.:[\]-]{1,100})=(?:"(?<value>[^"]*)"|'(?<quoted>[^']*)')`,
    "dg",
  ),
  svelte: new RegExp(
    String
      .raw`${SHARED}|(?<=\s)(?:use|transition|in|out|animate):(?<action>\w+)|` +
      String.raw`(?<=\s)(?:bind|class):(?<bound>\w+)(?=[\s/>])|` +
      String.raw`\{(?<keyword>[#:@/]\w+(?: if\b)?|\.\.\.)?`,
    "dg",
  ),
};

export function* maskMarkup(text: string, dialect: keyof typeof TOKENS): Steps<Mask[]> {
  const masks: Mask[] = [];
  let reached = 0;
  /** Masks the markup up to some code, with `open` in its last characters, and `close` in the first after the code. */
  const keep = ([from, to]: number[], open: string, close = ""): void => {
    const start = Math.max(reached, from - open.length);
    masks.push({ from: reached, to: start, role: "string" });
    masks.push({ from: start, to: from, text: open.slice(open.length - (from - start)), role: "string" });
    reached = Math.min(text.length, to + close.length);
    masks.push({ from: to, to: reached, text: close.slice(0, reached - to), role: "string" });
  };
  const tokens = new RegExp(TOKENS[dialect]);
  for (let match; (match = tokens.exec(text));) {
    yield;
    const { directive = "", keyword = "", closes } = match.groups ?? {};
    const { comment, script, component, shown, value, quoted, action, bound } = match.indices?.groups ?? {};
    const attribute = value ?? quoted;
    if (comment) {
      keep([comment[0], comment[0]], "");
      masks.push({ from: comment[0], to: reached = comment[1], role: "comment" });
    } else if (script) keep(script, ";", "\n");
    else if (component ?? action ?? bound) {
      const [from, to] = component ?? action ?? bound;
      keep([from, to], ";");
      if (!bound && !closes) masks.push({ from, to, text: text.slice(from, to), role: "call" });
    } else if (shown) keep(shown, ";(", ")");
    else if (attribute && text.slice(...attribute).trim() !== "") {
      const [open, close] = /^(?:@|v-on)/.test(directive) ? [";{", "}"] : [";(", ")"];
      keep(attribute, open, close);
      const of = directive === "v-for" ? text.slice(...attribute).indexOf(" of ") : -1;
      if (of >= 0) masks.push({ from: attribute[0] + of, to: attribute[0] + of + 4, text: " in " });
    } else if (dialect === "svelte" && match[0][0] === "{") {
      const span = [tokens.lastIndex, closingBrace(text, tokens.lastIndex)];
      tokens.lastIndex = span[1];
      if (text.slice(span[0], span[1]).trim() === "") continue;
      keep(span, keyword ? ";(" : "(", ")");
      if (/^#(?:each|await)/.test(keyword)) masks.push(...blockWordMasks(text, span[0], span[1]));
    }
  }
  keep([text.length, text.length], "");
  return masks.filter(({ from, to }) => from < to);
}

/** In `{#each list as item}` and `{#await promise then value}`, a comma makes an expression of the words. */
function blockWordMasks(text: string, from: number, to: number): Mask[] {
  const word = / (?:as|then|catch) /.exec(text.slice(from, to));
  return word ? [{ from: from + word.index, to: from + word.index + word[0].length, text: "," }] : [];
}

function closingBrace(text: string, from: number): number {
  let at = from;
  for (let depth = 1; at < text.length; at++) {
    depth += Number(text[at] === "{") - Number(text[at] === "}");
    if (depth === 0) break;
  }
  return at;
}
