// Finds the uses of definitions. Text search is the floor: every place that spells a name is a use, ruled out, or a
// mention outside code.
import type { TextFile } from "../redact/text_file.ts";
import { clip } from "../scan/clip.ts";
import type { Definition } from "../symbols/definition.ts";
import { FileSymbols, type MatchSymbol } from "../symbols/file_symbols.ts";
import { isInTest } from "../symbols/lookup.ts";
import { isTestCode, isTestPath, mayHoldTests } from "../symbols/test_files.ts";
import { overlaps } from "../syntax/facts.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { type Binding, isReference, type Reference, type Usage } from "../syntax/relations.ts";
import { groupedBy } from "../util/groups.ts";
import { comparePaths, countChars } from "../util/strings.ts";
import { areRelated, type CodeGraph, offsetsOf } from "./graph.ts";
import { takes } from "./overloads.ts";
import type { Resolver } from "./resolver.ts";
import type { Subject, Target } from "./subject.ts";
import { Unit } from "./unit.ts";
import { type Doubt, Judge, type Verdict } from "./verdict.ts";

/** An alias of an alias of an alias. */
const MAX_ROUNDS = 6;
const MAX_LINE_CHARS = 160;
/** The names by which a module exports what its importers name as they please. */
const UNNAMED_EXPORTS = ["default", "export="];

export interface Use {
  path: string;
  /** The offset of the name, which may be an alias. */
  at: number;
  name: string;
  line: number;
  column: number;
  /** Its line, as it may be shown. */
  text: string;
  kind: Usage;
  /** Undefined if it is sure. */
  doubt: Doubt | undefined;
  /** The innermost definition around it. */
  symbol: MatchSymbol | undefined;
  isInTest: boolean;
  /** Only if they were asked for, since they hold the whole file. */
  place?: { unit: Unit; definition: Definition | undefined; reference: Reference | undefined };
}

export interface Findings {
  /** In path order. */
  uses: Use[];
  ruledOut: number;
  /** By file: the lines of comments and strings that spell the name. There are none for a file in another language. */
  mentions: Map<string, number[]>;
}

export interface UseOptions {
  /** Where uses are sought. */
  paths?: string[];
  /** Whether to pass over the files of tests. */
  skipsTests?: boolean;
  keepsPlaces?: boolean;
}

/** The search for one target. */
interface Quest {
  subject: Subject;
  target: Target;
  findings: Findings;
  judge: Judge | undefined;
  /** The names that it goes by in more files than one. */
  names: Set<string>;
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
    const quests: Quest[] = [];
    for (const [at, subject] of subjects.entries()) {
      const resolver = await this.#graph.resolverOf(subject.unit);
      for (const target of subject.targets) {
        const judge = resolver && target.bounds.length > 0 ? new Judge(resolver, target.bounds) : undefined;
        const quest = {
          subject,
          target,
          findings: all[at],
          judge,
          names: new Set<string>(),
          seen: new Set<string>(),
          linked: [],
          hasRival: false,
        };
        quests.push(quest);
        await this.#addName(quest, target.name, subject.unit, resolver);
        // Its own file may export it under another name, though uses are not sought there.
        if (resolver) await this.#aliasesIn(target.bounds[0]?.unit ?? subject.unit, quest, resolver);
      }
    }
    const searched = new Set<string>();
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const words = [...this.#words].filter((word) => !searched.has(word));
      this.#words = new Set();
      if (words.length === 0 || await this.#graph.hasStopped()) break;
      for (const word of words) searched.add(word);
      await this.#searchFor(words, quests);
    }
    for (const { linked, hasRival, subject } of quests) {
      for (const use of hasRival ? linked : []) if (use.path !== subject.unit.path) use.doubt = "several definitions";
    }
    for (const { uses } of all) uses.sort((a, b) => a.path === b.path ? a.at - b.at : comparePaths(a.path, b.path));
    return all;
  }

