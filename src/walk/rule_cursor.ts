// A list of path rules as seen from one folder. Going into a subfolder gives another cursor, so a name is only ever
// matched against the last component of the rules that can end there, and never as part of a whole path.
import { getOrInsert } from "../util/maps.ts";
import { type Component, GLOBSTAR, pairBitsOf, type Wildcard } from "./wildcard.ts";

export interface Rule {
  /** At least one. The last is never `GLOBSTAR`. */
  components: Component[];
  /** A later rule wins. For an ignore file it is the line. */
  order: number;
  negated: boolean;
  foldersOnly: boolean;
}

/** A rule of which the components before this one have been matched by the folders above. */
interface Position {
  rule: Rule;
  component: Component;
  next: Position | undefined;
}

/** One reading of a rule's last component. */
interface Leaf {
  rule: Rule;
  wildcard: Wildcard;
}

/** Buckets leaves by a name's exact text, last character or first character, so that most names test none. */
class LeafIndex {
  readonly all: Leaf[];
  readonly #byName = new Map<string, Leaf[]>();
  /** A bit for the `shapeOf` each of those names, which spares hashing most others. */
  readonly #shapes = new Int32Array(SHAPES / 32);
  readonly #byLastUnit: Leaf[][] = Array(128).fill(NO_LEAVES);
  readonly #byFirstUnit: Leaf[][] = Array(128).fill(NO_LEAVES);
  readonly #others: Leaf[] = [];

  constructor(leaves: Leaf[]) {
    this.all = leaves;
    for (const leaf of leaves.toSorted((a, b) => b.rule.order - a.rule.order)) this.#bucketOf(leaf).push(leaf);
  }

