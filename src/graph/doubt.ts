// What can be said of a place that spells the name of a definition.

/** Why a use is unsure. */
export type Doubt =
  | "unknown receiver"
  | "unresolved import"
  | "via interface"
  | "via base"
  | "via override"
  | "overload"
  | "union type"
  | "same shape"
  | "global name"
  | "several definitions"
  | "in a macro"
  | "in a string"
  | "unparsed"
  | "by name only";

/** `linked` is sure, unless another file proves to define the name too. */
export type Verdict = "sure" | "linked" | "ruled out" | Doubt;
