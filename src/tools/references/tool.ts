import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { described, flag, oneOf, optional, texts, whole } from "../../util/fields.ts";
import type { ReferencesAnswer, ReferencesRequest } from "./types.ts";

export const referencesTool: Tool<ReferencesRequest, ReferencesAnswer> = {
  name: "references",
  description:
    "List the uses of a definition, resolved by imports and types, so that others of the same name are ruled " +
    'out and aliases are found. Needs no search first: {"symbol":"Client.close"}. Every use is there; those that may ' +
    "not be one are marked unsure. depth follows callers of callers to the tests that they reach. " +
    "A file as symbol gives its importers and unused definitions. A complete answer needs no grep to confirm it.",
  shape: v.object({
    symbol: described(texts(), 'Names such as "Client.close", "a.ts:close" or "a.ts:42"; or files.'),
    path: optional(texts(), "Files or folders to look for uses in. Default: everywhere."),
    tests: optional(flag(), "false leaves out tests."),
    only: optional(oneOf("calls", "subtypes"), "subtypes: all that extend or implement a type, or override a method."),
    depth: optional(whole(1, 5), "Levels of callers. Default 1."),
    limit: optional(whole(), "Most uses. Default 200; 0 for all."),
    offset: optional(whole(), "Uses to pass over."),
    timeout_ms: SCOPE_FIELDS.timeout_ms,
  }),
  lean: {
    description:
      "All uses or callers of a definition, resolved by imports and types. It needs no grep before or beside it: " +
      '{"symbol":"Client.close"}. ' +
      "depth 2-5 adds callers of callers and the tests reached. A file as symbol: its importers and unused code.",
    fields: { symbol: "", only: "", depth: "", offset: "" },
  },
  run: async (request, context) => (await import("./references.ts")).references(request, context),
};
