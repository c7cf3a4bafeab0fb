/** No match. */
export const NONE = -1;

/** Not known yet: make the same call again to go on. This is how one slow line still lets a cancel through. */
export const PAUSED = -2;

/** About a millisecond of work, in bytes read by a DFA. */
export const FULL_TANK = 400_000;

/** The work that engines may still do before they pause; shared by all those of one matcher. */
export interface Tank {
  fuel: number;
}
