// Finds and abridges the base64 images in a notebook, which mean nothing to a model and would fill the answer.
import type { Span } from "../syntax/facts.ts";

/** Backslashes count, since JSON may write a line end or a slash in the data with one. */
const BASE64 = /(?<="|base64,)[A-Za-z\d+/][A-Za-z\d+/\\]{255}[A-Za-z\d+/\\]*={0,2}/g;
/** Some programs store the data as an array of strings, one to a line, of which only the last is shorter. */
const ARRAY_ITEM = /^(\s*")([A-Za-z\d+/]{1,255}={0,2})(?:\\n)?",?$/;
const MIN_ITEM_CHARS = 60;
export const BASE64_MARK = /\[base64, \d+ characters\]/;

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Rules out numbers, hashes and DNA sequences, which are written in one case. */
function hasBothCases(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run);
}

/** The data of a line that is one item of an array of base64. `followsItem` is whether the line above was one. */
export function base64ItemIn(line: string, followsItem: boolean): Span | undefined {
  const [, lead, data] = ARRAY_ITEM.exec(line) ?? [];
  const isData = data !== undefined && (followsItem || data.length >= MIN_ITEM_CHARS && hasBothCases(data));
  return isData ? { from: lead.length, to: lead.length + data.length } : undefined;
}

function base64RunsIn(line: string): Span[] {
  return Array.from(line.matchAll(BASE64)).filter(([run]) => hasBothCases(run))
    .map(({ 0: run, index }) => ({ from: index, to: index + run.length - Number(run.endsWith("\\")) }));
}

/** For each line, its data. */
export function base64SpansIn(lines: string[]): Span[][] {
  let item: Span | undefined;
  return lines.map((text) => {
    item = base64ItemIn(text, item !== undefined);
    return item ? [item] : base64RunsIn(text);
  });
}

export function base64Mark(characters: number): string {
  return `[base64, ${characters} characters]`;
}

export function withoutBase64(line: string): string {
  let [shown, done] = ["", 0];
  for (const { from, to } of base64RunsIn(line)) {
    shown += line.slice(done, from) + base64Mark(to - from);
    done = to;
  }
  return shown + line.slice(done);
}
