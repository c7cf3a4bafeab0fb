import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { described, flag, optional, text, texts, whole } from "../../util/fields.ts";
import type { TraceAnswer, TraceRequest } from "./types.ts";

const DESCRIPTION = "How one function reaches another: the shortest chains of calls, with each calling line, through " +
  'interfaces and callbacks too. {"from":"Server.listen","to":"parseBody"}. With no to: what from calls.';

export const traceTool: Tool<TraceRequest, TraceAnswer> = {
  name: "trace",
  description: `${DESCRIPTION} Needs no search first, and a chain that is found answers "how does A reach B".`,
  shape: v.object({
    from: described(text(), 'A name such as "Client.send", "a.ts:send" or "a.ts:42".'),
    to: optional(text(), "The same, for the end of the chain."),
    path: optional(texts(), "Files or folders in which the calls must lie."),
    tests: optional(flag(), "true lets chains go through tests."),
    depth: optional(whole(1, 20), "Most hops. With no to: levels of the tree, default 2."),
    timeout_ms: SCOPE_FIELDS.timeout_ms,
  }),
  lean: { description: DESCRIPTION, fields: { from: "", to: "" } },
  run: async (request, context) => (await import("./trace.ts")).trace(request, context),
};
