// Which entries the flags of the front ends ask for. Unlike a request's globs they are in order, and the last wins.
import { asByteString } from "../util/bytes.ts";
import { parseRule } from "./ignore_rules.ts";
import { type Rule, RuleCursor } from "./rule_cursor.ts";
import type { Choice, Selection } from "./selection.ts";
import { lowered } from "./wildcard.ts";

export interface FlagGlob {
  /** In the syntax of an ignore file, with no braces. A leading `!` leaves out. */
  line: string;
  foldsCase?: boolean;
  filesOnly?: boolean;
}

export interface FlagFilters {
  globs: FlagGlob[];
  /** The choice for an entry that an including glob matches, and for a file that no glob matches. */
  matched: Choice;
  unmatched: Choice;
  /** Globs for a file's name, in the same syntax. They count where no glob matches. */
  types: string[];
}

type Cursors = { cursor: RuleCursor; foldsCase: boolean; filesOnly: boolean }[];

/** Each kind has a cursor of its own, since a cursor treats all its rules alike. */
const GLOB_KINDS = [
  { foldsCase: false, filesOnly: false },
  { foldsCase: true, filesOnly: false },
  { foldsCase: false, filesOnly: true },
];

function cursorOf(globs: FlagGlob[], belongs: (glob: FlagGlob) => boolean = () => true): RuleCursor {
  return RuleCursor.of(globs.flatMap((glob, order) => {
    if (!belongs(glob)) return [];
    const bytes = asByteString(glob.line);
    return parseRule(glob.foldsCase ? lowered(bytes) : bytes, order) ?? [];
  }));
}

export class FlagSelection implements Selection {
  readonly #filters: FlagFilters;
  readonly #cursors: Cursors;
  readonly #types: RuleCursor;

  private constructor(filters: FlagFilters, cursors: Cursors, types: RuleCursor) {
    this.#filters = filters;
    this.#cursors = cursors;
    this.#types = types;
  }

  static of(filters: FlagFilters): FlagSelection {
    const cursors = GLOB_KINDS.map(({ foldsCase, filesOnly }) => ({
      cursor: cursorOf(filters.globs, (glob) => !!glob.foldsCase === foldsCase && !!glob.filesOnly === filesOnly),
      foldsCase,
      filesOnly,
    }));
    const types = cursorOf(filters.types.map((line) => ({ line })));
    return new FlagSelection(filters, cursors.filter(({ cursor }) => !cursor.isEmpty), types);
  }

  file(name: string): Choice {
    const { matched, unmatched, types } = this.#filters;
    const rule = this.#ruleFor(name, false);
    if (rule) return rule.negated ? "unwanted" : matched;
    if (unmatched === "unwanted" || types.length === 0) return unmatched;
    const type = this.#types.match(asByteString(name), false);
    if (type) return type.negated ? "unwanted" : "unhidden";
    return types.every((glob) => glob.startsWith("!")) ? "wanted" : "unwanted";
  }

  folder(name: string): Choice {
    const rule = this.#ruleFor(name, true);
    if (!rule) return "wanted";
    return rule.negated ? "unwanted" : this.#filters.matched;
  }

  into(name: string): Selection {
    if (this.#cursors.length === 0) return this;
    const bytes = asByteString(name);
    const cursors = this.#cursors.map((each) => ({
      ...each,
      cursor: each.cursor.into(each.foldsCase ? lowered(bytes) : bytes),
    }));
    return new FlagSelection(this.#filters, cursors, this.#types);
  }

  named(): Selection {
    return this;
  }

  #ruleFor(name: string, isFolder: boolean): Rule | undefined {
    let last: Rule | undefined;
    for (const { cursor, foldsCase, filesOnly } of this.#cursors) {
      if (isFolder && filesOnly) continue;
      const rule = cursor.match(foldsCase ? lowered(asByteString(name)) : asByteString(name), isFolder);
      if (rule && rule.order > (last?.order ?? -1)) last = rule;
    }
    return last;
  }
}
