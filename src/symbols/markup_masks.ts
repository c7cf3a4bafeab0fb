// Leaves only the scripts of a Vue or Svelte component.
import type { Mask, Masker } from "./masks.ts";

const COMMENT = /<!--[^]*?(?:-->|$)/;
/** An attribute may hold a `>`, as `generic="T extends A<B>"` does. */
const SCRIPT = /(?<tag><script(?=[\s>])(?:[^<>"']|"[^"]{0,500}"|'[^']{0,500}'){0,500}>)(?<code>[^]*?)(?:<\/script|$)/;
const BLOCKS = new RegExp(`${COMMENT.source}|${SCRIPT.source}`, "g");

export const MARKUP_MASKER: Masker = {
  *masksOf(text) {
    const masks: Mask[] = [];
    let from = 0;
    for (const { index, groups: { tag, code } = {} } of text.matchAll(BLOCKS)) {
      yield;
      if (!tag || tag.endsWith("/>")) continue;
      masks.push({ from, to: index + tag.length });
      from = index + tag.length + code.length;
    }
    return [...masks, { from, to: text.length }];
  },
  hidesMarkup: true,
  tokens: new RegExp(`(?<comment>${COMMENT.source})|(?<called>(?<=<)[A-Z]\\w*|[\\w$]+(?=\\())|[\\w$]+`, "g"),
};
