// `dowse mcp`: the tools on stdio, through the official SDK.
import { ProtocolError, ProtocolErrorCode, Server, type Tool as Listed } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { badInput } from "../util/errors.ts";
import { Session, toolNamed } from "../api/session.ts";
import { isTooWide } from "../api/options.ts";
import { excerpt } from "../util/strings.ts";
import { suggestionFor } from "../util/suggestions.ts";
import { OTHER_OPTIONS, OTHER_TOOLS } from "../api/other_names.ts";
import { type ToolForms, toolsFor } from "../api/providers.ts";
import { sentencesOf, undescribed } from "../api/schemas.ts";
import { nodeStreams } from "../platform/stdio.ts";
import { VERSION } from "../util/version.ts";
import { helpOf, parseFlags } from "./flags.ts";
import { HOST_FLAGS, type HostArgs, setupOf } from "./host_flags.ts";
import { interruption } from "./interruption.ts";
import { print, warn, writeBytes } from "./output.ts";

/** How long the SDK gets to hand on what it has read, and to send what it has been given. */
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

/** Some hosts show a model only this and the names, until it asks for a tool. */
function instructionsFor(offered: Offered): string {
  const uses = offered.map(({ name, description }) => `${name}: ${sentencesOf(description)[0].split(/,? e\.g\./)[0]}`);
  return ["Use these on the project's files in place of a shell: an answer says what it left out.", ...uses].join("\n");
}

/** The protocol wants an error of its own for this, where any other fault is a result. A tool may be unlisted. */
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
    await print(
      `dowse mcp [FLAGS]\n\nServes the tools on stdio. --lenient and --index are on.\n\n${helpOf(HOST_FLAGS)}`,
    );
    return 0;
  }
  const signal = interruption();
  const setup = await setupOf(hostArgs, { lenient: true, index: true, signal });
  const { root, onDisk } = setup.policy;
  // Many hosts start their servers there, whatever project is open.
  const refusal = onDisk && setup.options.root === undefined && isTooWide(root)
    ? `dowse was started in ${root.real} with no --root, and will not search all of it: ` +
      "add --root and the project's folder to this server's arguments"
    : undefined;
  if (refusal) await warn(refusal);
  const session = new Session(setup);
  const calls = new Set<Promise<unknown>>();
  const { input, output, ended, flush } = nodeStreams(writeBytes);
  const offered = toolsFor({ lean: setup.settings.lean, write: setup.settings.write });
  const instructions = instructionsFor(offered);
  serveStdio(() => {
    const server = new Server({ name: "dowse", version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler("tools/list", () => ({ tools: listOf(offered, hostArgs) }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }) => {
      checkKnown(params.name, offered);
      if (refusal) return { content: [{ type: "text", text: refusal }], isError: true };
      const call = session.call(params.name, params.arguments ?? {}, { signal });
      calls.add(call);
      const { text, status } = await call.finally(() => calls.delete(call));
      return { content: [{ type: "text", text }], ...status === "error" && { isError: true } };
    });
    return server;
  }, { transport: new StdioServerTransport(input, output) });

  // As with the JSON protocol, the end of input lets the calls under way finish.
  await Promise.race([ended, new Promise((resolve) => signal.addEventListener("abort", resolve))]);
  do {
    await Promise.all(calls);
    await new Promise((resolve) => setTimeout(resolve, HANDOVER_MS));
  } while (calls.size > 0);
  await flush();
  return 0;
}
