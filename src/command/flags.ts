// What every command line of dowse shares. This file parses flags and prints help, both from one table of flags.
//
// host_flags.ts has the flags that set the host's options, output.ts writes to stdout and stderr, and interruption.ts
// turns signals into an abort.
import { badInput, DowseError } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { type OtherName, suggestionFor } from "../util/suggestions.ts";

export interface Flag<State> {
  /** The flag's names, dashes included, such as `"-p --root"`. */
  names: string;
  /** The placeholder for the flag's value in help. Undefined if the flag takes no value. */
  value?: string;
  /** The value may only come after `=`, and may be left out. */
  valueIsOptional?: boolean;
  /** A flag without help text is not listed in help. */
  help?: string;
  /** The option or field that the flag sets, so that an error about that field can name the flag. */
  field?: string;
  set(state: State, value: string, name: string): void;
}

export interface Parsing<State> {
  table: Flag<State>[];
  state: State;
  /** Whether parsing ends at the first positional argument, as it does at a subcommand. */
  stopsAtWord?: boolean;
  /** What other tools call these flags. */
  others?: OtherName[];
  /** The flag that a bare number such as `-3` sets. */
  digitsMean?: string;
  /** The long names that may be abbreviated to any unambiguous prefix. */
  abbreviates?: string[];
  /** Whether `-A=3` is `-A3`. */
  shortTakesEquals?: boolean;
}

/**
 * Applies the flags among `args` in order, and returns the other words. As with getopt, short flags bundle and a
 * value may start with a dash, which `parseArgs` of `node:util` either refuses or leaves unchecked.
 */
export function parseFlags<State>(args: string[], parsing: Parsing<State>): string[] {
  const { table, state, stopsAtWord, others, digitsMean, abbreviates = [], shortTakesEquals } = parsing;
  const flags = new Map(table.flatMap((flag) => flag.names.split(" ").map((name) => [name, flag] as const)));
  const words: string[] = [];
  const rest = [...args];
  const flagNamed = (name: string): Flag<State> => {
    const meant = flags.has(name) || !name.startsWith("--")
      ? [name]
      : abbreviates.filter((own) => own.startsWith(name));
    const [flag, another] = new Set(meant.map((own) => flags.get(own)));
    if (flag && !another) return flag;
    const suggestion = suggestionFor(name, [...flags.keys()], others) ?? "--help lists the flags";
    throw badInput(`unknown flag ${excerpt(name, 60)}; ${suggestion}`);
  };
  const apply = (name: string, attached: string | undefined): void => {
    const flag = flagNamed(name);
    if (!flag.value && attached !== undefined) throw badInput(`the flag ${name} takes no value`);
    const value = flag.value && !flag.valueIsOptional ? attached ?? rest.shift() : attached ?? "";
    if (value === undefined) throw badInput(`the flag ${name} needs a value: ${flag.value}`);
    flag.set(state, value, name);
  };
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") return [...words, ...rest];
    if (arg.startsWith("--")) {
      const cut = arg.indexOf("=");
      if (cut < 0) apply(arg, undefined);
      else apply(arg.slice(0, cut), arg.slice(cut + 1));
    } else if (arg.length > 1 && arg.startsWith("-")) {
      for (let at = 1; at < arg.length; at++) {
        const [digits] = /^\d*/.exec(arg.slice(at)) ?? [""];
        if (digitsMean && digits) {
          apply(digitsMean, digits);
          at += digits.length - 1;
          continue;
        }
        const takesValue = flagNamed(`-${arg[at]}`).value !== undefined;
        const valueAt = at + 1 + Number(shortTakesEquals === true && arg[at + 1] === "=");
        apply(`-${arg[at]}`, takesValue && at + 1 < arg.length ? arg.slice(valueAt) : undefined);
        if (takesValue) break;
      }
    } else if (stopsAtWord) return [arg, ...rest];
    else words.push(arg);
  }
  return words;
}

/** Rewrites an error that starts with a field's name so that it names the flag which the user typed. */
export function withFlagName<State>(error: unknown, table: Flag<State>[]): unknown {
  if (!(error instanceof DowseError)) return error;
  const [subject, field] = /^(\w+)(?:\[\d+\])?(?= )/.exec(error.message) ?? [""];
  const flag = field && field === error.field && table.find((flag) => flag.field === field);
  if (!flag) return error;
  return new DowseError(error.code, flag.names.split(" ").at(-1) + error.message.slice(subject.length), error.field);
}

export function wholeNumber(value: string, flag: string): number {
  if (/^\d{1,15}$/.test(value)) return Number(value);
  throw badInput(`the flag ${flag} needs a whole number, but got "${excerpt(value, 60)}"`);
}

function usageOf<State>({ names, value, valueIsOptional }: Flag<State>): string {
  const listed = names.replaceAll(" ", ", ");
  if (!value) return listed;
  return valueIsOptional ? listed + value : `${listed} ${value}`;
}

export function helpOf<State>(table: Flag<State>[]): string {
  const shown = table.filter(({ help }) => help);
  const width = Math.max(...shown.map((flag) => usageOf(flag).length));
  return shown.map((flag) => `  ${usageOf(flag).padEnd(width)}  ${flag.help}`).join("\n");
}
