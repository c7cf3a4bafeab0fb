// The macros that mislead the grammars of C and C++, and those that define the function that they name.
import type { Steps } from "../../../util/steps.ts";
import { applyMasks, type Mask, masksOf } from "../../tree/masks.ts";
import { COMMENT, DIRECTIVE, STRING } from "./tokens.ts";

/** With two levels of brackets inside. */
const ARGUMENTS = String.raw`\((?:[^()"]|"(?:[^"\\]|\\.){0,300}"|\((?:[^()]|\([^()]{0,100}\)){0,200}\)){0,600}\)`;
const CAPITALS = String.raw`\b_{0,2}[A-Z][A-Z\d_]{2,60}\b`;
const PREFIXED = String.raw`\b_{0,2}[A-Z][A-Z\d]{0,20}_[A-Z\d_]{1,60}\b`;
const anyOf = (words: string): string => String.raw`\b(?:${words.trim().split(/\s+/).join("|")})\b`;
const endingIn = (words: string): string =>
  String.raw`\b[A-Z][A-Z\d_]{0,40}_(?:${words.replaceAll(" ", "|")})[\d_]{0,2}\b`;

const BUILT_IN_TYPE = anyOf("void bool char short int long float double auto size_t");
const ANY_TYPE = `(?:${BUILT_IN_TYPE}|${anyOf("BOOL DWORD [a-z]{1,20}_[a-z]{1,20}")})`;
const OPENS_DECLARATION = anyOf(`static extern inline explicit virtual friend constexpr template namespace typedef using
  struct class enum union unsigned signed operator`);
const SPECIFIERS = "CONSTEXPR CONSTEVAL INLINE API EXPORT EXTERN NODISCARD EXPLICIT DEPRECATED NORETURN";
const LOCKING = "LOCKS_REQUIRED EXCLUDED LOCK_FUNCTION UNLOCK_FUNCTION EXCLUSIVE_LOCK";
const KERNEL_WORDS = anyOf(String.raw`asmlinkage noinline(?:_for_stack)? notrace noinstr nokprobe_inline
  __(?:(?:mem|net_)?(?:init|exit)(?:data|const|_memblock|_or_module)?|user|iomem|rcu|percpu|force|weak)
  __(?:(?:maybe|always)_unused|always_inline|must_check|read_mostly|ro_after_init|packed|visible|noreturn|used|kprobes)
  __(?:cold|pure|ref|sched|latent_entropy|lockfunc|attribute_const__|no_\w{1,30}) _{2,4}cacheline_\w{1,30}`);
const KERNEL_CALLS = anyOf(
  "__(?:acquires|releases|must_hold|printf|scanf|aligned|section|(?:re)?alloc_size|attribute) GUARDED_BY",
);

const WRAPPED_HEAD = String.raw`\w[\w *]{0,80}[ *]\w{1,80}\([^()]{0,400}\)\)`;

const TEST_MACRO = String.raw`(?:[A-Z\d]{1,20}_){0,4}(?:TEST|SCENARIO)(?:_[A-Z]{1,20}){0,3}`;
const FIRST_ARGUMENT = String.raw`\((?=\s{0,40}(?:"|\w{1,200}\s{0,40}[,)]))`;
/** Unless it is a test's, it starts its line: a loop's macro, or a constructor, is indented. */
const DEFINING = String.raw`\b(?=[A-Z_])(?:^${CAPITALS}|(?<=^[ \t]{1,16})${TEST_MACRO})(?= ?${FIRST_ARGUMENT})`;
const DEFINING_MACRO = new RegExp(String.raw`${DEFINING} ?${ARGUMENTS}(?=\s{0,200}\{)`, "gm");
const HEAD = new RegExp(
  String.raw`(?<macro>\w+) ?\(\s*(?:(?<title>${STRING})|(?<first>\w+)(?:\s*,\s*(?<second>\w+)\s*[,)])?)`,
  "dy",
);
const TEST = new RegExp(`^${TEST_MACRO}$`);
const INERT = new RegExp(
  String.raw`(?<comment>${COMMENT})|(?<string>${STRING})|(?<=(?:^|\n)[ \t]{0,80})${DIRECTIVE}`,
  "g",
);

