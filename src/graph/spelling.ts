// Where a text spells a name.

/** In these, `#name` is another name. */
const HAS_PRIVATE_NAMES = /^(?:typescript|tsx|javascript|vue|vue-tsx|svelte)$/;

/** The offsets at which a text has a name as a whole word. */
export function offsetsOf(name: string, text: string, language: string | undefined): number[] {
  const word = language === "php" || language === "bash" ? /[\p{L}\p{N}\p{M}_]/u : /[\p{L}\p{N}\p{M}_$]/u;
  const isJoined = (own: string, other = ""): boolean => word.test(own) && word.test(other);
  const offsets: number[] = [];
  for (let at = name === "" ? -1 : text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (text[at - 1] === "#" && HAS_PRIVATE_NAMES.test(language ?? "")) continue;
    if (!isJoined(name[0], text[at - 1]) && !isJoined(name[name.length - 1], text[at + name.length])) offsets.push(at);
  }
  return offsets;
}

/** The numbers of the lines that spell one of the names, in order. */
export function linesSpelling(names: string[], text: string, language: string): number[] {
  const lines = new Set<number>();
  let [line, end] = [1, text.indexOf("\n")];
  for (const offset of names.flatMap((name) => offsetsOf(name, text, language)).sort((a, b) => a - b)) {
    for (; end >= 0 && end < offset; end = text.indexOf("\n", end + 1)) line++;
    lines.add(line);
  }
  return [...lines];
}
