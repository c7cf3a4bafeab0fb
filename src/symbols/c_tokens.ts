// The tokens of C and its kin, for text that no grammar reads.

/** Offsets in a whole text. */
export interface Span {
  from: number;
  to: number;
}

/** Comments, strings, words and brackets. What is never closed still matches, so that nothing is read twice. */
export const C_TOKENS = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/,
    /(?<string>R"(?<fence>\w{0,16})\([^]*?(?:\)\k<fence>"|$)|"(?:[^"\\\n]|\\\r?[^])*"?|'(?:[^'\\\n]|\\.){1,10}')/,
    /(?<called>[A-Za-z_]\w*(?= ?\())/,
    /\d[\w']*|\w+|[(){}]/,
  ].map(({ source }) => source).join("|"),
  "g",
);
