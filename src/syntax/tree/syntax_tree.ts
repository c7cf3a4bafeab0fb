// A syntax tree in flat arrays, outside the parser's memory. A node is its index in preorder, and the root is 0.
import type { Span } from "../facts.ts";
import type { Grammar } from "./grammar.ts";
import type { Mask } from "./masks.ts";

export type Node = number;

export const NO_NODE: Node = -1;
/** The type of what did not parse, and of a token that the parser had to assume. */
export const ERROR_TYPE = 0xffff;

export class SyntaxTree {
  readonly grammar: Grammar;
  /** The file's, with nothing masked. */
  readonly text: string;
  readonly types: number[] = [];
  readonly fields: number[] = [];
  readonly froms: number[] = [];
  readonly tos: number[] = [];
  readonly parents: Node[] = [];
  readonly previousSiblings: Node[] = [];
  /** The first node after each one's descendants. */
  readonly afters: Node[] = [];
  /** Comments are no nodes, so that no query has to reckon with them. */
  readonly comments: Span[] = [];
  readonly errors: Span[] = [];
  /** What the grammar was not shown, in order. */
  masks: Mask[] = [];
  /** The last node at each depth. */
  readonly #path: Node[] = [];

  constructor(grammar: Grammar, text: string) {
    this.grammar = grammar;
    this.text = text;
  }

  get size(): number {
    return this.types.length;
  }

  /** Adds the next node in preorder. */
  add(type: number, field: number, from: number, to: number, depth: number): void {
    const path = this.#path;
    this.previousSiblings.push(path[depth] ?? NO_NODE);
    this.closeTo(depth);
    this.parents.push(depth > 0 ? path[depth - 1] : NO_NODE);
    path.push(this.size);
    this.types.push(type);
    this.fields.push(field);
    this.froms.push(from);
    this.tos.push(to);
    this.afters.push(0);
  }

  /** Ends the nodes at this depth and below. */
  closeTo(depth: number): void {
    while (this.#path.length > depth) this.afters[this.#path.pop() ?? 0] = this.size;
  }

  /** The depth of a node that would hold just this span, if it were added now. It is at least `floor`. */
  depthFor({ to }: Span, floor: number): number {
    let depth = this.#path.length;
    while (depth > floor && this.tos[this.#path[depth - 1]] < to) depth--;
    return depth;
  }

  /** Where the innermost node of the first error starts. */
  firstError(): number | undefined {
    if (this.errors.length === 0) return undefined;
    let error = this.types.indexOf(ERROR_TYPE);
    for (let inner = error; error >= 0 && inner < this.afters[error]; inner++) {
      if (this.types[inner] === ERROR_TYPE) error = inner;
    }
    return this.froms[error] ?? this.errors[0].from;
  }

  typeOf(node: Node): string {
    return this.grammar.typeNames[this.types[node]] ?? "ERROR";
  }

  textOf(node: Node): string {
    return this.text.slice(this.froms[node], this.tos[node]);
  }

  spanOf(node: Node): Span {
    return { from: this.froms[node], to: this.tos[node] };
  }

  /** Keywords and punctuation are not. */
  isNamed(node: Node): boolean {
    return this.grammar.isAnonymous[this.types[node]] !== true;
  }

  isLeaf(node: Node): boolean {
    return this.afters[node] === node + 1;
  }

  childrenOf(node: Node): Node[] {
    const children: Node[] = [];
    for (let child = node + 1; child < this.afters[node]; child = this.afters[child]) children.push(child);
    return children;
  }

  namedChildrenOf(node: Node): Node[] {
    return this.childrenOf(node).filter((child) => this.isNamed(child));
  }

  /** Returns `NO_NODE` if it has no child in that field. */
  childIn(node: Node, field: string): Node {
    const id = this.grammar.fieldIds.get(field);
    for (let child = node + 1; child < this.afters[node]; child = this.afters[child]) {
      if (this.fields[child] === id) return child;
    }
    return NO_NODE;
  }
}
