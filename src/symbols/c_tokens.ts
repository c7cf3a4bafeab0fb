// The tokens of C and its kin, for text that no grammar reads.

// What is never closed still matches, so that nothing is read twice.
const comment = /\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/.source;
const string =
  /R"(?<fence>\w{0,16})\([^]*?(?:\)\k<fence>"|$)|"(?:[^"\\\n]|\\\r?[^])*"?|'(?:[^'\\\n]|\\.){1,10}'/.source;

/** As the sources of regexes, to be built into others. */
export const C_TOKENS = { comment, string };

export const C_REGIONS: RegExp = new RegExp(
  String.raw`(?<comment>${comment})|(?<string>${string})|(?<called>[A-Za-z_]\w*(?= ?\())|\d[\w']*|\w+`,
  "g",
);
