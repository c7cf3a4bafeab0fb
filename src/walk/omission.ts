// Why a walk leaves an entry out. Each entry of a folder that it enters is visited, is reported as unreadable, or is
// left out for exactly one of these causes. search/hints/omitted.ts must say what becomes of each.

export type Cause =
  /** The request's own globs or types do not select it. */
  | "filtered"
  | "git"
  /** A pipe, socket or device. */
  | "special"
  | "pruned"
  /** A pruned folder in which git tracks something. */
  | "committed"
  /** A linked worktree, which holds another branch's files. */
  | "worktree"
  /** No listing has it: git tracks it, and a sparse checkout leaves it out. */
  | "absent"
  /** A submodule that is not checked out. */
  | "submodule"
  | "ignored"
  | "hidden"
  /** A link, in a walk that follows none. */
  | "link"
  /** Where links are followed: one that leaves the boundary, or leads nowhere; or what has another name in the walk. */
  | "outside"
  | "dangling"
  | "repeated"
  /** A binary file. The scan finds this out, not the walk. */
  | "binary";

export interface Omission {
  cause: Cause;
  /** Whether the entry's name also makes it hidden. */
  hidden?: boolean;
  /** The ignore file, by its real path, and the line. */
  rule?: { path: string; line: number };
  /** Why it is unknown whether git tracks it. The walker reports such an entry as unreadable. */
  fault?: string;
}

export const FILTERED: Omission = { cause: "filtered" };

/** How many entries were left out for each cause. */
export type OmissionCounts = Partial<Record<Cause, number>>;

/** Returns the cause's new count. */
export function countOmissions(account: OmissionCounts, cause: Cause, count = 1): number {
  return account[cause] = (account[cause] ?? 0) + count;
}

export function addTo(account: OmissionCounts, more: OmissionCounts): void {
  for (const [cause, count] of Object.entries(more)) countOmissions(account, cause as Cause, count);
}

/** The causes that every answer names, even one that has no other hints. */
export type CheckoutCause = "worktree" | "absent" | "submodule";

export function isAlwaysReported(cause: Cause): cause is CheckoutCause {
  return cause === "worktree" || cause === "absent" || cause === "submodule";
}

/** Whether even a user who knows about ignore files might expect such an entry to be searched. */
export function isSurprising(cause: Cause): boolean {
  return ["hidden", "committed", "link", "outside", "dangling", "repeated"].includes(cause);
}
