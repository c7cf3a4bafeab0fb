// The rules in the text of a rules file, as people type it: with comments, last commas and numbers in quotes.
//
// A rule or a range that cannot be read is passed over, and the others hold: one slip must not show every secret. A
// fault is told by its place and never by its text, since the file may be a link to one that must not be read.
import { findNodeAtLocation, type JSONPath, type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import * as v from "valibot";
import type { Content } from "../util/encoding.ts";
import { countChars, counted } from "../util/strings.ts";
import { sameAs, suggestionFor } from "../util/suggestions.ts";
import { isRecord, placeOf } from "../util/validate.ts";
import { type HideRule, LINES, RULE_PATH, SPAN } from "./rules.ts";

const MAX_NESTING = 250;
const SYNTAX = { allowTrailingComma: true };
const FIELDS = ["version", "hide", "$schema"];
const OTHER_FIELDS = [sameAs("hide", "rules hidden redact")];
const RULE_FIELDS = ["path", "lines", "spans"];
const OTHER_RULE_FIELDS = [sameAs("lines", "ranges rows")];
const RANGE_FIELDS = ["start", "end", "start_line", "start_column", "end_line", "end_column"];
const KNOWN_FIELDS = new Set([...FIELDS, ...RULE_FIELDS, ...RANGE_FIELDS]);

const SYNTAX_FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "this is not JSON: names and paths need straight double quotes, and comments start with //",
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma or a closing bracket is missing",
  CloseBraceExpected: "a } is missing",
  CloseBracketExpected: "a ] is missing",
  EndOfFileExpected: "more follows the end of the JSON",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a string is never closed",
  InvalidEscapeCharacter: "a string holds a lone \\: write / or \\\\",
  InvalidUnicode: "a string holds a lone \\: write / or \\\\",
};

export interface FileRules {
  rules: HideRule[];
  /** Where the first fault is and what it is, if there is any. */
  fault?: string;
}

export function rulesIn(content: Content): FileRules {
  const { text } = content;
  const broken = syntaxFaultIn(text);
  if (broken) return { rules: [], fault: broken };
  const reader = new RulesReader(content);
  const rules = reader.file();
  if (!reader.first) return { rules };
  const more = reader.faults > 1 ? `, and ${counted(reader.faults - 1, "more fault")}` : "";
  return { rules, fault: `${placeIn(text, reader.first.offset)}, ${reader.first.words}${more}` };
}

/** The parser would guess its way past a fault, and a wrong guess could move a rule to another file. */
function syntaxFaultIn(text: string): string | undefined {
  let fault: string | undefined;
  let depth = 0;
  const stop = (offset: number, words: string): never => {
    fault = `${placeIn(text, offset)}, ${words}`;
    throw new SyntaxError(fault);
  };
  const enter = (offset: number): void => {
    if (++depth > MAX_NESTING) stop(offset, `it nests deeper than ${MAX_NESTING} levels, the limit`);
  };
  try {
    visit(text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: () => depth--,
      onArrayEnd: () => depth--,
      onError: (code, offset) => stop(offset, SYNTAX_FAULTS[printParseErrorCode(code)] ?? "this is not JSON"),
    }, SYNTAX);
  } catch (error) {
    if (fault === undefined) throw error;
  }
  return fault;
}

/** Of the value at `keys`, or of what should hold it. */
function offsetOf(top: Node | undefined, keys: JSONPath): number {
  for (let depth = keys.length; top && depth >= 0; depth--) {
    const node = findNodeAtLocation(top, keys.slice(0, depth));
    if (node) return node.parent?.type === "property" ? node.parent.offset : node.offset;
  }
  return 0;
}

function placeIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `at line ${lines.length}, column ${countChars(lines[lines.length - 1]) + 1}`;
}

function unquoted(value: unknown): unknown {
  return typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
}

function withNumbers(range: unknown): unknown {
  if (!isRecord(range)) return range;
  return Object.fromEntries(Object.entries(range).map(([name, value]) => [name, unquoted(value)]));
}

/** In `"src\test.ts"` JSON reads a tab where a path of Windows was meant, and the rule would hide nothing. */
function asTyped(path: string): string {
  return path.replace(/[\b\f\n\r\t]/g, (char) => JSON.stringify(char).slice(1, -1));
}

