// Where each grammar comes from.

/** The grammars that `@vscode/tree-sitter-wasm` has. */
export const PACKAGED_GRAMMARS: string[] = "bash c-sharp cpp go java javascript php python ruby rust tsx typescript"
  .split(" ");

/** The others are in the source, since their packages cost too much to install. */
export const VENDORED_GRAMMARS: Record<string, () => Promise<{ GRAMMAR: string }>> = {
  c: () => import("./c/grammar.generated.ts"),
  elixir: () => import("./elixir/grammar.generated.ts"),
  lua: () => import("./lua/grammar.generated.ts"),
  zig: () => import("./zig/grammar.generated.ts"),
};
