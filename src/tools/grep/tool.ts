import type { Stream, Tool } from "../../toolkit/context.ts";
import { GREP_SHAPE } from "../../toolkit/matches/request.ts";
import type { GrepAnswer, GrepRequest } from "../../toolkit/matches/types.ts";
import { grep, type GrepEvent, matchEvents } from "./grep.ts";

export const grepTool: Tool<GrepRequest, GrepAnswer> = {
  name: "grep",
  description: "Search file contents by regex or text, like ripgrep. Skips ignored, hidden and binary files. " +
    '{"pattern":"retry","only":"definitions","bodies":true} shows whole functions in one call. ' +
    "Rows are path:line:text. A [bracketed] last line says what was left out and how to get it; " +
    '"nothing matched" means all files in scope were searched.',
  shape: GREP_SHAPE,
  lean: {
    description: "Search file contents. Rows come under their file and [symbol lines]. " +
      '{"pattern":"retry_max|backoff","bodies":true} adds the code of the best matches, and often saves a read. ' +
      '"nothing matched" is proof; a last [row] says what was left out.',
    fields: {
      pattern: "Rust regex; (?i) ignores case.",
      syntax: "Pattern is code: f($A, $$$).",
      path: "Files or folders.",
      glob: 'E.g. "*.{ts,tsx}"; "!" excludes.',
      only: "",
      bodies: "",
      context: "Lines around each match.",
      mode: "",
      offset: "",
      hidden: "Include dot files.",
      no_ignore: "Include git-ignored files.",
    },
  },
  run: grep,
};

export const matchStream: Stream<GrepRequest, GrepEvent> = { name: "grep", shape: GREP_SHAPE, events: matchEvents };
