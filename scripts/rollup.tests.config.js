// Bundles the compiled tests for Wine, which takes seconds to load the modules one by one, in every process.
import fs from "node:fs";
import path from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";

const [BUILT, BUNDLED] = [".cache/node", ".cache/wine"];
const STARTED = /(\.test|^cli|\/changer|\/worker|_worker)\.js$/;
/** They tell by their own address where the rest lies. */
const PLACED = ["src/platform/dowse_home", "tests/support/project"];
/** Rollup cannot read CommonJS, and the parser finds its `.wasm` file beside itself. */
const UNBUNDLED = /^(ignore|picomatch|web-tree-sitter|@vscode|@modelcontextprotocol\/(sdk|client))\b/;

const entries = fs.readdirSync(BUILT, { recursive: true })
  .filter((file) => STARTED.test(file) && !file.startsWith("tests/oracles"));

/** Wine does not show Node that a package is a link, and its own dependencies lie beside its target. */
const byRealPath = {
  name: "by real path",
  async resolveId(name, importer) {
    if (!UNBUNDLED.test(name)) return null;
    return { id: (await this.resolve(name, importer)).id, external: "relative" };
  },
};

export default {
  input: Object.fromEntries([...entries, "mod.js"].map((file) => [file.slice(0, -3), `${BUILT}/${file}`])),
  plugins: [byRealPath, nodeResolve({ exportConditions: ["node"] })],
  treeshake: false,
  output: {
    dir: BUNDLED,
    manualChunks: (id) => PLACED.find((name) => id === path.resolve(BUILT, `${name}.js`)),
    chunkFileNames: ({ name }) => PLACED.includes(name) ? "[name].js" : "src/part-[name].js",
  },
};
