// Which entries a request's globs and types ask for. Whether those are hidden or ignored is decided in folders.ts.
import { composed } from "../fs/path.ts";
import type { GlobPaths } from "./globs.ts";
import { RuleCursor } from "./rule_cursor.ts";
import { parseLeniently } from "./wildcard.ts";

/** `unhidden` is wanted though its name starts with a dot; `forced`, though an ignore rule says otherwise. */
export type Choice = "unwanted" | "wanted" | "unhidden" | "forced";

/** A request's filters as seen from one folder. */
export interface Selection {
  file(name: string): Choice;
  folder(name: string): Choice;
  /** Whether the folder's own path is selected, as a file's would be. Only a tool's globs can do that. */
  folderItself?(name: string): Choice;
  /** The selection in a subfolder. `explicitDotOnly`: it is hidden, and entered only as `folder` said `unhidden`. */
  into(name: string, explicitDotOnly: boolean): Selection;
  /** The selection in a folder that the request names. */
  named(): Selection;
}

export interface GlobFilters extends GlobPaths {
  /** Globs for a file's name, of which one must match too. */
  types: string[];
}

function cursorOfGlobs(globs: string[]): RuleCursor | undefined {
  if (globs.length === 0) return undefined;
  return RuleCursor.of(
    globs.map((glob) => ({ components: parseLeniently(glob), order: 0, negated: false, foldersOnly: false })),
  );
}

interface Cursors {
  include: RuleCursor | undefined;
  exclude: RuleCursor | undefined;
  types: RuleCursor | undefined;
}

export class GlobSelection implements Selection {
  readonly #here: Cursors;
  readonly #top: Cursors;

  private constructor(here: Cursors, top: Cursors) {
    this.#here = here;
    this.#top = top;
  }

  static of({ include, exclude, types }: GlobFilters): GlobSelection {
    // Ruling out all that a folder holds rules out the folder, which spares walking it.
    const folders = exclude.filter((glob) => glob.endsWith("/**")).map((glob) => glob.slice(0, -3));
    const rules = [...exclude, ...folders].map((glob, at) => (
      { components: parseLeniently(glob), order: at, negated: false, foldersOnly: at >= exclude.length }
    ));
    const excludeCursor = rules.length > 0 ? RuleCursor.of(rules) : undefined;
    const top = { include: cursorOfGlobs(include), exclude: excludeCursor, types: cursorOfGlobs(types) };
    return new GlobSelection(top, top);
  }

  file(listedName: string): Choice {
    const { include, exclude, types } = this.#here;
    if (!include && !exclude && !types) return "wanted";
    const name = composed(listedName);
    if ((include && !include.match(name, false)) || (types && !types.match(name, false))) return "unwanted";
    if (exclude?.match(name, false)) return "unwanted";
    return name.startsWith(".") && include?.matchesWithExplicitDot(name) ? "unhidden" : "wanted";
  }

  folder(listedName: string): Choice {
    const { include, exclude } = this.#here;
    const name = composed(listedName);
    if (exclude?.match(name, true) || include?.into(name).isEmpty) return "unwanted";
    return name.startsWith(".") && include && !include.into(name, true).isEmpty ? "unhidden" : "wanted";
  }

  folderItself(listedName: string): Choice {
    return this.#here.exclude?.match(composed(listedName), true) ? "unwanted" : this.file(listedName);
  }

  into(listedName: string, explicitDotOnly: boolean): Selection {
    const here = this.#here;
    const name = composed(listedName);
    const include = here.include?.into(name, explicitDotOnly);
    const exclude = here.exclude?.into(name);
    const same = include === here.include && exclude === here.exclude;
    return same ? this : new GlobSelection({ include, exclude, types: here.types }, this.#top);
  }

  named(): Selection {
    const { include, exclude, types } = this.#here;
    const top = this.#top;
    return new GlobSelection(
      {
        include: top.include && include?.joined(top.include),
        exclude: top.exclude && exclude?.joined(top.exclude),
        types,
      },
      top,
    );
  }
}
