// Every place that spells one name. An alias keeps its own name in a rename, so no other place can need a change.
import type { TextFile } from "../../redact/text_file.ts";
import { areRelated, type CodeGraph } from "../graph.ts";
import { type Place, placesIn } from "../spelling.ts";
import type { Bound } from "../values.ts";

/** Where a definition can be named. */
export interface Reach {
  language: string;
  /** Only for a local: its file, and the span of its scope. */
  local?: { path: string; from: number; to: number };
}

export interface Spellings {
  /** In path order. */
  places: (Place & { file: TextFile })[];
  /** The files of other languages, and the documents, that have the name. */
  otherFiles: string[];
}

export async function spellingsOf(graph: CodeGraph, name: string, { language, local }: Reach): Promise<Spellings> {
  const { project } = graph;
  const code: string[] = [];
  const spellings: Spellings = { places: [], otherFiles: [] };
  for (const path of local ? [local.path] : await project.sources.search([name])) {
    (areRelated(await project.languageOf(path), language) ? code : spellings.otherFiles).push(path);
  }
  for await (const [path, parsed] of graph.unitsSpelling(code, [name])) {
    const [file, unit] = [await project.file(path), parsed ?? await project.unparsedUnit(path)];
    if (!file || !unit) continue;
    for (const place of placesIn(unit, name)) {
      if (!local || (local.from <= place.at && place.at < local.to)) spellings.places.push({ ...place, file });
    }
  }
  return spellings;
}

export function boundsOf({ places }: Spellings): Bound[] {
  return places.flatMap(({ unit, bindings }) => bindings.map((binding) => ({ unit, binding })));
}
