// `dowse glob`, `dowse references` and the like: a tool's text for people, with its fields as flags.
import * as v from "valibot";
import { toolNamed } from "../api/offer.ts";
import { OTHER_FIELDS, OTHER_OPTIONS, OTHER_TOOL_FLAGS } from "../api/other_names.ts";
import { Session } from "../api/session.ts";
import { type Flag, helpOf, parseFlags, wholeNumber, withFlagName } from "../command/flags.ts";
import { HOST_FLAGS, type HostArgs, setupOf } from "../command/host_flags.ts";
import { interruption } from "../command/interruption.ts";
import { print } from "../command/output.ts";
import { badInput } from "../util/errors.ts";
import { excerpt, withArticle } from "../util/strings.ts";
import { EXIT_CODES } from "./json.ts";

type Request = Record<string, unknown>;

function flagsOf(field: string, schema: v.GenericSchema, request: Request): Flag<HostArgs>[] {
  const names = `--${field.replaceAll("_", "-")}`;
  const help = v.getDescription((schema as v.OptionalSchema<v.GenericSchema, undefined>).wrapped ?? schema);
  if (v.is(schema, true)) {
    const set = (_: unknown, value: string): void => {
      if (!/^(true|false|)$/.test(value)) {
        throw badInput(`the flag ${names} takes true or false, but got "${excerpt(value)}"`);
      }
      request[field] = value !== "false";
    };
    const off = { names: `--no-${names.slice(2)}`, set: () => set(undefined, "false") };
    return [{ names, value: "[=false]", valueIsOptional: true, help, set }, off];
  }
  if (v.is(schema, 1)) {
    return [{ names, value: "N", help, field, set: (_, value) => request[field] = wholeNumber(value, names) }];
  }
  const isList = v.is(schema, []);
  const set = (_: unknown, value: string): unknown =>
    request[field] = isList ? [request[field] ?? [], value].flat() : value;
  return [{ names, value: "TEXT", help, field, set }];
}

/** Positional arguments fill the fields named in `places`. The last of those takes all the remaining arguments. */
export async function runTool(name: string, places: string[], args: string[], hostArgs: HostArgs): Promise<number> {
  const tool = toolNamed(name);
  const request: Request = {};
  const own = Object.entries(tool.shape.entries).flatMap(([field, schema]) => flagsOf(field, schema, request));
  const others = [...OTHER_TOOL_FLAGS, ...OTHER_FIELDS, ...OTHER_OPTIONS];
  for (const [at, word] of parseFlags(args, { table: [...HOST_FLAGS, ...own], state: hostArgs, others }).entries()) {
    const field = places[Math.min(at, places.length - 1)];
    const words = [request[field] ?? [], word].flat();
    request[field] = v.is(tool.shape.entries[field], []) ? words : words.join(" ");
  }
  const usage = `dowse ${name} [FLAGS] ${places.join(" ").toUpperCase()}…`;
  if (hostArgs.asks) {
    await print(`${usage}\n\n${tool.description}\n\n${helpOf(own)}`);
    return 0;
  }
  const missing = places.find((field) => !v.is(tool.shape.entries[field], request[field]));
  if (missing) throw badInput(`${withArticle(missing)} is needed: ${usage}`);
  const setup = await setupOf(hostArgs, { signal: interruption() });
  const session = new Session({ ...setup, settings: { ...setup.settings, useCliWording: true } });
  const { text, status } = await session.run(tool, request).catch((error) => {
    throw withFlagName(error, own.filter(({ field }) => !places.includes(field ?? "")));
  });
  await print(text);
  return EXIT_CODES[status];
}
