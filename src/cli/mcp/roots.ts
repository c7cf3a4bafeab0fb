// Asks the client for its roots, in the way of either generation of the protocol.
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as v from "valibot";

/** How long a call waits for the roots. A later reply still counts for later calls. */
const PATIENCE_MS = 3000;
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Looser than the SDK's, which refuses the whole list for one root that is not a file URI. */
const ROOTS = v.object({ roots: v.array(v.object({ uri: v.string() })) });

/** The URIs, of which there are none for a client without roots. `unanswered`: it has roots but did not give them. */
export type Roots = string[] | "unanswered";

/** Gives the roots for a call, or the result that asks the client to send the call again with them. */
export type RootsSource = (context: ServerContext) => Promise<Roots> | Roots | InputRequiredResult;

function urisIn(reply: unknown): Roots {
  return v.is(ROOTS, reply) ? reply.roots.map(({ uri }) => uri) : "unanswered";
}

/** Up to 2025, the server sends a request, and the client notifies it of changes. */
export function rootsByRequest(server: Server): RootsSource {
  let latest: { roots: Promise<Roots> } | undefined;
  const ask = (): Promise<Roots> => {
    const reply = server.request({ method: "roots/list" }, ROOTS, { timeout: NO_TIMEOUT_MS })
      .then(urisIn, (): Roots => "unanswered");
    const asked = {
      roots: new Promise<Roots>((resolve) => {
        const timer = setTimeout(() => resolve("unanswered"), PATIENCE_MS);
        reply.then((roots) => {
          clearTimeout(timer);
          resolve(roots);
          asked.roots = reply;
        });
      }),
    };
    latest = asked;
    return asked.roots;
  };
  server.setNotificationHandler("notifications/roots/list_changed", () => void (latest = undefined));
  return async () => {
    // A call that comes right behind `initialize` can overtake it inside the SDK.
    if (!server.getClientCapabilities()) await new Promise((resolve) => setTimeout(resolve));
    return server.getClientCapabilities()?.roots ? latest?.roots ?? ask() : [];
  };
}

/** From 2026 on, nothing tells of a change, so each call asks. */
export function rootsByRetry({ mcpReq }: ServerContext): Roots | InputRequiredResult {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  if (!v.is(v.object({ roots: v.object({}) }), envelope[CLIENT_CAPABILITIES_META_KEY])) return [];
  const isRetry = mcpReq.inputResponses !== undefined || mcpReq.requestState() !== undefined;
  if (isRetry) return urisIn(mcpReq.inputResponses?.roots);
  return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: "asked for roots" });
}
