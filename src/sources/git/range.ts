// Turns `main`, `main...`, `a..b`, `a...b` or `abc^!` into the two sides of a comparison.
import { badInput, DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import type { Repository } from "./repository.ts";

export interface Range {
  from: string;
  /** Undefined for the working tree. */
  to: string | undefined;
}

export function checkRevision(rev: unknown, field: string): void {
  if (typeof rev !== "string" || !/^\P{Cc}+$/u.test(rev)) {
    throw badInput(`${field} must be a revision, on one line, but got "${excerpt(String(rev))}"`, field);
  }
}

/** `tip` stands for the working tree where the workspace is itself a revision. */
export async function resolveRange(
  repository: Repository,
  { since, until, tip }: { since: string; until?: string; tip?: string },
): Promise<Range> {
  checkRevision(since, "since");
  if (until !== undefined) checkRevision(until, "until");
  const [, single] = /^(.+)\^[!-]$/.exec(since) ?? [];
  // A search of commit messages may hold dots.
  const [, left = since, dots, right] = /^(?!:\/)((?:[^{]|\{[^}]*\})*?)(\.{2,3})(.*)$/.exec(since) ?? [];
  if (until !== undefined && (single || right)) {
    throw badInput(`since ${excerpt(since)} names both ends, so leave out until`, "until");
  }
  const lacking = async (words: string, field: string): Promise<DowseError> => {
    const why = await repository.isShallow() ? " (this clone is shallow, and nothing is fetched)" : "";
    return new DowseError("ESOURCE", words + why, field);
  };
  const idOf = async (rev: string, field = "since"): Promise<string> => {
    const id = await repository.resolve(rev);
    if (id) return id;
    if (rev === "HEAD" && await repository.isUnborn()) return repository.emptyTree();
    throw await lacking(`git knows no revision ${excerpt(rev)}`, field);
  };
  if (single) {
    const to = await idOf(single);
    const [parent] = (await repository.commit(to))?.parents ?? [];
    const from = parent ? await repository.resolve(parent) : await repository.emptyTree();
    if (!from) throw await lacking(`the repository lacks the parent of ${excerpt(single)}`, "since");
    return { from, to };
  }
  const from = await idOf(left || "HEAD");
  const end = right || (until ?? tip);
  const to = end === undefined ? undefined : await idOf(end, right ? "since" : "until");
  if (dots !== "...") return { from, to };
  const base = await repository.mergeBase(from, to ?? await idOf("HEAD"));
  if (base) return { from: base, to };
  throw await lacking(`${excerpt(left || "HEAD")} and ${excerpt(end ?? "HEAD")} have no merge base`, "since");
}
