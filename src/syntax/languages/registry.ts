// Which language a file is in. Each folder here is one language, and is loaded when a file first needs it.
import type { Language } from "../language.ts";

export interface LanguageEntry {
  name: string;
  /** Extensions, and whole names. */
  files: string;
  /** What such a file must hold. The first entry that fits is taken. */
  when?: RegExp;
  load(): Promise<Language>;
}

/** On a line that does not look like a comment's. `extern "C"` is no sign: headers of C say it. */
const ONLY_IN_CPP = new RegExp(
  String.raw`^[ \t]{0,40}(?:(?:inline )?namespace(?: [\w:]+)?\s{0,4}\{|template ?<|(?:public|protected|private):|` +
    String.raw`(?:enum )?class \w[\w ]{0,80}(?:[:;{]|\r?$)|using (?:namespace |\w+ =)|constexpr |` +
    String.raw`virtual \w+.{0,80}\(|#include <[a-z_]+>|struct \w+ ?: ?\w|\w[^\n"/]{0,120}\w::[a-zA-Z_~])`,
  "m",
);

const javascript = () => import("./javascript/language.ts");
const vue = () => import("./vue/language.ts");
const c = () => import("./c/language.ts");
const data = () => import("./data/language.ts");

// deno-fmt-ignore
export const LANGUAGES: LanguageEntry[] = [
  { name: "typescript", files: "ts mts cts", load: async () => (await javascript()).TYPESCRIPT },
  { name: "tsx", files: "tsx", load: async () => (await javascript()).TSX },
  { name: "javascript", files: "js jsx mjs cjs", load: async () => (await javascript()).JAVASCRIPT },
  { name: "vue-tsx", files: "vue", when: /\blang=["']?[jt]sx\b/, load: async () => (await vue()).VUE_WITH_JSX },
  { name: "vue", files: "vue", load: async () => (await vue()).VUE },
  { name: "svelte", files: "svelte", load: async () => (await vue()).SVELTE },
  { name: "python", files: "py pyi pyw", load: async () => (await import("./python/language.ts")).PYTHON },
  { name: "rust", files: "rs", load: async () => (await import("./rust/language.ts")).RUST },
  { name: "go", files: "go", load: async () => (await import("./go/language.ts")).GO },
  { name: "java", files: "java", load: async () => (await import("./java/language.ts")).JAVA },
  { name: "cpp", files: "cc cpp cxx c++ hh hpp hxx h++ inl ipp cu cuh", load: async () => (await c()).CPP },
  { name: "cpp", files: "h", when: ONLY_IN_CPP, load: async () => (await c()).CPP },
  { name: "c", files: "c h", load: async () => (await c()).C },
  { name: "csharp", files: "cs csx", load: async () => (await import("./csharp/language.ts")).CSHARP },
  { name: "ruby", files: "rb rake gemspec ru Rakefile Gemfile",
    load: async () => (await import("./ruby/language.ts")).RUBY },
  { name: "php", files: "php phtml", load: async () => (await import("./php/language.ts")).PHP },
  { name: "bash", files: "sh bash zsh ksh bats .bashrc .zshrc",
    load: async () => (await import("./bash/language.ts")).BASH },
  { name: "kotlin", files: "kt kts", load: async () => (await import("./kotlin/language.ts")).LANGUAGE },
  { name: "swift", files: "swift", load: async () => (await import("./swift/language.ts")).LANGUAGE },
  { name: "scala", files: "scala sc sbt", load: async () => (await import("./scala/language.ts")).LANGUAGE },
  { name: "lua", files: "lua", load: async () => (await import("./lua/language.ts")).LUA },
  { name: "dart", files: "dart", load: async () => (await import("./dart/language.ts")).LANGUAGE },
  { name: "zig", files: "zig", load: async () => (await import("./zig/language.ts")).ZIG },
  { name: "elixir", files: "ex exs", load: async () => (await import("./elixir/language.ts")).ELIXIR },
  { name: "markdown", files: "md markdown mdx", load: async () => (await import("./markdown/language.ts")).MARKDOWN },
  { name: "json", files: "json jsonc json5", load: async () => (await data()).JSON_KEYS },
  { name: "toml", files: "toml", load: async () => (await data()).TOML_KEYS },
  { name: "yaml", files: "yaml yml", load: async () => (await data()).YAML_KEYS },
];

/** The extension of the scripts of each program that is no shell. */
const SCRIPT_EXTENSIONS: Record<string, string> = { python: "py", ruby: "rb", node: "js", php: "php" };

const BY_FILE = new Map<string, LanguageEntry[]>();
for (const entry of LANGUAGES) {
  for (const file of entry.files.split(" ")) BY_FILE.set(file, [...BY_FILE.get(file) ?? [], entry]);
}

/** By a file's extension, its whole name, or the program that its first line names. */
export function languageOf(path: string, text: string): LanguageEntry | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  const program = dot > 0
    ? undefined
    : /^#!.*?\b(python|ruby|node|php|(?:ba|z|k|da)?sh)[\d.]*\b/.exec(text.slice(0, 100));
  const key = program ? SCRIPT_EXTENSIONS[program[1]] ?? "sh" : dot > 0 ? name.slice(dot + 1).toLowerCase() : name;
  return BY_FILE.get(key)?.find(({ when }) => when?.test(text) ?? true);
}

/** By its name alone. A file with no extension may prove to be a script. */
export function mayHaveLanguage(path: string): boolean {
  return languageOf(path, "#!/bin/sh") !== undefined;
}
