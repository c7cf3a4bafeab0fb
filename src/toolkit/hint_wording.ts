import type { HintWording } from "../search/search.ts";
import type { Settings } from "./context.ts";

/** A lean list has no field for these. */
const LEAN_WORDING: Partial<HintWording> = {
  fixed: "with its signs escaped",
  ignoreCase: "with (?i)",
  multiline: "with \\n in the pattern",
  follow: undefined,
  encoding: undefined,
};

const FLAG_WORDING: Partial<HintWording> = {
  hidden: "--hidden",
  ignored: "--no-ignore",
  follow: "--follow",
  encoding: undefined,
  named: "name one",
};

export function hintWordingOf({ lean, useCliWording }: Settings): Partial<HintWording> | undefined {
  return useCliWording ? FLAG_WORDING : lean ? LEAN_WORDING : undefined;
}
