// ripgrep's `--replace`. Texts have a character for each byte.
import { Buffer } from "node:buffer";
import type { Locator } from "../../pattern/locator.ts";

export interface Spanned {
  text: string;
  spans: number[];
}

/** The text with each match replaced, and where the replacements are. */
export function replaced(
  { text, spans }: Spanned,
  { template, locator, groupNames }: { template: string; locator: Locator; groupNames: Map<string, number> },
): Spanned & { parts: string[] } {
  const groups = template.includes("$") ? locator.captures(Buffer.from(text, "latin1"), spans) : [];
  const result = { text: "", spans: [] as number[], parts: [] as string[] };
  for (let at = 0; at < spans.length; at += 2) {
    const part = template.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      if (name === undefined) return "$";
      const group = /^\d+$/.test(name) ? Number(name) : groupNames.get(name) ?? -1;
      return text.slice(groups[at / 2][2 * group] ?? 0, groups[at / 2][2 * group + 1] ?? 0);
    });
    result.text += text.slice(spans[at - 1] ?? 0, spans[at]);
    result.spans.push(result.text.length, result.text.length + part.length);
    result.parts.push(part);
    result.text += part;
  }
  result.text += text.slice(spans.at(-1) ?? 0);
  return result;
}
