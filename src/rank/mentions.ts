// What a source file mentions, imports and seems to define, read with no parser so that thousands of files are cheap.
import { languageOf } from "../syntax/languages/registry.ts";

/** Languages whose files use each other's definitions go by one name. */
const FAMILIES: Record<string, string> = {
  typescript: "javascript",
  tsx: "javascript",
  vue: "javascript",
  "vue-tsx": "javascript",
  svelte: "javascript",
  cpp: "c",
  kotlin: "java",
  scala: "java",
};

const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'`;
const SLASHED = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASHED = new RegExp(String.raw`#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED}`, "g");
const DEFAULT_NOT_CODE = new RegExp(`${SLASHED}|${QUOTED}`, "g");
/** Comments and strings. In Rust a lone `'` starts a lifetime. */
const NOT_CODE: Record<string, RegExp> = {
  python: HASHED,
  ruby: HASHED,
  elixir: HASHED,
  bash: /#.*/g,
  lua: new RegExp(String.raw`--\[\[[^]*?(?:\]\]|$)|--.*|${QUOTED}`, "g"),
  rust: new RegExp(String.raw`${SLASHED}|'\\?.'|r#"[^]*?(?:"#|$)|"(?:[^"\\]|\\[^]){0,2000}"`, "g"),
};

const NAME_OR_ACCESS = /[\p{L}_$][\p{L}\p{N}_$]*|(?<!\.)\.(?!\.)|->(?! )|::/gu;
const IMPORT_OF_PATH = new RegExp(
  String.raw`(?:\b(?:from|import|require(?:_relative|_once)?|include)[ (]{0,2}["'<]|^\t(?:\w+ )?"(?=\S+"\r?$))` +
    String.raw`([^"'>\s]{1,200})`,
  "gm",
);
const IMPORT_OF_NAME =
  /^[ \t]{0,16}(?:import(?: static)?|from|use|alias) ([\w.:\\]{1,200})(?: import ([\w, ]{1,200}))?/gm;
/** Each path in one counts by itself, since groups nest. */
const RUST_USE = /\buse (?!std::|core::|alloc::)[^;]{1,2000};/g;
const KEYWORDS = "class|struct|interface|trait|enum|record|object|protocol|type|func|fun|fn|def|function|module|" +
  "defmodule|const|#define";
const DEFINITION = new RegExp(
  String
    .raw`^(?:(?:[a-z()]{1,12} ){0,4}(?:${KEYWORDS})[ \t]+` +
    String.raw`(?:[A-Z_]+_[A-Z]+ (?=[A-Z]\w* [{:]))?([\w.$]+)(?![\w.$]|;| \*)|` +
    String.raw`[ \t]{1,8}(?:[a-z]{1,12} ){0,4}(?:class|module|interface) ([A-Z]\w*))`,
  "gm",
);
/** Definitions that no keyword starts. */
const BARE_DEFINITIONS: Record<string, RegExp[]> = {
  c: [/^(?!static|typedef)\w[\w *]{0,80}[ *(](\w+)\)? ?\(/gm],
  python: [/^(\w+)(?: =|: )/gm],
};
const MAIN = /^(?:(?:pub |async )*(?:func?|fn|def|int|void) main|[ \ta-z]{0,20}static [\w<> ]{1,20} [mM]ain) ?\(/m;

export interface Mentions {
  /** Each name outside comments and strings. A member is `owner.name`. */
  names: Set<string>;
  /** Each imported module, as a path. One that is relative to the file starts with `.`. */
  imports: string[];
  definitions: Set<string>;
  hasMain: boolean;
}

export function familyOf(path: string): string | undefined {
  const name = languageOf(path, "")?.name;
  return name && (FAMILIES[name] ?? name);
}

/** Whether a name has several parts, and so is unlikely to be spelled by chance. */
export function isCompound(name: string): boolean {
  return /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^_]_[^_]/.test(name);
}

export function mentionsIn(text: string, family: string): Mentions {
  const code = text.replace(NOT_CODE[family] ?? DEFAULT_NOT_CODE, " ");
  const names = new Set<string>();
  let [previous, access] = ["", ""];
  for (const token of code.match(NAME_OR_ACCESS) ?? []) {
    if (token === "." || token === "->" || token === "::") {
      access = token;
      continue;
    }
    if (access) names.add(`${previous}.${token}`);
    if (!access || (access === "::" && (/^[A-Z]/.test(token) || isCompound(token)))) names.add(token);
    [previous, access] = [token, ""];
  }
  const definitions = new Set<string>();
  for (const pattern of [DEFINITION, ...BARE_DEFINITIONS[family] ?? []]) {
    for (const [, outer, nested] of code.matchAll(pattern)) definitions.add((outer ?? nested).replace(/.*\./, ""));
  }
  return { names, imports: importsIn(text, code, family), definitions, hasMain: MAIN.test(code) };
}

function importsIn(text: string, code: string, family: string): string[] {
  if (family === "rust") {
    const uses = code.match(RUST_USE) ?? [];
    return uses.flatMap((use) => use.match(/\w+(?:::\w+)*/g)?.slice(1) ?? []).map((path) => path.replaceAll("::", "/"));
  }
  if (!["python", "java", "php", "elixir"].includes(family)) {
    return Array.from(text.matchAll(IMPORT_OF_PATH), ([, path]) => family === "lua" ? path.replaceAll(".", "/") : path);
  }
  return [...code.matchAll(IMPORT_OF_NAME)].flatMap(([, name, members]) => {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const path = (dots > 0 ? `./${"../".repeat(dots - 1)}` : "") + name.slice(dots).replace(/[.:\\]+/g, "/");
    // In `from a import b`, `b` may be a module too.
    return [path, ...members?.split(",").map((member) => `${path}/${member.trim().split(" ")[0]}`) ?? []];
  });
}
