// The languages that dowse reads with no grammar. Each parser is loaded when a file first needs it.
import type { KeywordLanguage } from "./keywords.ts";
import type { OwnParser } from "./source.ts";

export interface OwnLanguage {
  /** Extensions, and whole names. */
  files: string;
  load(): Promise<OwnParser>;
}

async function byKeywords(language: KeywordLanguage): Promise<OwnParser> {
  return (await import("./keywords.ts")).parserOf(language);
}

export const OWN_LANGUAGES: OwnLanguage[] = [
  {
    files: "md markdown mdx",
    async load() {
      const { sectionsOf } = await import("./markdown.ts");
      return function* (lines) {
        yield;
        return { definitions: sectionsOf(lines) };
      };
    },
  },
  { files: "kt kts", load: async () => byKeywords((await import("./languages/kotlin.ts")).kotlin) },
  { files: "swift", load: async () => byKeywords((await import("./languages/swift.ts")).swift) },
  { files: "scala sc sbt", load: async () => byKeywords((await import("./languages/scala.ts")).scala) },
  { files: "lua", load: async () => byKeywords((await import("./languages/lua.ts")).lua) },
  { files: "dart", load: async () => byKeywords((await import("./languages/dart.ts")).dart) },
  { files: "zig", load: async () => byKeywords((await import("./languages/zig.ts")).zig) },
  { files: "ex exs", load: async () => byKeywords((await import("./languages/elixir.ts")).elixir) },
  { files: "json jsonc json5", load: async () => (await import("./keys.ts")).parseJson },
  { files: "toml", load: async () => (await import("./keys.ts")).parseToml },
  { files: "yaml yml", load: async () => (await import("./yaml.ts")).parseYaml },
];
