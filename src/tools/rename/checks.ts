// Finds the one definition that a request means, and refuses those that cannot be renamed.
import { placeOf } from "../../graph/renaming/conflicts.ts";
import { type OutsideTie, outsideTieOf } from "../../graph/renaming/outside.ts";
import type { Renaming } from "../../graph/renaming/renaming.ts";
import type { Subject } from "../../graph/subject.ts";
import type { Located } from "../../graph/subjects.ts";
import { subjectsDeclaredOn } from "../../graph/subjects_by_line.ts";
import { readingsOf } from "../../symbols/names.ts";
import { describeSubject, type WorkspaceGraph } from "../../toolkit/code_graph.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt, NameList } from "../../util/strings.ts";

const MAX_CHOICES = 12;

/** The line of a local means that, and not the function around it. The name of a class means no constructor. */
export async function locateNamed(symbol: string, workspace: WorkspaceGraph): Promise<Located> {
  const located = await workspace.locate(symbol);
  const rest = located.subjects.filter((each) => !isConstructor(each));
  if (rest.length > 0) located.subjects = rest;
  const [[{ line }], [around]] = [readingsOf(symbol), located.subjects];
  if (line === undefined || located.subjects.length !== 1) return located;
  const { unit, offsets } = around;
  const isNamedThere = offsets.some((at) => unit.symbols.index.pointAt(at).line === line);
  const subjects = isNamedThere ? [] : await subjectsDeclaredOn(workspace.graph, unit, line);
  return subjects.length > 0 ? { subjects, others: [] } : located;
}

function isConstructor({ targets: [{ constructors, bounds }] }: Subject): boolean {
  return constructors !== undefined || bounds[0]?.binding.kind === "constructor";
}

export function checkIsRenamable(subject: Subject): void {
  const { unit, symbol, offsets: [at], targets: [{ name, bounds }] } = subject;
  if (isConstructor(subject)) throw badInput(`${excerpt(symbol.name)} is a constructor: rename its class`, "symbol");
  const isEmbedded = bounds[0]?.binding.kind === "variable" &&
    unit.references(([, , offset, , , usage]) => offset === at && usage === "subtype").length > 0;
  if (isEmbedded) {
    throw badInput(`${excerpt(symbol.name)} has the name of the type that it embeds: rename that`, "symbol");
  }
  const isSpelled = unit.symbols.text.startsWith(name, at) && /^[^\s"'`]+$/.test(name);
  if (isSpelled && !/^(?:heading|test|impl)$/.test(symbol.kind)) return;
  throw badInput(`${excerpt(symbol.name)} at ${placeOf(unit, at)} has no name that code could use: edit it`, "symbol");
}

/** Several definitions are one if they are renamed together anyway. */
export function checkIsOne(symbol: string, subjects: Subject[], { sites }: Renaming): void {
  const sure = new Set(sites.filter(({ doubt }) => !doubt).map(({ unit, at }) => `${unit.path}:${at}`));
  if (subjects.slice(1).every(({ key }) => sure.has(key))) return;
  const choices = subjects.slice(0, MAX_CHOICES).map((each) => excerpt(describeSubject(each), 300));
  const more = subjects.length > MAX_CHOICES ? ` and ${subjects.length - MAX_CHOICES} more` : "";
  const message = `${excerpt(symbol)} has ${subjects.length} definitions, so nothing was written. ` +
    `Give one of these as symbol: ${choices.join(", ")}${more}`;
  throw badInput(message, "symbol");
}

export async function checkOutsideTie(
  { family, resolver, spellings, sites }: Renaming,
): Promise<OutsideTie | undefined> {
  const isUsed = sites.some(({ doubt, bindings }) => !doubt && bindings.length === 0);
  const tie = family && resolver && await outsideTieOf(family, { resolver, places: spellings.places, isUsed });
  if (tie?.likelihood !== "certain") return tie;
  throw badInput(`${describeTie(tie, "overrides")}, so it cannot be renamed`, "symbol");
}

function describeTie({ bound: { unit, binding }, types }: OutsideTie, verb: string): string {
  const base = types.length > 0 ? `of ${NameList.of(types)}` : "of a type";
  return `${excerpt(binding.name)} at ${placeOf(unit, binding.at)} ${verb} a member ${base} outside the workspace`;
}

export function tieNotice(tie: OutsideTie | undefined): Notice[] {
  return tie ? [hintNotice(describeTie(tie, "may stand for"))] : [];
}