  async #searchFor(words: string[], quests: Quest[]): Promise<void> {
    const { project } = this.#graph;
    const languages = [...new Set(quests.map(({ subject }) => subject.unit.language))];
    const code: string[] = [];
    for (const path of await project.sources.search(words, this.#options.paths)) {
      const language = (languageOf(path, "") ?? languageOf(path, /\.\w+$/.test(path) ? "" : await project.text(path)))
        ?.name;
      if (this.#options.skipsTests && isTestPath(path)) this.skippedTests.add(path);
      else if (languages.some((each) => areRelated(language, each))) code.push(path);
      else if (quests.length === 1 && words.includes(quests[0].target.name) && words.length === 1) {
        quests[0].findings.mentions.set(path, []);
      } else {
        const lines = quests.length > 12 ? "" : (await project.file(path))?.visibleText() ?? "";
        for (const { target, findings } of quests) {
          if (offsetsOf(target.name, lines, language).length > 0) findings.mentions.set(path, []);
        }
      }
    }
    this.progress.found += code.length;
    const names = [...new Set(quests.flatMap(({ names }) => [...names]))];
    for await (const [path, parsed] of this.#graph.unitsSpelling(code, names)) {
      const file = await project.file(path);
      const unit = parsed ?? (file && unparsedUnit(file, await project.text(path)));
      if (!unit || !file) continue;
      const resolver = await this.#graph.resolverOf(unit);
      for (const quest of quests) {
        if (areRelated(unit.language, quest.subject.unit.language)) await this.#lookIn(unit, file, quest, resolver);
      }
      if (!this.#graph.deadline.reason) this.progress.done++;
    }
  }

  async #addName(quest: Quest, name: string, unit: Unit, resolver: Resolver | undefined): Promise<void> {
    const isUnnamed = resolver?.dialect.marksExports && UNNAMED_EXPORTS.includes(name);
    quest.names.add(name);
    for (const word of isUnnamed ? await resolver.dialect.wordsOfModule(unit) : [name]) this.#words.add(word);
  }

  /** The other names that a file gives the target. Those that it exports are searched for in turn. */
  async #aliasesIn(unit: Unit, quest: Quest, resolver: Resolver): Promise<string[]> {
    const { judge, names } = quest;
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
      if (isExported) await this.#addName(quest, binding.name, unit, resolver);
    }
    return aliases;
  }

  async #lookIn(unit: Unit, file: TextFile, quest: Quest, resolver: Resolver | undefined): Promise<void> {
    const { findings, subject, seen, target } = quest;
    const { symbols, path } = unit;
    const aliases = resolver ? await this.#aliasesIn(unit, quest, resolver) : [];
    for (const name of new Set([...quest.names, ...aliases])) {
      const isUnnamed = quest.judge && UNNAMED_EXPORTS.includes(name);
      const offsets = offsetsOf(name, symbols.text, unit.language);
      if (offsets.length === 0) continue;
      const references = groupedBy(unit.references(([, spelled]) => spelled === name), ([, [, , at]]) => at);
      const bindings = groupedBy(unit.bindingsNamed(name), ({ at }) => at);
      for (const at of offsets) {
        const key = `${path}:${at}`;
        const isOwn = path === subject.unit.path && subject.offsets.includes(at);
        if (isOwn || seen.has(key) || unit.isHidden(at, name.length) || (isUnnamed && !references.has(at))) continue;
        if (await this.#graph.hasStopped()) return;
        seen.add(key);
        const place = { unit, name, at, references: references.get(at) ?? [], bindings: bindings.get(at) ?? [] };
        const judged = await judgePlace(place, quest, resolver);
        if (this.#graph.deadline.reason) return;
        if (judged === "mention") {
          if (name === target.name) {
            findings.mentions.set(path, [
              ...findings.mentions.get(path)?.slice(0, 50) ?? [],
              symbols.index.pointAt(at).line,
            ]);
          }
        } else if (judged.verdict === "ruled out") {
          findings.ruledOut += Number(name === target.name || aliases.includes(name));
        } else this.#add(useAt(unit, file, { at, name, kind: judged.kind }), judged, quest, unit);
      }
    }
  }

  #add(use: Use, { verdict, reference }: Judged, { findings, linked }: Quest, unit: Unit): void {
    if (verdict === "linked") linked.push(use);
    else if (verdict !== "sure" && verdict !== "ruled out") use.doubt = verdict;
    if (this.#options.keepsPlaces) use.place = { unit, definition: unit.definitionAt(use.at), reference };
    if (this.#options.skipsTests && use.isInTest) this.skippedTests.add(use.path);
    else findings.uses.push(use);
  }
}

interface Place {
  unit: Unit;
  name: string;
  at: number;
  references: [number, Reference][];
  bindings: Binding[];
}

interface Judged {
  verdict: Verdict;
  kind: Usage;
  reference?: Reference;
}

async function judgePlace(place: Place, quest: Quest, resolver: Resolver | undefined): Promise<Judged | "mention"> {
  const { unit, name, at, references, bindings } = place;
  const { regions, unparsed } = unit.symbols.facts;
  const span = { from: at, to: at + name.length };
  const isUnparsed = overlaps(unparsed, span);
  const hasNoFact = references.length + bindings.length === 0;
  if (regions && hasNoFact && (overlaps(regions.comments, span) || (!isUnparsed && overlaps(regions.strings, span)))) {
    return "mention";
  }
  const kind = regions && overlaps(regions.calls, span) ? "call" : "other";
  const { judge, target } = quest;
  if (!judge && resolver && !isUnparsed && !hasNoFact) return unlessResolved(place, quest.subject, resolver);
  if (!judge || !unit.hasRelations) {
    return { verdict: isUnparsed ? "unparsed" : byNameAlone(place, quest.subject, kind), kind };
  }
  if (isUnparsed || hasNoFact) {
    const isInSpecifier = unit.terms.some((term) => term[0] === "module" && term[2] <= at && at < term[3]);
    const verdict = isInSpecifier && !isUnparsed ? "ruled out" : await judge.ofToken(unit, name, at);
    return { verdict: isUnparsed && verdict !== "ruled out" ? "unparsed" : verdict, kind };
  }
  const all: Judged[] = [];
  for (const [id, reference] of references) {
    const call = unit.terms[reference[6]];
    const { constructors } = target;
    const isPassedOver = constructors &&
      (reference[5] !== "call" ||
        (constructors.length > 0 && (call[0] === "call" || call[0] === "new") &&
          !constructors.some((each) => takes(each, call))));
    all.push({
      verdict: isPassedOver ? "ruled out" : await judge.ofReference(unit, id),
      kind: reference[5],
      reference,
    });
  }
  for (const binding of target.constructors ? [] : bindings) {
    quest.hasRival ||= judge.isRival({ unit, binding });
    const verdict = await judge.ofDeclaration({ unit, binding });
    all.push(
      verdict === "subtype"
        ? { verdict: "sure", kind: verdict }
        : { verdict, kind: binding.kind === "import" ? "import" : "other" },
    );
  }
  const isSure = ({ verdict }: Judged): boolean => verdict === "sure" || verdict === "linked";
  const best = all.find(isSure) ?? all.find(({ verdict }) => verdict !== "ruled out");
  const isInSpecifier = best && !isSure(best) &&
    unit.terms.some((term) => term[0] === "module" && term[2] <= at && at < term[3]);
  return best && !isInSpecifier ? best : { verdict: "ruled out", kind };
}

/** For a definition that binds nothing, as one that a macro makes. Whatever leads to a binding is something else. */
async function unlessResolved({ unit, references }: Place, subject: Subject, resolver: Resolver): Promise<Judged> {
  const [[id, reference] = []] = references;
  if (id === undefined || !reference) return { verdict: "ruled out", kind: "other" };
  const isMember = subject.symbol.kind !== "function" || subject.definitions.some(({ receiver }) => receiver);
  const isOther = (await resolver.meaningsOf(unit, id)).every(({ is }) => is === "found") ||
    (reference[0] !== "name" && !isMember);
  return { verdict: isOther ? "ruled out" : "by name only", kind: reference[5], reference };
}

/** With no relations, only the file itself can show what a name means. */
function byNameAlone({ unit, name, at }: Place, subject: Subject, kind: Usage): Verdict {
  const { symbols } = unit;
  const isMethod = subject.symbol.kind === "method";
  if (overlaps(symbols.ownNames, { from: at, to: at + 1 })) return isMethod ? "by name only" : "ruled out";
  const before = symbols.text.slice(Math.max(0, at - 12), at);
  const isOwnCall = kind === "call" &&
    (/(?:\b(?:self|this)(?:\.|->|:))$/.test(before) || !/(?:[.:]|->)\s*$/.test(before));
  const defined = isOwnCall
    ? symbols.definitions.filter(({ names, kind }) => names.at(-1) === name && kind !== "test")
    : [];
  const holds = ({ parent }: Definition): boolean =>
    !parent || (symbols.spanOf(parent).from <= at && at < symbols.spanOf(parent).to);
  const [only, ...others] = defined.filter(holds);
  if (!only || others.length > 0) return "by name only";
  if (unit.path === subject.unit.path && subject.definitions.some(({ start }) => start.line === only.start.line)) {
    return "sure";
  }
  return only.kind === "function" && unit.path === subject.unit.path ? "ruled out" : "by name only";
}

export function useAt(unit: Unit, file: TextFile, { at, name, kind }: Pick<Use, "at" | "name" | "kind">): Use {
  const { symbols, path } = unit;
  const point = symbols.index.pointAt(at);
  const whole = symbols.lines[point.line - 1];
  // Masks change a line's length, so a long one is then shown from its start.
  const { text } = file.redactor
    ? clip(file.redactor.mask(point.line, whole))
    : clip(whole, point.at, point.at + name.length);
  const definition = unit.definitionAt(at);
  return {
    path,
    at,
    name,
    line: point.line,
    column: (whole.length > 10_000 ? point.at : countChars(whole.slice(0, point.at))) + 1,
    // A slice would keep the whole file in memory.
    text: structuredClone(text),
    kind,
    doubt: undefined,
    symbol: definition && symbols.describe(definition),
    isInTest: isTestPath(path) ||
      (definition !== undefined && (isInTest(definition) || (mayHoldTests(path) && isTestCode(symbols, definition)))),
  };
}

/** For a file that is too large to parse, or that the parser failed on. */
function unparsedUnit(file: TextFile, text: string): Unit {
  const symbols = new FileSymbols(file.real, text, { unparsed: [0, text.length] }, file.redactor);
  return new Unit(file.shown, languageOf(file.real, text)?.name ?? "", symbols);
}

/** A long line is cut to the part around the name. */
export function shortLineOf({ text, name }: Pick<Use, "text" | "name">): string {
  const line = text.trim();
  if (line.length <= MAX_LINE_CHARS) return line;
  const from = Math.max(0, Math.min(line.indexOf(name) - MAX_LINE_CHARS / 3, line.length - MAX_LINE_CHARS)) | 0;
  return `${from > 0 ? "…" : ""}${line.slice(from, from + MAX_LINE_CHARS)}${
    from + MAX_LINE_CHARS < line.length ? "…" : ""
  }`;
}
