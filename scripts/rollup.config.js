// Bundles what tsc has made into lib/, the npm package, which depends on no other. It takes from each library only what
// dowse uses, and Node would take longer to load the modules one by one than to search a repository.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { posix } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { grammarFiles } from "../.cache/npm/src/api/asset_copy.js";
import { KERNELS } from "../.cache/npm/src/pattern/kernels.generated.js";
import { WORKER } from "../.cache/npm/src/platform/dowse_home.js";
import { VERSIONS } from "../.cache/npm/src/platform/dependencies.js";
import { fromBase64 } from "../.cache/npm/src/util/bytes.js";

const BUILT = ".cache/npm";
/** It keeps its path, by which it knows that it is in no bundle. */
const HOME = "src/platform/dowse_home";

/** workerd compiles WebAssembly only where it is imported. */
fs.writeFileSync(
  `${BUILT}/workerd.js`,
  `import kernels from "./kernels.wasm";
import { useCompiledKernels } from "./src/pattern/arena.js";
useCompiledKernels(kernels);
export * from "./mod.js";
`,
);

/** `folders` are those of packages. */
function licencesOf(folders) {
  const texts = [...new Set(folders)].map((folder) => {
    const { name, version } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
    const file = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `${name} ${version}\n\n${fs.readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
  });
  return texts.sort().join(`\n${"-".repeat(80)}\n\n`);
}

/** By path, those that mod.ts reaches. */
function declarations() {
  const files = new Map();
  const reached = new Set(["mod.d.ts"]);
  for (const file of reached) {
    const text = fs.readFileSync(`${BUILT}/${file}`, "utf8");
    const names = Array.from(text.matchAll(/(?:^(?:import|export) .* from |\bimport\()"(.+?)"/gm), ([, name]) => name);
    const own = names.filter((name) => name.startsWith("."));
    for (const name of own) reached.add(posix.join(file, "..", name.replace(/\.ts$/, ".d.ts")));
    // Only what mod.ts does not export has types from other packages or the DOM, which a user may lack.
    const needsOtherTypes = own.length < names.length || text.includes("WebAssembly.");
    files.set(file, needsOtherTypes ? `// @ts-nocheck\n${text}` : text);
  }
  files.set("mod.d.ts", `/// <reference lib="esnext.disposable" />\n${files.get("mod.d.ts")}`);
  return files;
}

function hashOfSource() {
  const files = fs.readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".ts")).sort();
  const texts = ["package.json", ...files.map((file) => `src/${file}`)].map((file) => fs.readFileSync(file, "utf8"));
  return createHash("sha256").update(texts.join("\0")).digest("hex").slice(0, 8);
}

const ownFiles = {
  name: "dowse",
  transform: (code, id) =>
    /util[\\/]version\.js$/.test(id) ? code.replace("BUILD = VERSION", `$& + "-${hashOfSource()}"`) : null,
  load: (id) => /platform[\\/]dependencies\.js$/.test(id) ? "export const DEPENDENCIES = undefined;" : null,
  buildStart: () => fs.rmSync("lib", { recursive: true, force: true }),
  async generateBundle() {
    const bundled = [...this.getModuleIds()].flatMap((id) =>
      /^.*node_modules[\\/](@.*?[\\/])?[^\\/]+/.exec(id)?.[0] ?? []
    );
    const files = new Map([
      ...declarations(),
      ...await grammarFiles(),
      ["kernels.wasm", fromBase64(KERNELS)],
      ["LICENSES.txt", licencesOf([...bundled, ...Object.keys(VERSIONS).map((name) => `node_modules/${name}`)])],
    ]);
    for (const [fileName, source] of files) this.emitFile({ type: "asset", fileName, source });
  },
};

export default {
  input: Object.fromEntries(["mod", "cli", "workerd", WORKER].map((name) => [name, `${BUILT}/${name}.js`])),
  external: (name) => name.endsWith("kernels.wasm"),
  plugins: [ownFiles, nodeResolve({ exportConditions: ["node"] })],
  output: {
    dir: "lib",
    manualChunks: (id) => id.endsWith("dowse_home.js") ? "home" : undefined,
    chunkFileNames: ({ name }) => name === "home" ? `${HOME}.js` : "src/part-[name].js",
  },
};
