// For globs that selected no file, finds what almost matches: folders, links, another case, or a similar name.
import { nameOfEntry } from "../../fs/file_system.ts";
import { splitPath } from "../../fs/path.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Steps } from "../../util/steps.ts";
import { editsBetween, excerpt } from "../../util/strings.ts";
import { type GlobFilters, GlobSelection } from "../../walk/selection.ts";
import type { Probe } from "./probe.ts";
import { countedNames, foldersHint, matchIn } from "./wording.ts";

/** What one name costs of the budget of files. It is far cheaper than a read. */
const COST_OF_NAME = 0.2;
const MAX_FOLDER_GLOBS = 4;
const LITERAL_NAME = /^\**([^*?[\\]{4,64}?)(\.?\*+)?$/;

/** `skipped` are the matching files that were left out, which another hint reports. */
export function* nearPaths(
  filters: GlobFilters,
  probe: Probe,
  skipped: string[],
): Steps<{ hint?: string; isCut: boolean }> {
  // Two globs may reach the same folder.
  const [links, folders, inOtherCase] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let nearest = { path: "", edits: Infinity };
  const groups = [...groupedBy(filters.include.map(splitPath), ([folder]) => folder)];
  let isCut = groups.length > MAX_FOLDER_GLOBS;
  for (const [folder, globs] of groups.slice(0, MAX_FOLDER_GLOBS)) {
    const names = globs.map(([, name]) => name);
    const anyCase = GlobSelection.of({ include: names.map(inEitherCase), exclude: [], types: [] });
    const literals = names.flatMap((name) => LITERAL_NAME.exec(name)?.[1].toLowerCase() ?? []);
    const include = [`${inEitherCase(folder)}*`];
    const left = yield* probe.walk({ ...probe.job.walk, filters: { ...filters, include }, selectsFolders: true }, {
      file({ name, shown }) {
        probe.budget.files -= COST_OF_NAME;
        if (anyCase.file(name) !== "unwanted") inOtherCase.add(shown);
        else {
          const edits = literals.reduce((least, literal) => Math.min(least, editsToName(literal, name)), Infinity);
          if (edits < nearest.edits) nearest = { path: shown, edits };
        }
        return true;
      },
      folder({ shown }) {
        if (anyCase.file(splitPath(shown.slice(0, -1))[1]) !== "unwanted") folders.add(shown);
      },
      omitted({ shown }, { cause }, entry) {
        if (cause !== "link" || anyCase.file(nameOfEntry(entry)) === "unwanted") return;
        if (!skipped.includes(shown)) links.add(shown);
      },
    });
    isCut ||= left.length > 0;
  }
  const isAll = !isCut && skipped.length === 0;
  const hints = [
    inOtherCase.size > 0 && `in another case, ${isCut ? "at least " : ""}${matchIn([...inOtherCase])}`,
    folders.size > 0 && `${isAll ? "only " : ""}${foldersHint([...folders])}`,
    links.size > 0 && `${isAll ? "only " : ""}${countedNames([...links], "link matches", "links match")}`,
    skipped.length === 0 && nearest.path && `the nearest name is ${excerpt(nearest.path)}`,
  ];
  return { hint: hints.find(Boolean) || undefined, isCut };
}

function inEitherCase(glob: string): string {
  return glob.replace(/\\.|\[[^\]]+\]|\p{L}/gsu, (part) => {
    const cases = new Set([part, part.toLowerCase(), part.toUpperCase()].filter(({ length }) => length === 1));
    return cases.size > 1 ? `[${[...cases].join("")}]` : part;
  });
}

/** The edit distance to the whole name, or else to its stem. `Infinity` if it is too far. */
function editsToName(literal: string, name: string): number {
  const whole = name.toLowerCase();
  const stemOf = (text: string): string => text.replace(/(?<=.)\.[^.]*$/, "");
  const allowed = Math.min(2, Math.floor(stemOf(literal).length / 4));
  const edits = (a: string, b: string): number => {
    const count = Math.abs(a.length - b.length) <= allowed ? editsBetween(a, b) : Infinity;
    return count <= allowed ? count : Infinity;
  };
  return Math.min(edits(literal, whole), edits(stemOf(literal), stemOf(whole)) + 0.5);
}
