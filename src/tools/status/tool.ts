import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import type { StatusAnswer } from "./types.ts";

export const statusTool: Tool<Record<string, never>, StatusAnswer> = {
  name: "status",
  description: "Show the workspace's root, the version and the state of the index. Searches never need to wait for it.",
  shape: v.object({}),
  run: async (_, context) => (await import("./status.ts")).status(context),
};
