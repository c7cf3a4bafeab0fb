// Validates a client's request. It rejects what could stall or misdirect a walk; other mistakes just make the walk
// throw.
import * as v from "valibot";
import { realPathOf } from "../fs/disk.ts";
import { asFolder } from "../fs/path.ts";
import type { Question } from "../index/criteria.ts";
import { quietly } from "../util/errors.ts";
import type { Request } from "./protocol.ts";

/** Whether the path is absolute, exists, and contains no link or `..`. */
function isReal(path: string): boolean {
  const real = path.startsWith("/") ? realPathOf(path) : undefined;
  return real !== undefined && (real === path || asFolder(real) === path);
}

const FOLDER = v.pipe(v.string(), v.endsWith("/"));
const TEXTS = v.array(v.string());

/** The fields that every build understands. */
const CALL = v.looseObject({ root: v.pipe(FOLDER, v.check(isReal)), stops: v.optional(v.boolean()) });

const START = v.pipe(
  v.looseObject({ real: v.pipe(v.string(), v.check(isReal)), shown: v.string(), rulesFrom: FOLDER }),
  v.check(({ real, rulesFrom }) => real.startsWith(rulesFrom)),
);

const REQUEST = v.looseObject({
  view: v.looseObject({}),
  variables: v.record(v.string(), v.pipe(v.string(), v.excludes("\0"))),
  facts: v.optional(
    v.object({ get: v.optional(TEXTS), put: v.optional(v.array(v.strictTuple([v.string(), v.string()]))) }),
  ),
  question: v.optional(v.looseObject({
    walk: v.looseObject({
      root: FOLDER,
      onDisk: v.literal(true),
      starts: v.array(START),
      alsoNamed: TEXTS,
      ignoreFiles: TEXTS,
      prune: TEXTS,
      filters: v.record(v.string(), v.union([v.string(), v.array(v.unknown())])),
      follows: v.optional(v.never()),
    }),
    criteria: v.optional(v.looseObject({ query: v.array(v.array(v.array(v.array(v.number())))) })),
  })),
});

export type Call = Pick<Request, "root" | "stops"> & { build?: unknown };

export function parseCall(line: string): Call | undefined {
  const call: unknown = quietly(() => JSON.parse(line));
  return v.is(CALL, call) ? call : undefined;
}

/** A client's starts must lie in its own root. */
export function isRequest(call: Call): call is Request {
  if (!v.is(REQUEST, call)) return false;
  const starts = (call.question as Question | undefined)?.walk.starts ?? [];
  return starts.every(({ real }) => real.startsWith(call.root));
}