/** What misleads, and what is read in its place. */
const MACROS: [RegExp, string][] = ([
  [String.raw`^[ \t]{1,40}\w{0,40}(?:for_?each|do_each|FOR_?EACH|[fF]orEach)\w{0,40} ?\(`, "if("],
  [String.raw`${endingIn("TRY")}(?=\s{0,80}\{)`, "try"],
  [String.raw`${endingIn("CATCH")}(?= ?\()`, "catch"],
  [String.raw`${endingIn("ENABLE_IF REQUIRES")}${ARGUMENTS}(?=[>,])`, "int"],
  [String.raw`${endingIn(SPECIFIERS)}(?=\s{1,80}[\w~])`, ""],
  // Attributes: before a class's name, before a type, between a type and a name, and after the parameters.
  [String.raw`(?<=\b(?:class|struct) )${CAPITALS}(?:${ARGUMENTS})?(?= \w{1,80}(?: final)?\s{0,4}[:{])`, ""],
  [String.raw`${CAPITALS}(?=\s{1,80}(?:${PREFIXED}\s{1,80}){0,3}(?:${OPENS_DECLARATION}|${BUILT_IN_TYPE}))`, ""],
  [String.raw`${PREFIXED}(?=\s{1,80}(?:const )?[\w:]{1,80}[ *&]{1,4}\w{1,80} ?\()`, ""],
  [String.raw`^[a-z]{1,12}_[a-z_]{0,12}inline(?= \w{1,80}[ *]{1,4}\w{1,80} ?\()`, ""],
  [String.raw`(?:${CAPITALS}|\b__[a-z_]{1,40})(?=\s{1,4}\w{1,80}\()(?<=${ANY_TYPE}[ *]{1,4}\w{1,63})`, ""],
  [String.raw`${PREFIXED}(?<=\)(?: const)?\s{1,40}\w{1,90})(?=\s{0,40}\{)`, ""],
  [`${endingIn(LOCKING)}${ARGUMENTS}`, ""],
  [String.raw`${KERNEL_WORDS}|${KERNEL_CALLS} ?${ARGUMENTS}|${anyOf("Q_OBJECT Q_GADGET")}`, ""],
  // Around a function's whole head: `UNUSED(static void f(int a)) {`.
  [String.raw`^${CAPITALS}\((?=${WRAPPED_HEAD}\s{0,4}\{)|\)(?=\s{0,4}\{)(?<=^${CAPITALS}\(${WRAPPED_HEAD})`, ""],
  // On a line of its own, with no semicolon: the start or end of a namespace, any with arguments, or fields.
  [String.raw`^(?=\w{0,40}(?:BEGIN|END)(?:_|\b))${PREFIXED}(?=[ \t]{0,80}\r?$)`, ""],
  [String.raw`^${PREFIXED}${ARGUMENTS}(?=[ \t]{0,80}\r?\n\s{0,400}\w)`, ""],
  [String.raw`^[ \t]{1,40}${PREFIXED}(?=[ \t]{0,80}\r?\n\s{0,400}[\w}])`, ""],
] as const).map(([source, text]) => [new RegExp(source, "gm"), text]);

export function* maskMacros(text: string): Steps<Mask[]> {
  const [inert, masks]: Mask[][] = [[], []];
  for (const { 0: token, index, groups: { string, directive } = {} } of text.matchAll(INERT)) {
    if (string === undefined) inert.push({ from: index, to: index + token.length });
    if (directive === "define") { for (const comment of commentsInside(token, index)) masks.push(comment); }
  }
  const { text: code } = applyMasks(text, inert);
  for (const mask of masksOf(code, DEFINING_MACRO, "T f()")) {
    masks.push({ ...mask, defines: definedAt(code, mask.from) });
  }
  for (const [pattern, replacement] of MACROS) {
    for (const mask of masksOf(code, pattern, replacement)) masks.push(mask);
    if (text.length > 10_000) yield;
  }
  return masks;
}

const TAGGED_ARGUMENT = /[ \t](?:struct|union|enum) \w{1,80},(?<=,\s{1,80}\w+ \w+,)(?=\s{0,80}\w)/g;
const SIGNED_ARGUMENT = /\b(?:unsigned|signed)(?: long(?= long))?(?<=[(,]\s{0,80}[a-z ]{6,13})(?= \w{3,5},)/g;
const POINTER_ARGUMENT = /\*(?:(?=,)(?<=\w[ *]{1,4})|(?=\))(?<=, ?\w{1,80} ?\*))/g;

/** Types as a macro's arguments. `container_of(a, struct b, c)` is read as a cast of `c`, so that `b` stays a type. */
export function* maskTypeArguments(text: string): Steps<Mask[]> {
  const casts = masksOf(text, TAGGED_ARGUMENT).flatMap(({ from, to }) => [
    { from, to: from + 1, text: "(" },
    { from: to - 1, to, text: ")" },
  ]);
  yield;
  return [...casts, ...masksOf(text, SIGNED_ARGUMENT), ...masksOf(text, POINTER_ARGUMENT)];
}

/** A macro defines its first argument. A test's names its suite too. */
function definedAt(text: string, from: number): Mask["defines"] {
  HEAD.lastIndex = from;
  const match = HEAD.exec(text);
  if (!match) return undefined;
  const { title, first, second } = match.indices?.groups ?? {};
  const isTest = TEST.test(match.groups?.macro ?? "");
  const places = title ? [title] : [first, ...isTest && second ? [second] : []];
  return { kind: isTest ? "test" : "function", names: places.map(([from, to]) => ({ from, to })) };
}

/** The grammars end a macro at its first comment, and read the rest as code. */
function* commentsInside(macro: string, offset: number): Generator<Mask> {
  if (!macro.includes("/*")) return;
  const end = macro.trimEnd().length;
  for (const { 0: { length }, index, groups } of macro.slice(1).matchAll(INERT)) {
    const from = offset + 1 + index;
    const isOneLine = groups?.comment && !groups.comment.includes("\n");
    if (isOneLine && from + length < offset + end) yield { from, to: from + length, role: "comment" };
  }
}
