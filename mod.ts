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
export { type ToolDefinition, tools } from "./src/api/definitions.ts";
export type { Options, WriteChange } from "./src/api/options.ts";
export { type ToolForms, toolsFor, type ToolsOptions } from "./src/api/providers.ts";
export type { ToolSchema } from "./src/api/schemas.ts";
export * from "./src/api/sources.ts";
export {
  type CallOptions,
  changes,
  codeSearch,
  find,
  glob,
  grep,
  grepStream,
  openWorkspace,
  outline,
  read,
  references,
  trace,
  tree,
  walk,
  type Workspace,
} from "./src/api/workspace.ts";
export type { HideRule } from "./src/redact/rules.ts";
export type { ContextLine, Hit } from "./src/scan/hit.ts";
export type { Depth } from "./src/state/journal.ts";
export type { SymbolKind } from "./src/syntax/facts.ts";
export type { MatchSymbol } from "./src/symbols/file_symbols.ts";
export type * from "./src/toolkit/matches/types.ts";
export type { Scope } from "./src/toolkit/scope.ts";
export type * from "./src/toolkit/types.ts";
export type * from "./src/tools/changes/types.ts";
export type * from "./src/tools/edit/types.ts";
export type * from "./src/tools/find/types.ts";
export type * from "./src/tools/glob/types.ts";
export type * from "./src/tools/grep/types.ts";
export type * from "./src/tools/outline/types.ts";
export type * from "./src/tools/read/types.ts";
export type * from "./src/tools/references/types.ts";
export type * from "./src/tools/rename/types.ts";
export type * from "./src/tools/replace/types.ts";
export type * from "./src/tools/rollback/types.ts";
export type * from "./src/tools/status/types.ts";
export type * from "./src/tools/trace/types.ts";
export type * from "./src/tools/tree/types.ts";
export { DowseError, type ErrorCode } from "./src/util/errors.ts";
export type { EditAnswer } from "./src/write/plan.ts";
