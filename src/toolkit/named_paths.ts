// Resolves the paths given to `read` and `outline`. One bad path does not cost the others.
import { badInput, DowseError } from "../util/errors.ts";
import { listOf } from "../util/fields.ts";
import { ALL_LINES, type LineRange, united } from "../util/ranges.ts";
import type { Place } from "../walk/plan.ts";
import type { FileAccess } from "./file_access.ts";
import { parseLineRanges } from "./line_range.ts";
import { notice } from "./notices.ts";
import type { Notice } from "./types.ts";

const MAX_ITEMS = 50;

export interface NamedPath extends Place {
  ranges: LineRange[];
}

export function itemsOf(value: string | string[] | undefined, field: string): string[] {
  const items = listOf(value);
  if (items.length <= MAX_ITEMS) return [...new Set(items)];
  throw badInput(`${field} may hold ${MAX_ITEMS} items at most, but got ${items.length}`, field);
}

/** Collects the errors of single items of a request, which become notices if any other item succeeds. */
export class ItemErrors {
  readonly #errors: DowseError[] = [];

  get notices(): Notice[] {
    return this.#errors.map(({ message }) => notice("skipped", message));
  }

  add(error: DowseError): void {
    this.#errors.push(error);
  }

  async attempt<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof DowseError)) throw error;
      this.add(error);
    }
  }

  /** Throws the recorded errors as one, if there are any. Call it when no item has succeeded. */
  throwAny(): void {
    const [first] = this.#errors;
    if (first) throw new DowseError(first.code, this.#errors.map(({ message }) => message).join("\n"), first.field);
  }
}

/** Resolves the paths, merging duplicates. Throws if all of them are bad. */
export async function findPaths(paths: string[], files: FileAccess, errors: ItemErrors): Promise<NamedPath[]> {
  const found = new Map<string, NamedPath>();
  for (const path of paths) {
    const named = await errors.attempt(findPath(path, files));
    if (!named) continue;
    found.set(named.shown, { ...named, ranges: united([...found.get(named.shown)?.ranges ?? [], ...named.ranges]) });
  }
  if (found.size === 0) errors.throwAny();
  return [...found.values()];
}

/** `a.ts:10-20` is some lines of `a.ts`, unless a file has that very name. */
async function findPath(path: string, files: FileAccess): Promise<NamedPath> {
  const [suffix, lines] = /:(\d[-\d,]*)$/.exec(path) ?? [];
  try {
    return { ...await files.find(path), ranges: [ALL_LINES] };
  } catch (error) {
    if (!suffix || suffix === path) throw error;
    return { ...await files.find(path.slice(0, -suffix.length)), ranges: parseLineRanges(lines, "path") };
  }
}
