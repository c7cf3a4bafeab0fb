// Asks the MCP client for its roots, under either generation of the protocol.
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as v from "valibot";

/** How long a call waits for the roots. A later reply still counts for later calls. */
const ROOTS_TIMEOUT_MS = 3000;
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Looser than the SDK's, which refuses the whole list for one root that is not a file URI. */
const ROOTS = v.object({ roots: v.array(v.object({ uri: v.string() })) });

/** The roots' URIs; empty for a client without roots. `unanswered` if the client has roots but did not reply. */
export type Roots = string[] | "unanswered";

/** Returns the roots for a call, or the result that asks the client to send the call again with them. */
export type RootsSource = (context: ServerContext) => Promise<Roots> | Roots | InputRequiredResult;

function urisIn(reply: unknown): Roots {
  return v.is(ROOTS, reply) ? reply.roots.map(({ uri }) => uri) : "unanswered";
}

/** For protocol versions up to 2025: the server requests the roots, and the client notifies it of changes. */
export function rootsByRequest(server: Server): RootsSource {
  let latest: { roots: Promise<Roots> } | undefined;
  const ask = (): Promise<Roots> => {
    const reply = server.request({ method: "roots/list" }, ROOTS, { timeout: NO_TIMEOUT_MS })
      .then(urisIn, (): Roots => "unanswered");
    const asked = {
      roots: new Promise<Roots>((resolve) => {
        const timer = setTimeout(() => resolve("unanswered"), ROOTS_TIMEOUT_MS);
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

/** For protocol versions from 2026: there is no change notification, so each call asks again. */
export function rootsByRetry({ mcpReq }: ServerContext): Roots | InputRequiredResult {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  if (!v.is(v.object({ roots: v.object({}) }), envelope[CLIENT_CAPABILITIES_META_KEY])) return [];
  const isRetry = mcpReq.inputResponses !== undefined || mcpReq.requestState() !== undefined;
  if (isRetry) return urisIn(mcpReq.inputResponses?.roots);
  return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: "asked for roots" });
}
