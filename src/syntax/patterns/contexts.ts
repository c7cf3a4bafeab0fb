// How a syntax pattern is made into code that a grammar can parse. A pattern is a fragment, which at the top level of
// a file may be an error or mean something else: Go reads `fmt.Println(a)` there as a conversion.
import { type Metavariable, metavariablesIn } from "./metavariables.ts";

/** The code around a pattern, whose place is marked `…`; and what the pattern must look like to be tried there. */
export type Context = string | [code: string, when: RegExp];

/** Groups of contexts. A pattern has each reading that it has in the first group in which it has any. */
type Contexts = Context[][];

/** Alone, it would be read as a method of that name. */
const HANDLER = /^(?:catch|finally)\b/;

const JAVASCRIPT: Contexts = [
  ["…", "({…\n})", ["(…\n)", /^\{/], ["try {} …", HANDLER]],
  ["(…\n)", "class C {…\n}"],
  ["… {}", "switch (a) {…\n}", "if (a) {} …", "…\nclass C {}", "<a …/>"],
];
const TYPESCRIPT: Contexts = [
  [...JAVASCRIPT[0], ["type T = …", /^[\w$.]+<[^]*>$/], ["interface I {…\n}", /^[\w$]+\??:/]],
  ...JAVASCRIPT.slice(1),
  ["type T = …", "interface I {…\n}"],
];
const C: Contexts = [
  ["void f() {\n…\n;}", ["… {}", /^[\w$][\w$ *]*[ *][\w$]+\([^]*\)$/]],
  ["…\n", "…\n;"],
  ["void f() { switch (a) {\n…\n} }", "struct s a = {…\n};", "void f(…\n);"],
];

const BY_GRAMMAR: Record<string, Contexts> = {
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  python: [
    ["…", ["f(…\n)", /^[\w$]+=[^=\s]/], ["{…\n}", /^["'][^\n]*?["']\s*:/]],
    ["…: pass", "try: pass\n…", "if a: pass\n…", "…\ndef f(): pass", "{…\n}", "f(…\n)"],
  ],
  go: [
    ["func f() {\n…\n}", "…\n", ["var a = T{…,\n}", /^[\w$"]+:[^=]/]],
    [
      "func f() {\n… {}\n}",
      "func f() { switch {\n…\n} }",
      "type T struct {\n…\n}",
      "type T interface {\n…\n}",
      "var a …\n",
    ],
  ],
  java: [
    [["class C { void f() { try {} …\n} }", HANDLER]],
    ["class C { void f() {\n…\n;} }", "class C {\n…\n;}"],
    ["class C { Object a = …\n; }", "…\n;", "class C {\n…\nvoid f() {} }", "class C { …\na; }"],
    ["class C {\n… {}\n}", "class C { void f() { switch (a) {\n…\n} } }"],
  ],
  rust: [
    ["fn f() {\n…\n;}", ["type T = …\n;", /^[\w$:]+<[^]*>$/]],
    [
      "fn f() {\n… {}\n}",
      "…\nfn f() {}",
      "fn f() { match a {\n…\n} }",
      "type T = …\n;",
      "fn f() { S {…\n} }",
      "struct S {…\n}",
    ],
  ],
  c: C,
  cpp: [[["void f() { try {} …\n}", HANDLER]], [...C[0], ["class C {\n…\n;};", /[\w$>*&] +[\w$*&~]/]], ...C.slice(1)],
  "c-sharp": [
    [["class C { void F() { try {} …\n} }", HANDLER]],
    ["class C { void F() {\n…\n;} }", "class C {\n…\n}"],
    ["class C { object a = …\n; }", "…\n", "…\n;", "class C {\n…\n;}", "class C {\n…\nvoid F() {} }"],
    ["class C {\n… {}\n}"],
  ],
  php: [["<?php …\n;"], ["<?php class C {\n…\n}", "<?php class C {\n…\n;}", "<?php […\n];", "<?php try {} …\n"]],
  ruby: [["…\n"], ["f(…\n)", "begin\n…\nend"]],
  lua: [["…\n"], ["a = …\n"]],
  zig: [["fn f() void {\n…\n}", "fn f() void {\n…\n;}", "…\n"], ["const a = …\n;"]],
};

export function contextsOf(grammar: string): Contexts {
  return BY_GRAMMAR[grammar] ?? [["…\n"]];
}

const BEFORE_PHP_NAME = /(?:->|::|\b(?:function|class|interface|trait|enum|const|namespace|extends|implements))\s*$/;

/** How the stand-ins are written. */
export interface Spelling {
  /** Those that may be statements end in a semicolon. */
  endsStatements: boolean;
  /** The operand of C's `sizeof` is a type, which makes another tree than an expression does. */
  sizesTypes: boolean;
}

/** Each list gives one reading at most, by its first spelling that parses. */
export function spellingsOf(pattern: string): Spelling[][] {
  const hasStatements = metavariablesIn(pattern).some((each) => mayBeStatement(each, pattern));
  return (/\bsizeof\s*\(\s*\$/.test(pattern) ? [false, true] : [false]).map((sizesTypes) =>
    (hasStatements ? [true, false] : [false]).map((endsStatements) => ({ endsStatements, sizesTypes }))
  );
}

/** Code that the grammar accepts in the place of a metavariable. */
export function standInFor(each: Metavariable, pattern: string, grammar: string, spelling: Spelling): string {
  if (spelling.sizesTypes && /\bsizeof\s*\(\s*$/.test(pattern.slice(0, each.from))) return "int";
  return nameFor(each, pattern, grammar) + (spelling.endsStatements && mayBeStatement(each, pattern) ? ";" : "");
}

function nameFor({ from, to }: Metavariable, pattern: string, grammar: string): string {
  const before = pattern.slice(0, from);
  if (grammar === "php") return BEFORE_PHP_NAME.test(before) || pattern[to] === "(" ? "meta_" : "$meta_";
  return grammar === "ruby" && /\b(?:class|module)\s+$/.test(before) ? "Meta_" : "meta_";
}

/** Whether a metavariable may stand for whole statements, so that its stand-in may need a semicolon. */
function mayBeStatement({ from, to, takes }: Metavariable, pattern: string): boolean {
  const endsStatement = takes === "many" ? /^\s*[\w$}@]/ : /^\s*(?:\}|\$\$\$)/;
  return /[{;}:]\s*$/.test(pattern.slice(0, from)) && endsStatement.test(pattern.slice(to));
}