class RulesReader {
  first: { offset: number; words: string } | undefined;
  faults = 0;
  readonly #tree: Node | undefined;
  readonly #isLossy: boolean;

  constructor({ text, isLossy = false }: Content) {
    this.#tree = parseTree(text, [], SYNTAX);
    this.#isLossy = isLossy;
  }

  file(): HideRule[] {
    const top = this.#tree && this.#valueOf(this.#tree);
    if (!isRecord(top)) return this.#note([], 'it must be an object such as {"hide": […]}');
    // The rules of another version may mean something else.
    const version = unquoted(top.version ?? "");
    if (version !== "" && version !== 1) return this.#note(["version"], "version must be 1");
    for (const [name, value] of Object.entries(top)) {
      if (value === null || FIELDS.includes(name)) continue;
      const suggestion = suggestionFor(name, FIELDS, OTHER_FIELDS) ?? "the fields are version and hide";
      this.#note([name], `there is no such field (${suggestion})`);
    }
    return this.#items(top.hide === "" ? [] : top.hide ?? [], ["hide"], (rule, keys) => this.#rule(rule, keys));
  }

  /** Of a field that is given twice JSON keeps the last, which would drop rules. Two lists are joined instead. */
  #valueOf({ type, value, children = [] }: Node): unknown {
    if (type === "array") return children.map((child) => this.#valueOf(child));
    if (type !== "object") return value;
    const fields = new Map<string, unknown>();
    for (const { offset, children: [{ value: name }, child] = [] } of children) {
      // Remarks are often written as several fields named "//".
      if (fields.has(name) && KNOWN_FIELDS.has(name)) this.#noteAt(() => offset, `${name} is given twice`);
      const [old, own] = [fields.get(name), this.#valueOf(child)];
      fields.set(name, Array.isArray(old) ? old.concat(own ?? []) : own);
    }
    return Object.fromEntries(fields);
  }

  #rule(rule: unknown, keys: JSONPath): HideRule[] {
    if (!isRecord(rule)) return this.#note(keys, `${placeOf(keys)} must be an object with a path`);
    for (const [name, value] of Object.entries(rule)) {
      if (value === null || RULE_FIELDS.includes(name)) continue;
      // One that is near none of ours is a remark, such as "reason".
      const suggestion = suggestionFor(name, RULE_FIELDS, OTHER_RULE_FIELDS);
      if (suggestion) this.#note([...keys, name], `a rule has no such field (${suggestion})`);
    }
    const [path] = this.#checked(RULE_PATH, rule.path, [...keys, "path"]);
    if (path === undefined) return [];
    if (path.includes("\uFFFD") && this.#isLossy) {
      return this.#note([...keys, "path"], "a path is in another encoding: save the file as UTF-8");
    }
    const ranges = <Range>(field: string, schema: v.GenericSchema<Range>): Range[] | undefined => {
      if (rule[field] === null || rule[field] === undefined) return undefined;
      return this.#items(rule[field], [...keys, field], (range, at) => this.#checked(schema, withNumbers(range), at));
    };
    const [lines, spans] = [ranges("lines", LINES), ranges("spans", SPAN)];
    if ((lines || spans) && !lines?.length && !spans?.length) return [];
    return [...new Set([path, asTyped(path)])].map((path) => ({ path, lines, spans }));
  }

  #items<Item>(list: unknown, keys: JSONPath, read: (item: unknown, keys: JSONPath) => Item[]): Item[] {
    if (!Array.isArray(list)) return this.#note(keys, `${placeOf(keys)} must be an array`);
    return list.flatMap((item, at) => read(item, [...keys, at]));
  }

  #checked<Value>(schema: v.GenericSchema<Value>, value: unknown, keys: JSONPath): Value[] {
    const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
    if (success) return [output];
    const [{ path = [], input, message }] = issues;
    const inner = [...keys, ...path.map(({ key }) => String(key))];
    return this.#note(inner, `${placeOf(inner)} ${input === undefined ? "is missing" : `must be ${message}`}`);
  }

  /** What is at fault counts as nothing. */
  #note(keys: JSONPath, words: string): never[] {
    return this.#noteAt(() => offsetOf(this.#tree, keys), words);
  }

  #noteAt(offset: () => number, words: string): never[] {
    this.first ??= { offset: offset(), words };
    this.faults++;
    return [];
  }
}
