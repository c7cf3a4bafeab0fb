// The text printer's settings, once the paths and the terminal have decided what the flags left open.
import type { Command } from "../flags/command.ts";
import type { LineSearch } from "../search/line_search.ts";
import type { ColorWriter } from "./color_writer.ts";

export interface Layout {
  command: Command;
  fileNames: boolean;
  headings: boolean;
  lineNumbers: boolean;
  columns: boolean;
  /** The separator between groups of lines, if there is context. */
  groupSeparator: string | undefined;
  newline: string;
  /** Whether CR LF ends a line. On a terminal it does, so that the CR is not shown as a control character. */
  endsInCrlf: boolean;
  multiline: boolean;
  paintsMatches: boolean;
  /** Whether ripgrep would know the place of each match, which changes how it prints a line. */
  locatesMatches: boolean;
}

function hasColumns({ columns, compat, dialect, vimgrep = false }: Command): boolean {
  return columns ?? (compat ? vimgrep : dialect === "rg");
}

export function locatesMatches(command: Command, writer: ColorWriter): boolean {
  const { replacement, vimgrep, onlyMatching, stats } = command;
  const isAsked = replacement !== undefined || vimgrep || onlyMatching || stats;
  return isAsked || writer.isStyled("match") || hasColumns(command);
}

export function layoutOf(command: Command, search: LineSearch, writer: ColorWriter, pathCount: number): Layout {
  const { dialect, compat, before, after, context, crlf = false, vimgrep = false, groupSeparator = "--" } = command;
  const { scan } = search;
  const columns = hasColumns(command);
  const hasGroups = dialect === "grep" ? (before ?? after ?? context) !== undefined : !!(scan?.before || scan?.after);
  const numbersByDefault = !compat || columns || vimgrep || (writer.isTerminal && !search.readsOnlyStdin);
  return {
    command,
    fileNames: command.fileNames ?? (pathCount > 1 || search.hasFolder || vimgrep),
    headings: !vimgrep && (command.headings ?? (writer.isTerminal && dialect === "rg")),
    lineNumbers: command.lineNumbers ?? (dialect === "rg" && numbersByDefault),
    columns,
    groupSeparator: hasGroups ? groupSeparator ?? undefined : undefined,
    newline: crlf ? "\r\n" : "\n",
    endsInCrlf: crlf || writer.escapes,
    multiline: scan?.pattern.multiline ?? false,
    paintsMatches: writer.isStyled("match"),
    locatesMatches: locatesMatches(command, writer),
  };
}
