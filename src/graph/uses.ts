// Finds the uses of definitions. Text search is the floor: every place that spells a name is a use, ruled out, or a
// mention outside code.
import { escapeRegex } from "../pattern/syntax/quote.ts";
import type { TextFile } from "../redact/text_file.ts";
import { isTestPath } from "../symbols/test_files.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { isReference } from "../syntax/relations.ts";
import { comparePaths } from "../util/strings.ts";
import { areRelated, type CodeGraph } from "./graph.ts";
import { offsetsOf, placesIn } from "./spelling.ts";
import { type Judged, judgePlace, type Sought } from "./places.ts";
import type { Resolver } from "./resolver.ts";
import type { Subject } from "./subject.ts";
import type { Unit } from "./unit.ts";
import { type Use, useAt } from "./use.ts";
import { Judge } from "./verdict.ts";

/** The names by which a module exports what its importers name as they please. */
const UNNAMED_EXPORTS = ["default", "export="];

export interface Findings {
  /** In path order. */
  uses: Use[];
  ruledOut: number;
  /** By file: the first line of a comment or string that spells the name. A file in another language has no line. */
  mentions: Map<string, number | undefined>;
}

export interface UseOptions {
  /** Where uses are sought. */
  paths?: string[];
  /** Whether to pass over the files of tests. */
  skipsTests?: boolean;
  keepsPlaces?: boolean;
  /** Of the files that spell a name, those to look in. It spares parsing to a caller that wants only some uses. */
  select?(paths: string[], subjects: Subject[]): Promise<string[]>;
}

/** The search for one target. */
interface Query extends Sought {
  findings: Findings;
  /** The names that it goes by in more files than one. */
  names: Set<string>;
  /** The places that have been judged. */
  seen: Set<string>;
  /** Uses that are sure unless another file defines the name. */
  linked: Use[];
  hasRival: boolean;
}

export class UseFinder {
  /** The files that spell a name, and those of them that have been looked at. */
  readonly progress = { found: 0, done: 0 };
  readonly skippedTests: Set<string> = new Set();
  readonly #graph: CodeGraph;
  readonly #options: UseOptions;
  /** What the next round searches for. */
  #words = new Set<string>();

  constructor(graph: CodeGraph, options: UseOptions = {}) {
    this.#graph = graph;
    this.#options = options;
  }

  /** One search serves all the subjects. */
  async find(subjects: Subject[]): Promise<Findings[]> {
    const all = subjects.map((): Findings => ({ uses: [], ruledOut: 0, mentions: new Map() }));
    const queries: Query[] = [];
    for (const [at, subject] of subjects.entries()) queries.push(...await this.#queriesFor(subject, all[at]));
    // Each round searches for the aliases that the last one found.
    while (this.#words.size > 0 && !await this.#graph.hasStopped()) {
      const words = [...this.#words];
      this.#words = new Set();
      await this.#searchFor(words, queries);
      if (this.#options.paths?.length) await this.#findAliasesAnywhere(words, queries);
    }
    for (const { linked, hasRival, subject } of queries) {
      for (const use of hasRival ? linked : []) if (use.path !== subject.unit.path) use.doubt = "several definitions";
    }
    for (const { uses } of all) uses.sort((a, b) => a.path === b.path ? a.at - b.at : comparePaths(a.path, b.path));
    return all;
  }

  async #queriesFor(subject: Subject, findings: Findings): Promise<Query[]> {
    const resolver = await this.#graph.resolverOf(subject.unit);
    const queries = subject.targets.map((target): Query => ({
      subject,
      target,
      findings,
      judge: resolver && target.bounds.length > 0 ? new Judge(resolver, target.bounds) : undefined,
      names: new Set(),
      seen: new Set(),
      linked: [],
      hasRival: false,
    }));
    for (const query of queries) {
      await this.#addName(query, query.target.name, subject.unit, resolver);
      if (resolver) await this.#aliasesIn(query.target.bounds[0]?.unit ?? subject.unit, query, resolver);
    }
    return queries;
  }

  /** A file outside `paths` may export the target under the name by which those inside use it. */
  async #findAliasesAnywhere(words: string[], all: Query[]): Promise<void> {
    const { sources } = this.#graph.project;
    const queries = all.filter(({ judge }) => judge);
    if (queries.length === 0) return;
    const isUnnamed = queries.some(({ names }) => UNNAMED_EXPORTS.some((name) => names.has(name)));
    const paths = (await (isUnnamed ? sources.search(words) : sources.searchPattern(renamingPattern(words))))
      .filter((path) => queries.some(({ subject }) => areRelated(languageOf(path, "")?.name, subject.unit.language)));
    for await (const [, unit] of this.#graph.unitsSpelling(paths, words)) {
      const resolver = unit && await this.#graph.resolverOf(unit);
      if (unit && resolver) { for (const query of queries) await this.#aliasesIn(unit, query, resolver); }
    }
  }

  /** The files that spell a word and could use a target. Those in other languages are noted as mentions. */
  async #codeSpelling(words: string[], queries: Query[]): Promise<string[]> {
    const { project } = this.#graph;
    const { paths, skipsTests, select } = this.#options;
    const languages = [...new Set(queries.map(({ subject }) => subject.unit.language))];
    const code: string[] = [];
    for (const path of await project.sources.search(words, paths)) {
      const language = await project.languageOf(path);
      if (skipsTests && isTestPath(path)) this.skippedTests.add(path);
      else if (languages.some((each) => areRelated(language, each))) code.push(path);
      else if (!select) {
        const text = words.length === 1 ? words[0] : (await project.file(path))?.visibleText() ?? "";
        for (const { target, findings } of queries) {
          if (offsetsOf(target.name, text, language).length > 0) findings.mentions.set(path, undefined);
        }
      }
    }
    return select ? select(code, queries.map(({ subject }) => subject)) : code;
  }

  async #searchFor(words: string[], queries: Query[]): Promise<void> {
    const { project } = this.#graph;
    const code = await this.#codeSpelling(words, queries);
    this.progress.found += code.length;
    const names = [...new Set(queries.flatMap(({ names }) => [...names]))];
    for await (const [path, parsed] of this.#graph.unitsSpelling(code, names)) {
      const file = await project.file(path);
      const unit = parsed ?? await project.unparsedUnit(path);
      if (!unit || !file) continue;
      const resolver = await this.#graph.resolverOf(unit);
      for (const query of queries) {
        if (areRelated(unit.language, query.subject.unit.language)) await this.#lookIn(unit, file, query, resolver);
      }
      if (!this.#graph.deadline.reason) this.progress.done++;
    }
  }

  async #addName(query: Query, name: string, unit: Unit, resolver: Resolver | undefined): Promise<void> {
    const isUnnamed = resolver?.dialect.marksExports && UNNAMED_EXPORTS.includes(name);
    if (query.names.has(name)) return;
    query.names.add(name);
    for (const word of isUnnamed ? await resolver.dialect.wordsOfModule(unit) : [name]) this.#words.add(word);
  }

