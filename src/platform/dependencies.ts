// The parser and the grammars where they are packages of their own: in a checkout, and from JSR. The npm package holds
// copies, and its build puts an empty module in the place of this one.
import type * as TreeSitter from "web-tree-sitter";

/** `deno publish` writes versions into imports, but not in what is only resolved. */
export const VERSIONS = { "web-tree-sitter": "0.27.2", "@vscode/tree-sitter-wasm": "0.3.1" };

export interface Dependencies {
  importParser(): Promise<typeof TreeSitter>;
  /** The URL of the parser's module, or of a `.wasm` file. */
  locate(file: string): Promise<string>;
}

function resolve(name: keyof typeof VERSIONS, path: string): string {
  return import.meta.resolve(
    import.meta.url.startsWith("file:") ? name + path : `npm:${name}@${VERSIONS[name]}${path}`,
  );
}

export const DEPENDENCIES: Dependencies | undefined = {
  importParser: () => import("web-tree-sitter"),
  async locate(file: string): Promise<string> {
    if (file.startsWith("web-tree-sitter.")) return resolve("web-tree-sitter", file.endsWith(".js") ? "" : `/${file}`);
    // JSR installs a package only if something imports it.
    if (!import.meta.url.startsWith("file:")) {
      await import("@vscode/tree-sitter-wasm/package.json", { with: { type: "json" } });
    }
    return new URL(`wasm/${file}`, resolve("@vscode/tree-sitter-wasm", "/package.json")).href;
  },
};
