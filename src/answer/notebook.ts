// A notebook keeps its images as base64, which tells a model nothing and would fill the answer.

/** Backslashes count, since JSON may write a line end or a slash in the data with one. */
const BASE64 = /(?<="|base64,)[A-Za-z\d+/][A-Za-z\d+/\\]{255}[A-Za-z\d+/\\]*={0,2}/g;
const MARK = /\[base64, \d+ characters\]/;

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

export function withoutBase64(line: string): string {
  return line.replace(BASE64, (run) => {
    // Digits, a hash or a sequence of bases are in one case.
    if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return run;
    const escape = run.endsWith("\\") ? "\\" : "";
    return `[base64, ${run.length - escape.length} characters]${escape}`;
  });
}

/** What stands in a row in place of data, if anything does. */
export function base64MarkIn(row: string): string | undefined {
  return MARK.exec(row)?.[0];
}
