// A list of path rules as seen from one folder. Going into a subfolder gives another cursor, so a name is only ever
// matched against the last step of the rules that can end there, and never as part of a whole path.
import { GLOBSTAR, type Step, type Wildcard } from "./wildcard.ts";

export interface Rule {
  steps: Step[];
  /** A later rule wins. For an ignore file it is the line. */
  order: number;
  negated: boolean;
  foldersOnly: boolean;
}

/** A rule of which the steps before this one have been matched by the folders above. */
interface Position {
  rule: Rule;
  step: Step;
  next: Position | undefined;
}

interface Ending {
  rule: Rule;
  wildcard: Wildcard;
}

/** Sorts last steps by what a name must be, end with or start with, so that most names meet none. */
class Endings {
  readonly all: Ending[];
  readonly #byName = new Map<string, Ending[]>();
  readonly #byLastUnit: Ending[][] = [];
  readonly #byFirstUnit: Ending[][] = [];
  readonly #others: Ending[] = [];

  constructor(endings: Ending[]) {
    this.all = endings;
    for (const ending of endings.toSorted((a, b) => b.rule.order - a.rule.order)) this.#bucketOf(ending).push(ending);
  }

  #bucketOf({ wildcard: { isLiteral, prefix, suffix } }: Ending): Ending[] {
    if (isLiteral) return this.#byName.get(prefix) ?? this.#byName.set(prefix, []).get(prefix)!;
    if (suffix) return this.#byLastUnit[suffix.charCodeAt(suffix.length - 1) & 127] ??= [];
    return prefix ? this.#byFirstUnit[prefix.charCodeAt(0) & 127] ??= [] : this.#others;
  }

  /** The latest rule that matches, if it is later than `best`. */
  latest(name: string, isFolder: boolean, best: Rule | undefined): Rule | undefined {
    if (this.#byName.size > 0) best = latestOf(this.#byName.get(name), name, isFolder, best);
    best = latestOf(this.#byLastUnit[name.charCodeAt(name.length - 1) & 127], name, isFolder, best);
    best = latestOf(this.#byFirstUnit[name.charCodeAt(0) & 127], name, isFolder, best);
    return latestOf(this.#others, name, isFolder, best);
  }
}

function latestOf(endings: Ending[] | undefined, name: string, isFolder: boolean, best?: Rule): Rule | undefined {
  if (!endings) return best;
  for (let at = 0; at < endings.length; at++) {
    const { rule, wildcard } = endings[at];
    if (best && best.order >= rule.order) break;
    if ((isFolder || !rule.foldersOnly) && wildcard.matches(name)) return rule;
  }
  return best;
}

function endingsOf(positions: Position[]): Endings | undefined {
  const endings = positions.flatMap(({ rule, step, next }) =>
    next || step === GLOBSTAR ? [] : step.map((wildcard) => ({ rule, wildcard }))
  );
  return endings.length > 0 ? new Endings(endings) : undefined;
}

function withSkippedGlobstars(positions: Position[]): Position[] {
  return [
    ...new Set(positions.flatMap((position) => position.step === GLOBSTAR ? [position, position.next!] : position)),
  ];
}

function spellsDot(wildcard: Wildcard): boolean {
  return wildcard.prefix.startsWith(".");
}

export class RuleCursor {
  /** The rules that match a name at any depth. They are the same in every folder, so they are sorted once. */
  readonly #anywhere: Endings | undefined;
  readonly #positions: Position[];
  readonly #here: Endings | undefined;

  private constructor(anywhere: Endings | undefined, positions: Position[]) {
    this.#anywhere = anywhere;
    this.#positions = positions;
    this.#here = endingsOf(positions);
  }

  static of(rules: Rule[]): RuleCursor {
    const anywhere: Position[] = [];
    const anchored: Position[] = [];
    for (const rule of rules) {
      const first = rule.steps.reduceRight<Position | undefined>((next, step) => ({ rule, step, next }), undefined)!;
      if (first.step === GLOBSTAR && !first.next!.next) anywhere.push(first.next!);
      else anchored.push(first);
    }
    return new RuleCursor(endingsOf(anywhere), withSkippedGlobstars(anchored));
  }

  /** Whether nothing here or below can match. */
  get isSpent(): boolean {
    return !this.#anywhere && this.#positions.length === 0;
  }

  /** The latest rule that matches this entry of the folder. */
  match(name: string, isFolder: boolean): Rule | undefined {
    const rule = this.#anywhere?.latest(name, isFolder, undefined);
    return this.#here ? this.#here.latest(name, isFolder, rule) : rule;
  }

  /** Whether a rule matches this file by a last step that spells its leading dot. */
  spellsDotFile(name: string): boolean {
    return this.#endings().some(({ wildcard }) => spellsDot(wildcard) && wildcard.matches(name));
  }

  /** The cursor of a subfolder. With `byDot`, only the rules that spell its leading dot go on. */
  into(name: string, byDot = false): RuleCursor {
    const positions = this.#positions;
    if (positions.length === 0 && !byDot) return this;
    const moved = withSkippedGlobstars(positions.flatMap((position) => {
      const { step, next } = position;
      if (step === GLOBSTAR) return byDot ? [] : position;
      return next && step.some((wildcard) => (!byDot || spellsDot(wildcard)) && wildcard.matches(name)) ? next : [];
    }));
    const same = !byDot && moved.length === positions.length &&
      moved.every((position, at) => position === positions[at]);
    return same ? this : new RuleCursor(byDot ? undefined : this.#anywhere, moved);
  }

  /** This cursor with the rules of `other`, which has the same rules for any depth, counting from here too. */
  joined(other: RuleCursor): RuleCursor {
    return new RuleCursor(other.#anywhere, [...new Set([...this.#positions, ...other.#positions])]);
  }

  /** Drops the rules that rule out every entry here, unless a later `!` makes exceptions. `also` goes regardless. */
  withoutBlankets(also: Rule | undefined): RuleCursor {
    const rules = [...this.#anywhere?.all ?? [], ...this.#positions].map(({ rule }) => rule);
    const lastException = rules.reduce((last, rule) => rule.negated ? Math.max(last, rule.order) : last, -1);
    const blankets = new Set(
      this.#endings()
        .filter(({ rule, wildcard }) => wildcard.matchesAll && (rule === also || rule.order > lastException))
        .map(({ rule }) => rule),
    );
    const stays = ({ rule }: { rule: Rule }): boolean => !blankets.has(rule);
    return new RuleCursor(
      this.#anywhere && new Endings(this.#anywhere.all.filter(stays)),
      this.#positions.filter(stays),
    );
  }

  #endings(): Ending[] {
    return [...this.#anywhere?.all ?? [], ...this.#here?.all ?? []];
  }
}
