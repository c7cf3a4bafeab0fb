// A pattern as a Thompson NFA whose steps consume whole characters, so `\w` is one instruction however large.
import { badInput } from "../util/errors.ts";
import { canBeEmpty, childrenOf, type Look, type Node } from "./syntax/ast.ts";
import type { CharSet } from "./syntax/char_set.ts";

const MAX_INSTRUCTIONS = 200_000;

/** Consume a member of `sets[arg]`, then go to `next`. */
export const CONSUME = 0;
/** Go to `next`, or failing that to `arg`. */
export const SPLIT = 1;
/** Go to `next` if `looks[arg]` holds. */
export const LOOK = 2;
/** Note the place in capture slot `arg`, then go to `next`. */
export const SAVE = 3;
export const MATCH = 4;

export interface Program {
  ops: number[];
  args: number[];
  nexts: number[];
  start: number;
  sets: CharSet[];
  looks: Look[];
}

/** Refuses a tree whose program would be too large, without building it. */
export function checkSize(root: Node): void {
  const known = new Map<Node, number>();
  const sizeOf = (node: Node): number => {
    const knownSize = known.get(node);
    if (knownSize !== undefined) return knownSize;
    const inner = childrenOf(node).reduce((sum, child) => sum + sizeOf(child), 0);
    const size = Math.min(1 + inner * copiesOf(node), MAX_INSTRUCTIONS + 1);
    known.set(node, size);
    return size;
  };
  if (sizeOf(root) > MAX_INSTRUCTIONS) {
    throw badInput(
      `the pattern compiles too large (over ${MAX_INSTRUCTIONS} steps): use smaller counts in {…}, or * and +`,
      "pattern",
    );
  }
}

/** How often the program holds the node's children. */
function copiesOf(node: Node): number {
  if (node.kind !== "repeat") return 1;
  return Math.max(1, node.max === Infinity ? node.min : node.max);
}

/** Short sets are told apart by their members, and long ones, which the parser shares, by identity. */
function keyOfSet(set: CharSet): CharSet | string | number {
  if (set.length > 16) return set;
  return set.length === 2 && set[0] === set[1] ? set[0] : set.join();
}

/** With `reversed`, the program matches from a match's end back to its start. */
export function buildProgram(root: Node, reversed: boolean): Program {
  const program: Program = { ops: [], args: [], nexts: [], start: 0, sets: [], looks: [] };
  const setPlaces = new Map<CharSet | string | number, number>();

  function emit(op: number, arg: number, next: number): number {
    program.args.push(arg);
    program.nexts.push(next);
    return program.ops.push(op) - 1;
  }

  function placeOf(set: CharSet): number {
    const key = keyOfSet(set);
    const known = setPlaces.get(key);
    if (known !== undefined) return known;
    const place = program.sets.length;
    program.sets.push(set);
    setPlaces.set(key, place);
    return place;
  }

  function choose(split: number, body: number, exit: number, greedy: boolean): number {
    program.nexts[split] = greedy ? body : exit;
    program.args[split] = greedy ? exit : body;
    return split;
  }

  function repeat({ node, min, max, greedy }: Node & { kind: "repeat" }, exit: number): number {
    let entry = exit;
    let required = min;
    if (max === Infinity) {
      const loop = emit(SPLIT, 0, 0);
      entry = build(node, loop);
      choose(loop, entry, exit, greedy);
      if (min > 0) required--;
      // A body that can be empty is built as `(x+)?`; as a bare loop it would prefer the wrong match.
      else entry = canBeEmpty(node) ? choose(emit(SPLIT, 0, 0), entry, exit, greedy) : loop;
    } else {
      for (let count = min; count < max; count++) entry = choose(emit(SPLIT, 0, 0), build(node, entry), exit, greedy);
    }
    for (; required > 0; required--) entry = build(node, entry);
    return entry;
  }

  function build(node: Node, next: number): number {
    switch (node.kind) {
      case "set":
        return emit(CONSUME, placeOf(node.set), next);
      case "look":
        if (!program.looks.includes(node.look)) program.looks.push(node.look);
        return emit(LOOK, program.looks.indexOf(node.look), next);
      case "repeat":
        return repeat(node, next);
      case "capture":
        return emit(SAVE, node.index * 2, build(node.node, emit(SAVE, node.index * 2 + 1, next)));
      case "concat":
        return (reversed ? node.nodes : node.nodes.toReversed()).reduce((after, item) => build(item, after), next);
      case "alternate":
        if (node.nodes.length === 0) return emit(CONSUME, placeOf([]), next);
        return node.nodes.map((branch) => build(branch, next)).reduceRight((rest, first) => emit(SPLIT, rest, first));
    }
  }

  program.start = build(root, emit(MATCH, 0, 0));
  return program;
}
