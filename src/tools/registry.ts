import type { Answer } from "../answer/wire.ts";
import { codeSearchTool } from "./code_search.ts";
import type { Tool } from "../request/context.ts";
import { editTool, rollbackTool } from "./edit.ts";
import { globTool } from "./glob.ts";
import { grepTool } from "./grep.ts";
import { readTool } from "./read.ts";
import { statusTool } from "./status.ts";
import { treeTool } from "./tree.ts";

// deno-lint-ignore no-explicit-any -- each tool has a request type of its own, which its shape vouches for
export const TOOLS: Tool<any, Answer>[] = [
  grepTool,
  globTool,
  codeSearchTool,
  treeTool,
  readTool,
  editTool,
  rollbackTool,
  statusTool,
];
