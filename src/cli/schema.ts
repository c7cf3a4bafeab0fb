// `dowse schema`: the definitions of the offered tools, in a provider's form.
import { PROVIDERS, toolsFor, type ToolsOptions } from "../api/providers.ts";
import { type Flag, helpOf, parseFlags, withFlagName } from "../command/flags.ts";
import { HOST_FLAGS, type HostArgs } from "../command/host_flags.ts";
import { print } from "../command/output.ts";
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

export async function printSchema(args: string[], host: HostArgs): Promise<number> {
  const form: ToolsOptions = {};
  const own: Flag<HostArgs>[] = [
    {
      names: "--provider",
      field: "provider",
      value: "P",
      help: `${PROVIDERS.join(", ")}. Default: portable.`,
      set: (_, value) => form.provider = value as ToolsOptions["provider"],
    },
    { names: "--strict", help: "Have the API hold the model to the schemas.", set: () => form.strict = true },
  ];
  const [word] = parseFlags(args, { table: [...own, ...HOST_FLAGS], state: host });
  if (word !== undefined) throw badInput(`${excerpt(word)} is not a flag: give a provider as --provider P`);
  if (host.asks === "help") {
    await print(
      `dowse schema [--lean] [--write] [--tools A,B] [FLAGS]\n\nPrints the tools for a model's API.\n\n${helpOf(own)}`,
    );
    return 0;
  }
  const { lean, write, only } = host.options;
  try {
    await print(JSON.stringify(toolsFor({ ...form, lean, write, only }), null, 2));
  } catch (error) {
    throw withFlagName(error, own);
  }
  return 0;
}
