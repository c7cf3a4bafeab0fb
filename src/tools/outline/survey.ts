// Reads the code in and around a folder, within fixed limits, to learn what is used and where programs start.
import { splitPath } from "../../fs/path.ts";
import { entriesNamedBy, isEntryByName, isManifest } from "../../rank/entry_points.ts";
import { kindOf } from "../../rank/file_names.ts";
import { familyOf, mentionsIn } from "../../rank/mentions.ts";
import { sharedLength, type SourceFile } from "../../rank/modules.ts";
import { Usage } from "../../rank/usage.ts";
import { TextFile } from "../../redact/text_file.ts";
import { hasGeneratedMark } from "../../symbols/generated.ts";
import { isProsePath } from "../../symbols/lookup.ts";
import type { Context } from "../../toolkit/context.ts";
import { planWalk } from "../../toolkit/scope.ts";
import { DowseError } from "../../util/errors.ts";
import { sortedBy } from "../../util/sorted.ts";
import type { Place } from "../../walk/plan.ts";

/** The limits count work and not time, so that the same tree gives the same map. */
const LIMITS = {
  main: { files: 6000, chars: 24_000_000 },
  secondary: { files: 800, chars: 4_000_000 },
  outside: { files: 1000, chars: 6_000_000 },
};
const MAX_CHARS_PER_FILE = 200_000;
const MAX_MANIFESTS = 200;
const MAX_LISTED_OUTSIDE = 100_000;
/** A use in a test or an example shows what is public, but there are many of them. */
const SECONDARY_WEIGHT = 0.25;
/** What the entry point of a package names is its public face, though few files inside may use it. */
const ENTRY_WEIGHT = 4;

const TOOLING =
  /^(scripts?|tools?|hack|[Dd]ocumentation)\/|(^|\/)(\.[^/]+|benchmarks?|perf|fuzz|jmh|testFixtures)\/|[-_]docs\//;
const BUILD_FILE = /(^|\/)(build\.rs|setup\.py|noxfile\.py|[^/]+\.(config|conf|gradle|bench)\.\w+|\w+Benchmark\.\w+)$/;

/** In the order in which a map shows them. */
export const TIERS = { main: 0, secondary: 1, prose: 2 };

export interface Surveyed extends SourceFile {
  place: Place;
  tier: number;
  /** `package` if a manifest or a convention makes it an entry point, and `program` if it has a `main` function. */
  entry?: "package" | "program";
}

/** `own` is the part of the path below the folder that is mapped, so that a map of `tests` has main files too. */
export function surveyedOf(place: Place, own: string): Surveyed {
  const isMain = ["source", "declarations"].includes(kindOf(own)) && !TOOLING.test(own) && !BUILD_FILE.test(own);
  const tier = isProsePath(own) ? TIERS.prose : isMain ? TIERS.main : TIERS.secondary;
  return { path: place.shown, place, family: tier === TIERS.prose ? "" : familyOf(own) ?? "", tier };
}

export class Survey {
  readonly usage: Usage = new Usage();
  /** How many of the folder's source files there are, and how many were read. */
  readonly counts = { sources: 0, read: 0 };
  /** Some of its main files were not read. */
  isMainSampled = false;
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Marks the entry points and the generated files among `inside`. `top` is a folder that holds them, or some. */
  async run(inside: Surveyed[], top: string): Promise<void> {
    const paths = new Set(inside.map(({ path }) => path));
    const outside = (await this.#listAround(top)).filter(({ path }) => !paths.has(path));
    await this.#markPackages(inside, outside, top);
    const families = new Set(inside.map(({ family }) => family));
    const [sources, around] = [inside, outside].map((files) =>
      files.filter(({ family }) => family && families.has(family))
    );
    for (const file of [...sources, ...around]) {
      this.usage.addFile(file);
      if (this.#context.deadline.shouldYield) await this.#context.deadline.yieldToEventLoop();
    }
    this.counts.sources = sources.length;
    const spread = sortedBy(sources, ({ path }) => hashOf(path));
    const [main, secondary] = [TIERS.main, TIERS.secondary].map((tier) => spread.filter((file) => file.tier === tier));
    const mainRead = await this.#read(main, LIMITS.main);
    this.isMainSampled = mainRead < main.length;
    this.counts.read = mainRead + await this.#read(secondary, LIMITS.secondary);
    const nearest = sortedBy(around, ({ path }) => hashOf(path) - sharedLength(top.split("/"), path.split("/")));
    await this.#read(nearest, LIMITS.outside);
  }

  async #markPackages(inside: Surveyed[], outside: Surveyed[], top: string): Promise<void> {
    const byPath = new Map(inside.map((file) => [file.path, file]));
    const known = new Set([...byPath.keys(), ...outside.map(({ path }) => path)]);
    for (const file of inside) if (isEntryByName(file.path, known)) file.entry = "package";
    const above = outside.filter(({ path }) => top.startsWith(splitPath(path)[0]));
    const manifests = [...above, ...inside].filter(({ path }) => isManifest(path));
    for (const { place } of sortedBy(manifests, ({ path }) => path.split("/").length).slice(0, MAX_MANIFESTS)) {
      for (const path of entriesNamedBy(place.shown, await this.#textOf(place), byPath)) {
        Object.assign(byPath.get(path) ?? {}, { entry: "package" });
      }
    }
  }

  /** Lists the workspace, unless that is what is mapped, or each file would have to be fetched. */
  async #listAround(top: string): Promise<Surveyed[]> {
    const context = this.#context;
    const files: Surveyed[] = [];
    if (top === "" || /^(\w:)?\//.test(top) || !context.files.policy.onDisk) return files;
    const plan = { walk: await planWalk({}, {}, context), details: { realPaths: true } };
    for await (const reports of context.newSearch().run(plan)) {
      for (const report of reports) {
        if (report.kind !== "listed" || report.real === undefined) continue;
        if (files.push(surveyedOf({ real: report.real, shown: report.path }, report.path)) === MAX_LISTED_OUTSIDE) {
          return files;
        }
      }
    }
    return files;
  }

  /** Returns how many of the files the limit let it read. */
  async #read(files: Surveyed[], limit: { files: number; chars: number }): Promise<number> {
    const { deadline } = this.#context;
    let [count, chars] = [0, 0];
    for (const file of files.slice(0, limit.files)) {
      if (chars >= limit.chars || deadline.reason) break;
      const text = await this.#textOf(file.place);
      const mentions = mentionsIn(text, file.family);
      if (hasGeneratedMark(text.slice(0, 600).split("\n"))) file.tier = TIERS.secondary;
      if (mentions.hasMain) file.entry ??= "program";
      this.usage.addUser(file, mentions, weightOf(file));
      [count, chars] = [count + 1, chars + text.length];
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
    }
    return count;
  }

  /** A file that cannot be read only goes uncounted. If the map is to show it, that reports the error. */
  async #textOf(place: Place): Promise<string> {
    try {
      const file = await this.#context.files.open(place);
      return file instanceof TextFile ? file.visibleText().slice(0, MAX_CHARS_PER_FILE) : "";
    } catch (error) {
      if (error instanceof DowseError) return "";
      throw error;
    }
  }
}

function weightOf({ tier, entry }: Surveyed): number {
  if (tier !== TIERS.main) return SECONDARY_WEIGHT;
  return entry === "package" ? ENTRY_WEIGHT : 1;
}

/** FNV-1a, from 0 to 1. In its order, the files that fit a limit are spread over the whole tree. */
function hashOf(path: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return (hash >>> 0) / 2 ** 32;
}
