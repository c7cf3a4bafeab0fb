// Recognizes the comment by which a generator marks its output.

const MARKS = [
  /^\W*@generated\b/,
  /^\W*(code |auto-?|this file (is|was) )?generated\b.*\bdo not edit\b/i,
  /^\W*this file (is|was) auto\w*[- ]?generated\b/i,
];
const MARKED_LINES = 8;

export function hasGeneratedMark(lines: string[]): boolean {
  return lines.slice(0, MARKED_LINES).some((line) => MARKS.some((mark) => mark.test(line.slice(0, 300))));
}
