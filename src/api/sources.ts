// The sources that dowse comes with.
export { gitSource, type GitSourceOptions } from "../sources/git/git.ts";
export { githubSource, type GithubSourceOptions } from "../sources/github/github.ts";
export { memorySource } from "../sources/memory.ts";
export type { Source, SourceEntry } from "../sources/source.ts";
