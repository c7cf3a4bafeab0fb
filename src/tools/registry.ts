// The tools, in the order in which they are offered. The JSON protocol, MCP and the schemas all follow from this list.
//
// Each folder is one tool, and none imports another. tool.ts has its description and fields, types.ts its request and
// answer, the file named after it its work, and text.ts its rows. Most load their work when they are first called.
import type { Tool } from "../toolkit/context.ts";
import type { Answer } from "../toolkit/types.ts";
import { changesTool } from "./changes/tool.ts";
import { codeSearchTool } from "./code_search/tool.ts";
import { editTool } from "./edit/tool.ts";
import { findTool } from "./find/tool.ts";
import { globTool, walkStream } from "./glob/tool.ts";
import { grepTool, matchStream } from "./grep/tool.ts";
import { outlineTool } from "./outline/tool.ts";
import { readTool } from "./read/tool.ts";
import { referencesTool } from "./references/tool.ts";
import { renameTool } from "./rename/tool.ts";
import { replaceTool } from "./replace/tool.ts";
import { rollbackTool } from "./rollback/tool.ts";
import { statusTool } from "./status/tool.ts";
import { traceTool } from "./trace/tool.ts";
import { treeTool } from "./tree/tool.ts";

export const REGISTRY = {
  grep: grepTool,
  glob: globTool,
  codeSearch: codeSearchTool,
  tree: treeTool,
  read: readTool,
  outline: outlineTool,
  find: findTool,
  references: referencesTool,
  trace: traceTool,
  changes: changesTool,
  edit: editTool,
  replace: replaceTool,
  rename: renameTool,
  rollback: rollbackTool,
  status: statusTool,
};

// deno-lint-ignore no-explicit-any -- each tool has its own request type, which its shape checks
export const TOOLS: Tool<any, Answer>[] = Object.values(REGISTRY);

export const STREAMS = { grep: matchStream, walk: walkStream };
