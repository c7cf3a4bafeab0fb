// One statement that a grammar of C cannot read may cost it every function that follows. The layout still shows them.
import type { Steps } from "../util/steps.ts";
import type { Definition, Span } from "./definition.ts";

/** Of a line. A brace alone opens a function, as does one after a head that starts at the margin. */
const OPENS = /^(?:\w.*\) ?)?\{\s*$/;
const CLOSES = /^\}\s*$/;

/** The insides of the blocks at the margin with which no definition ends. */
export function* lostBodies(text: string, definitions: Definition[]): Steps<Span[]> {
  const ends = new Set(definitions.map(({ end }) => end.line));
  const lost: Span[] = [];
  let from: number | undefined;
  let offset = 0;
  for (const [at, line] of text.split("\n").entries()) {
    if (at % 256 === 0) yield;
    if (from !== undefined && CLOSES.test(line) && !ends.has(at + 1)) lost.push({ from, to: offset });
    offset += line.length + 1;
    if (line.startsWith("}")) from = undefined;
    else if (line.length < 500 && OPENS.test(line)) from = offset;
  }
  return lost;
}
