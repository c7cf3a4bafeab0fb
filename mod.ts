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
export type { TreeEntry } from "./src/answer/folder_tree.ts";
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
} from "./src/edit/wire.ts";
export type { GlobRequest, WalkRequest } from "./src/tools/glob.ts";
export type { FindAnswer, FindRequest, FoundFile } from "./src/request/find_wire.ts";
export type { GrepRequest } from "./src/request/search_request.ts";
export type { OutlineAnswer, OutlineRequest, OutlineSymbol, ReadAnswer, ReadRequest } from "./src/request/read_wire.ts";
export type { HideRule } from "./src/redact/rules.ts";
export type { Scope } from "./src/request/scope.ts";
export type { StatusAnswer } from "./src/tools/status.ts";
export type { TreeAnswer, TreeRequest } from "./src/tools/tree.ts";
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
