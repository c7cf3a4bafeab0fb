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
export type { TreeEntry } from "./src/tools/tree/folder_tree.ts";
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
} from "./src/toolkit/types.ts";
export { DowseError, type ErrorCode } from "./src/util/errors.ts";
export type { Options } from "./src/api/options.ts";
export type { ContextLine, Hit } from "./src/scan/hit.ts";
export {
  githubSource,
  type GithubSourceOptions,
  gitSource,
  type GitSourceOptions,
  memorySource,
  type Source,
  type SourceEntry,
} from "./src/api/sources.ts";
export type { SymbolKind } from "./src/symbols/definition.ts";
export type { Depth } from "./src/state/journal.ts";
export type { MatchSymbol } from "./src/symbols/file_symbols.ts";
export { type ToolDefinition, tools } from "./src/api/definitions.ts";
export { type ToolForms, toolsFor, type ToolsOptions } from "./src/api/providers.ts";
export type { ToolSchema } from "./src/api/schemas.ts";
export type {
  ChangeRequest,
  CreateTarget,
  EditAnswer,
  EditRequest,
  EditTarget,
  RemoveTarget,
  ReplaceAnswer,
  ReplaceRequest,
  RollbackRequest,
  TextTarget,
} from "./src/write/types.ts";
export type { GlobRequest, WalkRequest } from "./src/tools/glob/tool.ts";
export type { FindAnswer, FindRequest, FoundFile } from "./src/tools/find/types.ts";
export type { GrepRequest } from "./src/toolkit/matches/request.ts";
export type { OutlineAnswer, OutlineRequest, OutlineSymbol, ReadAnswer, ReadRequest } from "./src/tools/read/types.ts";
export type { HideRule } from "./src/redact/rules.ts";
export type { Scope } from "./src/toolkit/scope.ts";
export type { StatusAnswer } from "./src/tools/status/tool.ts";
export type { TreeAnswer, TreeRequest } from "./src/tools/tree/tool.ts";
export {
  type CallOptions,
  codeSearch,
  find,
  glob,
  grep,
  grepStream,
  openWorkspace,
  outline,
  read,
  tree,
  walk,
  type Workspace,
} from "./src/api/workspace.ts";
