// What the engines have in common: the two results that are not a place in the text, and a budget of work.

/** No match. */
export const NONE = -1;

/** Not known yet: make the same call again to go on. This is how one slow line still lets a cancel through. */
export const PAUSED = -2;

/** The work that engines may still do before they pause, in bytes read by a DFA. */
export interface StepBudget {
  left: number;
}

/** What a DFA spends on a unit that it must decode. */
export const STEPS_PER_DECODED_UNIT = 8;
