/**
 * The search tool that coding agents call. An answer's `text` is ready for a model, and never hides what it left out.
 *
 * ```ts
 * import { grep } from "@dowse/dowse";
 *
 * console.log((await grep({ pattern: "TODO", glob: "*.ts" })).text);
 * ```
 *
 * @module
 */
export type { TreeEntry } from "./src/answer/outline.ts";
export type {
  Anchor,
  Answer,
  DoneEvent,
  ErrorAnswer,
  FileEvent,
  GlobAnswer,
  GrepAnswer,
  Match,
  MatchEvent,
  Notice,
  NoticeKind,
  ShownFile,
  Status,
} from "./src/answer/wire.ts";
export { DowseError, type ErrorCode } from "./src/errors.ts";
export type { Options } from "./src/options.ts";
export type { ContextLine, Hit } from "./src/scan/rows.ts";
export { gitSource, type GitSourceOptions } from "./src/source/git.ts";
export { githubSource, type GithubSourceOptions } from "./src/source/github.ts";
export { memorySource } from "./src/source/memory.ts";
export type { Source, SourceEntry } from "./src/source/source.ts";
export type { SymbolKind } from "./src/symbols/definition.ts";
export type { Depth, MatchSymbol } from "./src/symbols/file_symbols.ts";
export { type ToolDefinition, tools } from "./src/tools/definitions.ts";
export type { EditAnswer, EditRequest, EditTarget, RollbackRequest } from "./src/tools/edit_request.ts";
export type { GlobRequest, WalkRequest } from "./src/tools/glob.ts";
export type { GrepRequest } from "./src/tools/grep_request.ts";
export type { ReadAnswer, ReadRequest } from "./src/tools/read.ts";
export type { HideRule } from "./src/tools/redaction.ts";
export type { Scope } from "./src/tools/scope.ts";
export type { StatusAnswer } from "./src/tools/status.ts";
export type { TreeAnswer, TreeRequest } from "./src/tools/tree.ts";
export {
  type CallOptions,
  codeSearch,
  glob,
  grep,
  grepStream,
  openWorkspace,
  read,
  tree,
  walk,
  type Workspace,
} from "./src/workspace.ts";
