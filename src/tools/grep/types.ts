import type { Match } from "../../toolkit/types.ts";

/** A match, in a stream. */
export interface MatchEvent extends Match {
  /** Always `match`. */
  event: "match";
}