  #bucketOf({ wildcard: { isLiteral, prefix, suffix } }: Leaf): Leaf[] {
    if (isLiteral) {
      this.#shapes[shapeOf(prefix) >> 5] |= 1 << shapeOf(prefix);
      return getOrInsert(this.#byName, prefix, () => []);
    }
    if (suffix) return bucketAt(this.#byLastUnit, suffix.charCodeAt(suffix.length - 1) & 127);
    return prefix ? bucketAt(this.#byFirstUnit, prefix.charCodeAt(0) & 127) : this.#others;
  }

  /** The latest rule that matches, if it is later than `best`. */
  latest(name: string, isFolder: boolean, best: Rule | undefined): Rule | undefined {
    const shape = shapeOf(name);
    const byLast = this.#byLastUnit[name.charCodeAt(name.length - 1) & 127];
    const byFirst = this.#byFirstUnit[name.charCodeAt(0) & 127];
    if (this.#shapes[shape >> 5] & 1 << shape) best = latestOf(this.#byName.get(name) ?? [], name, isFolder, best);
    if (byLast.length > 0) best = latestOf(byLast, name, isFolder, best);
    if (byFirst.length > 0) best = latestOf(byFirst, name, isFolder, best);
    return this.#others.length > 0 ? latestOf(this.#others, name, isFolder, best) : best;
  }
}

const SHAPES = 512;
const NO_LEAVES: Leaf[] = [];

function shapeOf(name: string): number {
  return (name.length * 67 + name.charCodeAt(0) * 7 + name.charCodeAt(name.length - 1)) & (SHAPES - 1);
}

function bucketAt(buckets: Leaf[][], unit: number): Leaf[] {
  return buckets[unit] === NO_LEAVES ? buckets[unit] = [] : buckets[unit];
}

/** One name is tried against many buckets in a row. */
const lastAsked = { name: "", lackedBits: ~0 };

function latestOf(leaves: Leaf[], name: string, isFolder: boolean, best: Rule | undefined): Rule | undefined {
  if (lastAsked.name !== name) {
    lastAsked.name = name;
    lastAsked.lackedBits = ~pairBitsOf(name);
  }
  const { lackedBits } = lastAsked;
  for (let at = 0; at < leaves.length; at++) {
    const { rule, wildcard } = leaves[at];
    if ((wildcard.pairBits & lackedBits) !== 0) continue;
    if (best && best.order >= rule.order) break;
    if ((isFolder || !rule.foldersOnly) && wildcard.matches(name)) return rule;
  }
  return best;
}

function indexOfLeaves(positions: Position[]): LeafIndex | undefined {
  const leaves = positions.flatMap(({ rule, component, next }) =>
    next || component === GLOBSTAR ? [] : component.map((wildcard) => ({ rule, wildcard }))
  );
  return leaves.length > 0 ? new LeafIndex(leaves) : undefined;
}

function withSkippedGlobstars(positions: Position[]): Position[] {
  const reached = new Set<Position>();
  for (const position of positions) {
    reached.add(position);
    if (position.component === GLOBSTAR && position.next) reached.add(position.next);
  }
  return [...reached];
}

function hasExplicitDot(wildcard: Wildcard): boolean {
  return wildcard.prefix.startsWith(".");
}

export class RuleCursor {
  /** The rules that match a name at any depth. They are the same in every folder, so they are sorted once. */
  readonly #anywhere: LeafIndex | undefined;
  readonly #positions: Position[];
  readonly #here: LeafIndex | undefined;

  private constructor(anywhere: LeafIndex | undefined, positions: Position[]) {
    this.#anywhere = anywhere;
    this.#positions = positions;
    this.#here = indexOfLeaves(positions);
  }

  static of(rules: Rule[]): RuleCursor {
    const anywhere: Position[] = [];
    const anchored: Position[] = [];
    for (const rule of rules) {
      let first: Position | undefined;
      for (const component of rule.components.toReversed()) first = { rule, component, next: first };
      if (!first) continue;
      if (first.component === GLOBSTAR && first.next && !first.next.next) anywhere.push(first.next);
      else anchored.push(first);
    }
    return new RuleCursor(indexOfLeaves(anywhere), withSkippedGlobstars(anchored));
  }

  /** Whether nothing here or below can match. */
  get isEmpty(): boolean {
    return !this.#anywhere && this.#positions.length === 0;
  }

  /** Whether it has rules, and all of them match at any depth. */
  get isSameBelow(): boolean {
    return this.#anywhere !== undefined && this.#positions.length === 0;
  }

  /** The latest rule that matches this entry of the folder. */
  match(name: string, isFolder: boolean): Rule | undefined {
    const rule = this.#anywhere?.latest(name, isFolder, undefined);
    return this.#here ? this.#here.latest(name, isFolder, rule) : rule;
  }

  /** Whether a rule matches this file by a last component that itself starts with a dot. */
  matchesWithExplicitDot(name: string): boolean {
    return this.#leaves().some(({ wildcard }) => hasExplicitDot(wildcard) && wildcard.matches(name));
  }

  /** The cursor of a subfolder. With `explicitDotOnly`, a rule goes on only by a component that starts with a dot. */
  into(name: string, explicitDotOnly = false): RuleCursor {
    const positions = this.#positions;
    if (positions.length === 0 && !explicitDotOnly) return this;
    const moved = withSkippedGlobstars(positions.flatMap((position) => {
      const { component, next } = position;
      if (component === GLOBSTAR) return explicitDotOnly ? [] : position;
      if (!next) return [];
      const matches = component.some((wildcard) =>
        (!explicitDotOnly || hasExplicitDot(wildcard)) && wildcard.matches(name)
      );
      return matches ? next : [];
    }));
    const same = !explicitDotOnly && moved.length === positions.length &&
      moved.every((position, at) => position === positions[at]);
    return same ? this : new RuleCursor(explicitDotOnly ? undefined : this.#anywhere, moved);
  }

  /** Merges `other`'s rules in, anchored here too. Both must have the same rules for any depth. */
  joined(other: RuleCursor): RuleCursor {
    return new RuleCursor(other.#anywhere, [...new Set([...this.#positions, ...other.#positions])]);
  }

  /** Drops the rules that rule out every entry here, unless a later `!` makes exceptions. `also` goes regardless. */
  withoutCatchAlls(also: Rule | undefined): RuleCursor {
    const rules = [...this.#anywhere?.all ?? [], ...this.#positions].map(({ rule }) => rule);
    const lastException = rules.reduce((last, rule) => rule.negated ? Math.max(last, rule.order) : last, -1);
    const catchAlls = new Set(
      this.#leaves()
        .filter(({ rule, wildcard }) => wildcard.matchesAll && (rule === also || rule.order > lastException))
        .map(({ rule }) => rule),
    );
    const stays = ({ rule }: { rule: Rule }): boolean => !catchAlls.has(rule);
    return new RuleCursor(
      this.#anywhere && new LeafIndex(this.#anywhere.all.filter(stays)),
      this.#positions.filter(stays),
    );
  }

  #leaves(): Leaf[] {
    return [...this.#anywhere?.all ?? [], ...this.#here?.all ?? []];
  }
}
