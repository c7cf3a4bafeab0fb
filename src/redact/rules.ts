// The rules as users write them, in the option `hide` and in rules files.
import { DowseError } from "../util/errors.ts";

export const RULES_FILE = ".dowse.json";

/**
 * Text to hide: a bare path, or an object. Numbers count from 1 and both ends are included; columns count characters.
 * A rule with no `lines`, `spans` or `pattern` hides its files whole.
 */
export type HideRule = string | {
  /** A file, a folder or a glob, from the root. Only a rule with a `pattern` may leave it out. */
  path?: string;
  /** Whole lines. */
  lines?: { start: number; end: number }[];
  /** Stretches of text. */
  spans?: { start_line: number; start_column: number; end_line: number; end_column: number }[];
  /** A regular expression. Each match is hidden, or only its first group if it has one. */
  pattern?: string;
};

/** What the rules are applied to: the disk, a source with the same lines, or a revision, where they may have moved. */
export type RuleTarget = "disk" | "source" | "revision";

export interface RedactionSettings {
  /** The host's real root, whatever the source. It is undefined if the disk may not be read. */
  root: string | undefined;
  target: RuleTarget;
  showSecrets: boolean;
  /** Where the digests of hidden lines are stored. Without it they are kept in memory. */
  stateFolder: string | undefined;
  /** Only for a revision that a request names, which no thread reads: the rules file that it has in a folder. */
  pastRulesIn?(folder: string): Promise<Uint8Array | undefined>;
}

/** The error that makes rules fail closed. `holder` is a rules file's path, or the option. */
export function brokenRules(holder: string, mistake: string): DowseError {
  const message = `${holder} has a mistake: ${mistake}. No file is shown or changed until the user corrects it`;
  return new DowseError("EDENIED", message);
}
