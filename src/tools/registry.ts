// The tools, in the order in which they are offered.
//
// Each file of this folder is one tool: its description, its shape and its `run`. A tool with much to do loads that
// from request/ or edit/ when it is first called. The JSON protocol, MCP, the schemas and the tools page all follow
// from this list. No tool imports another.
import type { Answer } from "../toolkit/types.ts";
import type { Tool } from "../toolkit/context.ts";
import { codeSearchTool } from "./code_search/tool.ts";
import { editTool } from "./edit/tool.ts";
import { findTool } from "./find/tool.ts";
import { globTool } from "./glob/tool.ts";
import { grepTool } from "./grep/tool.ts";
import { outlineTool } from "./outline/tool.ts";
import { readTool } from "./read/tool.ts";
import { replaceTool } from "./replace/tool.ts";
import { rollbackTool } from "./rollback/tool.ts";
import { statusTool } from "./status/tool.ts";
import { treeTool } from "./tree/tool.ts";

// deno-lint-ignore no-explicit-any -- each tool has a request type of its own, which its shape vouches for
export const TOOLS: Tool<any, Answer>[] = [
  grepTool,
  globTool,
  codeSearchTool,
  treeTool,
  readTool,
  outlineTool,
  findTool,
  editTool,
  replaceTool,
  rollbackTool,
  statusTool,
];
