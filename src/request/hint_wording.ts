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

export function hintWordingOf({ lean }: Settings): Partial<HintWording> | undefined {
  return lean ? LEAN_WORDING : undefined;
}
