// The tokens of C and C++, as the sources of regular expressions, for text that no grammar reads. What is never closed
// still matches, so that nothing is read twice.

export const COMMENT: string = /\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/.source;
const RAW_STRING = /(?<=\b(?:u8|[uUL])?R)"(?<fence>\w{0,16})\([^]*?(?:\)\k<fence>"|$)/.source;
/** A quote after a digit parts the digits of a number. */
const CHARACTER = /(?<!\b\d\w{0,20})'(?:[^'\\\n]|\\.){1,10}'/.source;
export const STRING: string = `${RAW_STRING}|${/"(?:[^"\\\n]|\\\r?[^])*"?/.source}|${CHARACTER}`;
/** From the `#` on. */
export const DIRECTIVE: string = String
  .raw`#[ \t]*(?<directive>\w*)(?:[^\n\\/"]+|\\\r?\n|${COMMENT}|"[^"\n]{0,500}"|[^\n])*`;

const KEYWORD = "if|elif|for|while|switch|return|sizeof|typeof|defined|do|else|case|void|int|char|long|volatile";

export const REGION_TOKENS: RegExp = new RegExp(
  String.raw`(?<comment>${COMMENT})|(?<string>${STRING})|(?!(?:${KEYWORD})\b)(?<call>[A-Za-z_]\w*(?= ?\())|\w+`,
  "g",
);