  /** The other names that a file gives the target. Those that it exports are searched for in turn. */
  async #aliasesIn(unit: Unit, query: Query, resolver: Resolver): Promise<string[]> {
    const { judge, names } = query;
    const isUnnamed = UNNAMED_EXPORTS.some((name) => names.has(name));
    const aliases: string[] = [];
    for (const binding of judge ? unit.relations.bindings : []) {
      if (binding.kind !== "import") continue;
      const term = unit.terms[binding.value ?? 0];
      const mayBe = isReference(term)
        ? (isUnnamed && term[1] === "default") ||
          (term[1] !== binding.name && (names.has(term[1]) || aliases.includes(term[1])))
        : isUnnamed;
      if (!mayBe || await judge?.ofDeclaration({ unit, binding }) !== "sure") continue;
      aliases.push(binding.name);
      const isExported = resolver.dialect.marksExports
        ? binding.exported
        : unit.scopes[binding.scope].kind !== "function";
      if (isExported) await this.#addName(query, binding.name, unit, resolver);
    }
    return aliases;
  }

  async #lookIn(unit: Unit, file: TextFile, query: Query, resolver: Resolver | undefined): Promise<void> {
    const { findings, subject, seen, target } = query;
    const { symbols, path } = unit;
    const aliases = resolver ? await this.#aliasesIn(unit, query, resolver) : [];
    for (const name of new Set([...query.names, ...aliases])) {
      const isUnnamed = query.judge && UNNAMED_EXPORTS.includes(name);
      for (const place of placesIn(unit, name)) {
        const { at, references } = place;
        const key = `${path}:${at}`;
        const isOwn = path === subject.unit.path && subject.offsets.includes(at);
        if (isOwn || seen.has(key) || (isUnnamed && references.length === 0)) continue;
        if (await this.#graph.hasStopped()) return;
        seen.add(key);
        const judged = await judgePlace(place, query, resolver);
        query.hasRival ||= place.bindings.some((binding) => query.judge?.isRival({ unit, binding }));
        if (this.#graph.deadline.reason) return;
        if (judged === "mention") {
          if (name === target.name && !findings.mentions.has(path)) {
            findings.mentions.set(path, symbols.index.pointAt(at).line);
          }
        } else if (judged.verdict === "ruled out") {
          findings.ruledOut += Number(name === target.name || aliases.includes(name));
        } else this.#add(useAt(unit, file, { at, name, kind: judged.kind }), judged, query, unit);
      }
    }
  }

  #add(use: Use, { verdict, reference }: Judged, { findings, linked }: Query, unit: Unit): void {
    if (verdict === "linked") linked.push(use);
    else if (verdict !== "sure" && verdict !== "ruled out") use.doubt = verdict;
    if (this.#options.keepsPlaces) use.place = { unit, definition: unit.definitionAt(use.at), reference };
    if (this.admits(use)) findings.uses.push(use);
  }

  /** Whether a use is wanted. One in a test that is not is counted as skipped. */
  admits({ isInTest, path }: Use): boolean {
    const isSkipped = isInTest && this.#options.skipsTests === true;
    if (isSkipped) this.skippedTests.add(path);
    return !isSkipped;
  }
}

/** Matches at least each line that gives one of the names another: `f as g`, `f: g`, `g = f` or `default f`. */
function renamingPattern(names: string[]): string {
  const name = `(?:${names.map(escapeRegex).join("|")})`;
  return `${name}\\s*(?:\\bas\\b|:\\s*[\\w$]+\\s*(?:[,}]|$))|(?:[:=]|default)(?:.*\\.|\\s*)${name}\\s*(?:[,;}/#]|$)`;
}
