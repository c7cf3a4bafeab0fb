// `dowse assets`: the one step that gives a bundle its threads and grammars.
import { copyAssets } from "../api/asset_copy.ts";
import { badInput } from "../util/errors.ts";
import { parseFlags } from "../command/flags.ts";
import { HOST_FLAGS, type HostArgs } from "../command/host_flags.ts";
import { print } from "../command/output.ts";

const USAGE = "dowse assets FOLDER";

export async function runAssetsCommand(args: string[], host: HostArgs): Promise<number> {
  const words = parseFlags(args, { table: HOST_FLAGS, state: host });
  if (host.asks === "help") await print(`${USAGE}\n\nFOLDER is where the bundle lies that holds dowse.`);
  else if (words.length !== 1) throw badInput(`one folder is needed, that of the bundle: ${USAGE}`);
  else await print(await copyAssets(words[0]));
  return 0;
}
