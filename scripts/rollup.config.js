// Bundles what tsc has made into lib/, the npm package. Node takes longer to load the modules one by one than to
// search a repository.
const BUILT = ".cache/npm";

export default {
  input: [`${BUILT}/mod.js`, `${BUILT}/cli.js`, `${BUILT}/src/search/parallel/worker.js`],
  external: (name, importer) => importer !== undefined && /^[@\w]/.test(name) && !/^\w:/.test(name),
  // All files lie side by side, since the pool looks for worker.js beside its own.
  output: { dir: "lib", chunkFileNames: "part-[name].js", importAttributesKey: "with" },
};
