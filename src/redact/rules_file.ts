// Reads a rules file as people type it: with comments, trailing commas and numbers in quotes.
import { findNodeAtLocation, type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { disk, statOf } from "../fs/disk.ts";
import { type Content, contentOf } from "../util/encoding.ts";
import { causeOf, type DowseError, isMissing } from "../util/errors.ts";
import { countChars, excerpt } from "../util/strings.ts";
import { sameAs, suggestionFor } from "../util/suggestions.ts";
import { isRecord, placeOf } from "../util/validate.ts";
import { type CheckedRule, checkRules, type Keys, Mistake, unquoted } from "./rule_list.ts";
import { brokenRules } from "./rules.ts";

const MAX_BYTES = 16 << 20;
const MAX_NESTING = 250;
const SYNTAX = { allowTrailingComma: true };
const FIELDS = ["version", "hide"];
const OTHER_FIELDS = [sameAs("hide", "rules hidden redact")];
const REMARKS = ["$schema", "$comment", "//"];
/** Remarks may be given twice, but not these. */
const KNOWN_FIELD = /^(version|hide|path|pattern|lines|spans|(start|end)(_line|_column)?)$/;

const SYNTAX_MISTAKES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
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

export class RulesFile {
  readonly #shown: string;
  readonly #content: Content;
  readonly #tree: Node | undefined;

  /** Throws `EDENIED` if the file cannot be read, or is not JSON. */
  constructor(path: string, shown: string, bytes?: Uint8Array) {
    this.#shown = excerpt(shown, 300);
    this.#content = bytes ? contentOf(bytes) : this.#read(path);
    this.#checkSyntax();
    this.#tree = parseTree(this.#content.text, [], SYNTAX);
  }

  /** Throws a `Mistake`, which `errorOf` gives its line and column. */
  rules(): CheckedRule[] {
    const top = this.#tree && this.#valueOf(this.#tree);
    if (!isRecord(top)) throw new Mistake([], 'it must be an object such as {"hide": […]}');
    // The rules of another version may mean something else.
    if (unquoted(top.version || 1) !== 1) throw new Mistake(["version"], "version must be 1");
    for (const [name, value] of Object.entries(top)) {
      if (value === null || FIELDS.includes(name) || REMARKS.includes(name)) continue;
      const suggestion = suggestionFor(name, FIELDS, OTHER_FIELDS) ?? "the fields are version and hide";
      throw new Mistake([name], `there is no such field (${suggestion})`);
    }
    const rules = checkRules(top.hide === "" ? [] : top.hide);
    const garbled = this.#content.isLossy &&
      rules.find(({ path, pattern }) => `${path}${pattern?.patterns}`.includes("\uFFFD"));
    if (!garbled) return rules;
    throw new Mistake(garbled.keys, `${placeOf(garbled.keys)} is in another encoding: save the file as UTF-8`);
  }

  errorOf({ keys, message }: Mistake): DowseError {
    return this.#errorAt(this.#offsetOf(keys), message);
  }

  #read(path: string): Content {
    let cause = "it is not a file of 16 MiB or less";
    try {
      const real = disk.realPath(path);
      const stat = statOf(real);
      if (stat?.kind === "file" && stat.size <= MAX_BYTES) return contentOf(disk.readFile(real));
    } catch (error) {
      cause = isMissing(error) ? "it is a link that leads nowhere" : `it cannot be read (${causeOf(error)})`;
    }
    throw brokenRules(this.#shown, cause);
  }

  /** The parser would guess its way past a mistake, and a wrong guess could move a rule to another file. */
  #checkSyntax(): void {
    let depth = 0;
    const enter = (offset: number): void => {
      if (++depth > MAX_NESTING) throw this.#errorAt(offset, `it nests deeper than ${MAX_NESTING} levels, the limit`);
    };
    visit(this.#content.text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: () => depth--,
      onArrayEnd: () => depth--,
      onError: (code, offset) => {
        throw this.#errorAt(offset, SYNTAX_MISTAKES[printParseErrorCode(code)] ?? "this is not JSON");
      },
    }, SYNTAX);
  }

  /** Of a field that is given twice JSON keeps the last, which would drop rules. */
  #valueOf({ type, value, children = [] }: Node): unknown {
    if (type === "array") return children.map((child) => this.#valueOf(child));
    if (type !== "object") return value;
    const fields = new Map<string, unknown>();
    for (const { offset, children: [{ value: name }, child] = [] } of children) {
      if (fields.has(name) && KNOWN_FIELD.test(name)) throw this.#errorAt(offset, `${name} is given twice`);
      fields.set(name, this.#valueOf(child));
    }
    return Object.fromEntries(fields);
  }

  /** The offset of the value at `keys`, or of what should hold it. */
  #offsetOf(keys: Keys): number {
    for (let depth = keys.length; this.#tree && depth >= 0; depth--) {
      const node = findNodeAtLocation(this.#tree, keys.slice(0, depth));
      if (node) return node.parent?.type === "property" ? node.parent.offset : node.offset;
    }
    return 0;
  }

  #errorAt(offset: number, words: string): DowseError {
    const lines = this.#content.text.slice(0, offset).split(/\r\n?|\n/);
    const column = countChars(lines[lines.length - 1]) + 1;
    return brokenRules(this.#shown, `at line ${lines.length}, column ${column}, ${words}`);
  }
}
