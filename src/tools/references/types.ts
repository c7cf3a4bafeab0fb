import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import type { Answer } from "../../toolkit/types.ts";

/** A question about who uses a definition. */
export interface ReferencesRequest {
  /** Names as code spells them, such as `Client.close`, `a.ts:close` or `a.ts:42`; or files. */
  symbol: string | string[];
  /** Files or folders in which uses are sought. The definition may lie elsewhere. */
  path?: string | string[];
  /** False leaves out the uses in tests. */
  tests?: boolean;
  /** Only the calls; or all that extend or implement a type, or override a method. */
  only?: "calls" | "subtypes";
  /** From 1 to 5. Each further level gives the users of the definitions that hold the uses of the last. */
  depth?: number;
  /** The most uses to give. 200 by default; 0 means no limit. */
  limit?: number;
  /** How many uses to pass over. */
  offset?: number;
  /** Stops after this long and answers with what it has. 30000 by default; 0 means no limit. */
  timeout_ms?: number;
}

/** A definition that `references` answers for. */
export interface ReferencedDefinition extends MatchSymbol {
  /** Relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** If a file was asked about: how many uses other files have, unsure ones too. */
  uses?: number;
}

/** A place that uses a definition, or may. */
export interface Reference {
  /** Relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** From 1. */
  line: number;
  /** In characters, from 1. */
  column: number;
  /** An override counts as a `subtype`. */
  kind: "call" | "import" | "subtype" | "other";
  /** Whether scopes, imports and types lead to the definition, at this level and those before it. */
  sure: boolean;
  /** If it is not sure: why, in a word or two. */
  reason?: string;
  /** The innermost definition around it, or null. */
  symbol: MatchSymbol | null;
  /** 1 for a use of the definition itself. */
  depth: number;
  /** If there are several `definitions`: the index of the one that it leads to. */
  definition?: number;
}

/** The answer of `references`. */
export interface ReferencesAnswer extends Answer {
  /** What was asked about. If a name has too many, these are to choose from, and none is answered for. */
  definitions: ReferencedDefinition[];
  /** The uses that the text shows. */
  references: Reference[];
  /** How many places spell the name and provably mean something else. */
  ruled_out: number;
}
