// Turns the names in a `read` into lines of files.
import { comparePoints, type Definition } from "../../symbols/definition.ts";
import { chosenOf, closestOf, definitionsNamed, isInTest, isProsePath, type Named } from "../../symbols/lookup.ts";
import { readingsOf } from "../../symbols/names.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { findCandidateFiles } from "../../toolkit/definitions/candidate_files.ts";
import { spanOf } from "../../toolkit/definitions/outline_rows.ts";
import {
  NO_PARSER,
  noSymbol,
  type Opened,
  REDACTED_NAMES,
  type SymbolFiles,
} from "../../toolkit/definitions/symbol_files.ts";
import { hintNotice, notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { badInput } from "../../util/errors.ts";
import { comparePaths, counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import { otherDefinitionsNotice } from "./text.ts";

/** Once a definition is known, a file is parsed only while less text than this has been, by its likelihood. */
const PARSED_LENGTHS = [1 << 20, 2 << 20, 4 << 20];

/** Code comes before tests, and both before headings and keys. In each, what only refers to the name comes last. */
const RANKS = { refers: 1, test: 2, prose: 4 };

export interface Found extends Named {
  opened: Opened;
}

/** A definition, without the file's text. */
interface Placed extends Named {
  path: string;
  /** 0 for a real definition; the higher, the less likely it is meant. */
  rank: number;
}

export class SymbolFinder {
  readonly found: Found[] = [];
  /** For each name that several places define, a row for each. */
  readonly lists: string[][] = [];
  /** A message for each name that nothing defines. */
  readonly missing: string[] = [];
  readonly notices: Notice[] = [];
  readonly #files: SymbolFiles;

  constructor(files: SymbolFiles) {
    this.#files = files;
  }

  async inFiles(names: string[], places: Place[]): Promise<void> {
    const { deadline, settings } = this.#files.context;
    const parsed: Opened[] = [];
    for (const place of places) {
      const opened = await this.#files.errors.attempt(this.#files.open(place));
      if (typeof opened === "object") parsed.push(opened);
      else if (opened === NO_PARSER) {
        const message = `${excerpt(place.shown, 300)} has no parser: read it by line_range`;
        this.#files.errors.add(badInput(message, "symbol"));
      }
    }
    if (parsed.length === 0) return;
    for (const wanted of names) {
      const before = this.found.length;
      for (const opened of parsed) {
        const all = closestOf(await deadline.run(definitionsNamed(opened.symbols, wanted)) ?? []);
        const chosen = new Set(chosenOf(all));
        for (const each of chosen) this.found.push({ ...each, opened });
        const others = all.filter((each) => !chosen.has(each));
        const path = places.length > 1 ? opened.file.shown : undefined;
        if (others.length > 0) this.notices.push(otherDefinitionsNotice(others, path, settings));
      }
      if (deadline.reason) return;
      if (this.found.length > before || await this.#inherited(wanted, parsed.map(({ file }) => file.shown))) continue;
      this.missing.push(noSymbol(wanted, parsed));
      for (const opened of parsed) this.#files.noteUnparsedLines(opened, wanted);
    }
    if (this.missing.length > 0 && parsed.some(({ file }) => file.redactor)) this.notices.push(REDACTED_NAMES);
  }

  /** Looks for one name in these files and folders, or else in the whole workspace. */
  async anywhere(wanted: string, paths: string[]): Promise<void> {
    const { deadline } = this.#files.context;
    const candidates = await findCandidateFiles(wanted, paths, this.#files);
    this.notices.push(...candidates.notices);
    this.#files.withoutParser.clear();
    const places: Placed[] = [];
    const damaged: Opened[] = [];
    let parsedLength = 0;
    let passedOver = 0;
    let isDefined = false;
    for (const { path, likelihood } of candidates.files) {
      if (deadline.reason) break;
      if (isDefined && parsedLength > PARSED_LENGTHS[likelihood]) {
        passedOver++;
        continue;
      }
      const opened = await this.#files.openOneOfMany(path);
      if (!opened) continue;
      parsedLength += opened.symbols.text.length;
      if (opened.symbols.facts.unparsed.length > 0 && places.length === 0) damaged.push(opened);
      for (const named of await deadline.run(definitionsNamed(opened.symbols, wanted)) ?? []) {
        const rank = rankOf(named, path, wanted);
        places.push({ ...named, path, rank });
        isDefined ||= rank === 0 || rank === RANKS.test;
      }
    }
    const name = excerpt(wanted);
    if (places.every(({ distance }) => distance >= 2) && await this.#inherited(wanted, [])) return;
    if (places.length === 0) {
      for (const opened of damaged) this.#files.noteUnparsedLines(opened, wanted);
      this.notices.push(...this.#files.noParserNotices("skipped", `grep for ${name} there`));
      if (candidates.hasRedactedFiles) this.notices.push(REDACTED_NAMES);
      this.notices.push(...await candidates.hints());
      const uses = candidates.files.length > 0
        ? `; grep finds the word in ${counted(candidates.files.length, "file")}`
        : "";
      if (!deadline.reason) this.missing.push(`no definition of ${name} was found${uses}`);
      return;
    }
    if (passedOver > 0) {
      const files = counted(passedOver, "more file");
      this.notices.push(
        notice("limit_reached", `not parsed: ${files} with ${name}; to look there, give a folder as path`),
      );
    }
    await this.#choose(places.sort((a, b) => a.rank - b.rank || comparePaths(a.path, b.path)));
  }

  /** Looks for `Child.method` in the supertypes of `Child`, which is in one of the files if any are given. */
  async #inherited(wanted: string, files: string[]): Promise<boolean> {
    if (readingsOf(wanted)[0].parts.length < 2) return false;
    const { WorkspaceGraph } = await import("../../toolkit/code_graph.ts");
    const before = this.found.length;
    for (
      const { unit, definitions, symbol } of await new WorkspaceGraph(this.#files.context).inherited(wanted, files)
    ) {
      const opened = definitions.length > 0 ? await this.#files.openOneOfMany(unit.path) : undefined;
      const isIt = (each: Definition): boolean =>
        definitions.some(({ start }) => comparePoints(start, each.start) === 0) &&
        each.names.at(-1) === definitions[0].names.at(-1);
      const named = opened?.symbols.definitions.filter(isIt).map((definition) => ({
        definition,
        name: symbol.name,
        distance: 0,
        opened,
      }));
      this.found.push(...chosenOf(named ?? []));
      if (named) this.notices.push(hintNotice(`${excerpt(wanted)} is inherited from ${excerpt(symbol.name, 200)}`));
    }
    return this.found.length > before;
  }

  async #choose(all: Placed[]): Promise<void> {
    // What fits only if some of its parents are passed over counts only if nothing fits better.
    const places = all.some(({ distance }) => distance < 2)
      ? all.filter(({ distance }) => distance < 2)
      : closestOf(all);
    const best = places.filter(({ rank }) => rank === places[0].rank);
    const [{ path }] = best;
    const closest = closestOf(best);
    if (best.some((each) => each.path !== path) || closest.some(({ name }) => name !== closest[0].name)) {
      this.lists.push(places.map(placeWithName));
      return;
    }
    const opened = await this.#files.openOneOfMany(path);
    if (!opened) return;
    const chosen = new Set(chosenOf(closest));
    for (const each of chosen) this.found.push({ ...each, opened });
    const others = new NameList();
    // What lies inside one that is shown, such as a class's constructor, is shown too.
    const isShown = (place: Placed): boolean =>
      place.path === path &&
      [...chosen].some(({ definition: { start, end } }) =>
        start.line <= place.definition.start.line && place.definition.end.line <= end.line
      );
    for (const each of places) {
      if (!isShown(each)) others.add(each.name === closest[0].name ? placeOf(each) : placeWithName(each));
    }
    if (others.count > 0) this.notices.push(notice("hint", `also at ${others}`));
  }
}

/** Returns a place in the form that `path` accepts. */
function placeOf({ path, definition }: Placed): string {
  return `${printable(path)}:${spanOf(definition)}`;
}

function placeWithName(place: Placed): string {
  return `${placeOf(place)} ${excerpt(place.name, 200)}`;
}

function rankOf({ definition, name }: Named, path: string, wanted: string): number {
  const isConstructor = `/${name}`.endsWith(`/${wanted}`.repeat(2)) && definition.parent?.kind !== "module";
  const refers = definition.isDeclaration || definition.kind === "impl" || isConstructor;
  const isTest = isTestPath(path) || isInTest(definition);
  return (refers ? RANKS.refers : 0) + (isTest ? RANKS.test : 0) + (isProsePath(path) ? RANKS.prose : 0);
}
