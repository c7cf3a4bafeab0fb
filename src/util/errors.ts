import { excerpt } from "./strings.ts";

/** Why a request failed. */
export type ErrorCode = "EBADINPUT" | "ENOENT" | "EOUTSIDE" | "EDENIED" | "ESTALE" | "ESOURCE" | "EINTERNAL";

/** The one error that dowse throws. Finding nothing is an answer, never an error. */
export class DowseError extends Error {
  /** The kind of failure. */
  readonly code: ErrorCode;
  /** The request field or host option at fault, where there is one. */
  readonly field: string | undefined;

  /** Makes an error. */
  constructor(code: ErrorCode, message: string, field?: string) {
    super(message);
    this.name = "DowseError";
    this.code = code;
    this.field = field;
  }
}

export function badInput(message: string, field?: string): DowseError {
  return new DowseError("EBADINPUT", message, field);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export function asDowseError(error: unknown): DowseError {
  return error instanceof DowseError ? error : new DowseError("EINTERNAL", `internal error: ${messageOf(error)}`);
}

/** Whether the error only says that nothing is at the path. */
export function isMissing(error: unknown): boolean {
  const code = codeOf(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "gone since it was listed",
  ENAMETOOLONG: "path too long",
  EISDIR: "it is a folder",
  ELOOP: "a loop of links",
  EBUSY: "in use by another program",
  EIO: "disk error",
  ENOSPC: "no space left on the disk",
  EROFS: "read-only file system",
  EMFILE: "too many open files",
};

/** A few words for a failed read or write, the same on every runtime. */
export function causeOf(error: unknown): string {
  if (error instanceof DowseError) return error.message;
  const code = codeOf(error);
  return code === undefined ? messageOf(error) : CAUSES[code] ?? code;
}

/** `outcome` says what state the failure has left. */
export function cannotWrite(shown: string, error: unknown, outcome = "nothing was changed"): DowseError {
  if (error instanceof DowseError) return error;
  return new DowseError("ESOURCE", `${excerpt(shown, 300)} cannot be written: ${causeOf(error)}; ${outcome}`);
}

/** Runs a step whose failure does not matter. Returns undefined if it throws. */
export function quietly<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
