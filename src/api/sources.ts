// The sources that dowse comes with.
export { gitSource, type GitSourceOptions } from "../fs/git/git.ts";
export { githubSource, type GithubSourceOptions } from "../fs/github/github.ts";
export { memorySource } from "../fs/memory.ts";
export type { Source, SourceEntry } from "../fs/source.ts";
