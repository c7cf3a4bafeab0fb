// `dowse mcp`: the tools on stdio, through the official SDK.
//
// transport.ts reads and writes the messages, and roots.ts asks the client for its roots. workspaces.ts keeps a session
// for each folder in use, and router.ts runs a call in the right ones.
import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool as Listed,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolNamed } from "../../api/offer.ts";
import { OTHER_OPTIONS, OTHER_TOOLS } from "../../api/other_names.ts";
import { type ToolForms, toolsFor } from "../../api/providers.ts";
import { sentencesOf, undescribed } from "../../api/schemas.ts";
import { helpOf, parseFlags } from "../../command/flags.ts";
import { HOST_FLAGS, type HostArgs, setupOf } from "../../command/host_flags.ts";
import { interruption } from "../../command/interruption.ts";
import { print } from "../../command/output.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { suggestionFor } from "../../util/suggestions.ts";
import { VERSION } from "../../util/version.ts";
import { type Roots, rootsByRequest, rootsByRetry, type RootsSource } from "./roots.ts";
import type { ToolCall } from "./router.ts";
import { StdioTransport } from "./transport.ts";
import { Workspaces } from "./workspaces.ts";

/** How long the SDK gets at shutdown to dispatch the requests it has read and to send its replies. */
const HANDOVER_MS = 20;

type Offered = ToolForms["portable"][];

function listOf(offered: Offered, { github }: HostArgs): Listed[] {
  const shapes = offered.map(({ name }) => toolNamed(name).shape);
  return offered.map(({ name, description, input_schema }, at) => {
    const writes = toolNamed(name).writes ?? false;
    const annotations = {
      readOnlyHint: !writes,
      ...writes && { destructiveHint: true },
      openWorldHint: github !== undefined,
    };
    // The list is in each of the model's prompts, so fields that two tools share are described only once.
    const schema = shapes.indexOf(shapes[at]) === at ? input_schema : undescribed(input_schema);
    return { name, description, inputSchema: { ...schema, type: "object" }, annotations };
  });
}

/** Some clients show a model only these instructions and the tools' names until it asks for a tool. */
function instructionsFor(offered: Offered): string {
  const uses = offered.map(({ name, description }) => `${name}: ${sentencesOf(description)[0].split(/,? e\.g\./)[0]}`);
  return ["Use these on the project's files in place of a shell: an answer says what it left out.", ...uses].join("\n");
}

/** MCP wants a protocol error for an unknown tool; other failures are results. Unlisted tools may be called. */
function checkKnown(name: string, offered: Offered): void {
  try {
    toolNamed(name);
  } catch {
    const names = offered.map((tool) => tool.name);
    const suggestion = suggestionFor(name, names, OTHER_TOOLS);
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `Unknown tool: ${excerpt(name, 60)}${suggestion ? `; ${suggestion}` : ""}. Use one of ${names.join(", ")}.`,
    );
  }
}

export async function serveMcp(args: string[], hostArgs: HostArgs): Promise<number> {
  const [word] = parseFlags(args, { table: HOST_FLAGS, state: hostArgs, others: OTHER_OPTIONS });
  if (word !== undefined) throw badInput(`${excerpt(word)} is not a flag: give the workspace as --root DIR`);
  if (hostArgs.asks) {
    const about = "Serves the tools on stdio. --lean and --lenient are on. The default --root is the client's.";
    await print(`dowse mcp [FLAGS]\n\n${about}\n\n${helpOf(HOST_FLAGS)}`);
    return 0;
  }
  const signal = interruption();
  // DOWSE_DAEMON is meant for short-lived commands, and a server often inherits it by accident.
  const host = { ...hostArgs, daemon: hostArgs.daemon ?? false };
  const defaults = { lean: true, lenient: true, signal };
  const setup = await setupOf(host, defaults);
  const workspaces = new Workspaces(host, defaults, setup);
  const answer = async (
    asked: ReturnType<RootsSource>,
    call: ToolCall,
  ): Promise<CallToolResult | InputRequiredResult> => {
    if (isInputRequiredResult(asked)) return asked;
    const { text, isError } = await workspaces.call(await asked, call);
    return { content: [{ type: "text", text }], ...isError && { isError } };
  };
  const calls = new Set<Promise<unknown>>();
  const transport = new StdioTransport();
  const offered = toolsFor({ lean: setup.settings.lean, write: setup.settings.write, only: setup.options.only });
  const instructions = instructionsFor(offered);
  serveStdio(({ era }) => {
    const server = new Server({ name: "dowse", version: VERSION }, { capabilities: { tools: {} }, instructions });
    const rootsOf = !workspaces.takesRoots ? (): Roots => [] : era === "modern" ? rootsByRetry : rootsByRequest(server);
    server.setRequestHandler("tools/list", () => ({ tools: listOf(offered, hostArgs) }));
    server.setRequestHandler("tools/call", ({ params: { name, arguments: input = {} } }, context) => {
      checkKnown(name, offered);
      const call = answer(rootsOf(context), { name, input, signal: context.mcpReq.signal });
      calls.add(call);
      return call.finally(() => calls.delete(call));
    });
    return server;
  }, { transport });

  // As with the JSON protocol, the end of input lets the calls under way finish.
  await Promise.race([transport.ended, new Promise((resolve) => signal.addEventListener("abort", resolve))]);
  do {
    await Promise.allSettled(calls);
    await new Promise((resolve) => setTimeout(resolve, HANDOVER_MS));
  } while (calls.size > 0);
  await transport.close();
  return 0;
}
