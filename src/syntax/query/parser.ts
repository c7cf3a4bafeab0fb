// Reads tree-sitter's query language, as far as dowse's queries use it: nodes, fields, wildcards, alternatives,
// anchors, `?`, captures and predicates.
import type { Grammar } from "../tree/grammar.ts";

const TOKEN = /;.*|"(?:[^"\\]|\\.)*"|[@#]?\w[\w.?!-]*:?|\S/g;

/** One node of a pattern. */
export interface Step {
  /** The node types that fit. Without them any does, or any named one. */
  types?: number[];
  isNamed: boolean;
  /** 0 for any. */
  field: number;
  absentFields: number[];
  children: Step[];
  /** Where it is a choice, these stand in for all of the above but the field. */
  alternatives?: Step[];
  captures: string[];
  isOptional: boolean;
  /** No named node lies between it and the child before it, or its parent's start. */
  isAnchored: boolean;
  /** No named node follows its last child. */
  endsAnchored: boolean;
}

export interface ParsedPattern {
  root: Step;
  /** In the order in which they are written. */
  captures: string[];
  /** Each is a name such as `#eq?`, and its arguments. A capture keeps its `@`. */
  predicates: string[][];
}

/** Throws for a mistake, or a node type or field that the grammar lacks. */
export function parseQuery(source: string, grammar: Grammar): ParsedPattern[] {
  return new QueryParser(source, grammar).patterns();
}

class QueryParser {
  readonly #tokens: string[];
  readonly #grammar: Grammar;
  #at = 0;
  #captures: string[] = [];
  #predicates: string[][] = [];

  constructor(source: string, grammar: Grammar) {
    this.#tokens = (source.match(TOKEN) ?? []).filter((token) => token[0] !== ";");
    this.#grammar = grammar;
  }

  patterns(): ParsedPattern[] {
    const patterns: ParsedPattern[] = [];
    while (this.#at < this.#tokens.length) {
      [this.#captures, this.#predicates] = [[], []];
      patterns.push({ root: this.#step(), captures: this.#captures, predicates: this.#predicates });
    }
    return patterns;
  }

  #step(): Step {
    const isAnchored = this.#takes(".");
    const field = this.#peek().endsWith(":") ? this.#fieldOf(this.#next().slice(0, -1)) : 0;
    const step = { ...this.#bareStep(), field, isAnchored, isOptional: this.#takes("?") };
    while (this.#tokens[this.#at]?.[0] === "@") {
      const name = this.#next().slice(1);
      step.captures.push(name);
      this.#captures.push(name);
    }
    return step;
  }

  #bareStep(): Step {
    const step: Step = {
      ...{ isNamed: false, field: 0, absentFields: [], children: [], captures: [] },
      ...{ isOptional: false, isAnchored: false, endsAnchored: false },
    };
    const token = this.#next();
    if (token === "_") return step;
    if (token[0] === '"') return { ...step, types: this.#typesOf(unquoted(token), false) };
    if (token === "[") {
      const alternatives: Step[] = [];
      while (!this.#takes("]")) alternatives.push(this.#step());
      return { ...step, alternatives };
    }
    if (token !== "(") throw this.#error(`${token} is not expected`);
    if (!/^\w/.test(this.#peek())) return this.#group();
    const type = this.#next();
    Object.assign(step, { isNamed: true, types: type === "_" ? undefined : this.#typesOf(type, true) });
    while (!this.#takes(")")) {
      if (this.#takes("!")) step.absentFields.push(this.#fieldOf(this.#next()));
      else if (this.#peek() === "." && this.#tokens[this.#at + 1] === ")") step.endsAnchored = this.#takes(".");
      else if (!this.#takesPredicate()) step.children.push(this.#step());
    }
    return step;
  }

  /** One step with its predicates. */
  #group(): Step {
    const step = this.#step();
    while (!this.#takes(")")) if (!this.#takesPredicate()) throw this.#error("a group may hold only one node");
    return step;
  }

  #takesPredicate(): boolean {
    if (this.#peek() !== "(" || this.#tokens[this.#at + 1]?.[0] !== "#") return false;
    const words: string[] = [];
    for (this.#at++; !this.#takes(")");) words.push(this.#peek()[0] === '"' ? unquoted(this.#next()) : this.#next());
    this.#predicates.push(words);
    return true;
  }

  #typesOf(name: string, isNamed: boolean): number[] {
    const ids = this.#grammar.idsOf(name, { isNamed });
    if (ids.length === 0) throw this.#error(`the grammar has no node ${name}`);
    return ids;
  }

  #fieldOf(name: string): number {
    const id = this.#grammar.fieldIds.get(name);
    if (id === undefined) throw this.#error(`the grammar has no field ${name}`);
    return id;
  }

  #peek(): string {
    if (this.#at >= this.#tokens.length) throw this.#error("it ends too soon");
    return this.#tokens[this.#at];
  }

  #next(): string {
    const token = this.#peek();
    this.#at++;
    return token;
  }

  #takes(token: string): boolean {
    return this.#tokens[this.#at] === token && ++this.#at > 0;
  }

  #error(words: string): Error {
    return new Error(
      `a query is wrong after ${this.#tokens.slice(Math.max(0, this.#at - 8), this.#at).join(" ")}: ${words}`,
    );
  }
}

function unquoted(token: string): string {
  return token.slice(1, -1).replace(/\\(.)/g, (_, char) => char === "n" ? "\n" : char);
}
