// The tools, in the order in which they are offered.
//
// Each file of this folder is one tool: its description, its shape and its `run`. A tool with much to do loads that
// from request/ or edit/ when it is first called. The JSON protocol, MCP, the schemas and the tools page all follow
// from this list. No tool imports another.
import type { Answer } from "../answer/wire.ts";
import type { Tool } from "../request/context.ts";
import { codeSearchTool } from "./code_search.ts";
import { editTool } from "./edit.ts";
import { findTool } from "./find.ts";
import { globTool } from "./glob.ts";
import { grepTool } from "./grep.ts";
import { outlineTool } from "./outline.ts";
import { readTool } from "./read.ts";
import { replaceTool } from "./replace.ts";
import { rollbackTool } from "./rollback.ts";
import { statusTool } from "./status.ts";
import { treeTool } from "./tree.ts";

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
