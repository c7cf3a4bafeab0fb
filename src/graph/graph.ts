// How the code of a workspace connects, worked out for one request with no index: search for a name, which is fast and
// complete, and resolve only the places that spell it.
//
// subjects.ts finds the definitions that a request names. uses.ts searches for their names, and has verdict.ts judge
// each place (places.ts) by what resolver.ts says it means. callers.ts makes hops of those uses, callees.ts goes the
// other way, and chains.ts joins the two. subtypes.ts follows inheritance, and importers.ts imports. What differs by
// language is in dialects/.
import type { Deadline } from "../util/deadline.ts";
import type { Dialect } from "./dialect.ts";
import { Project, type SourceFiles } from "./project.ts";
import { Resolver } from "./resolver.ts";
import type { Unit } from "./unit.ts";

/** Languages whose code can use each other's definitions. */
interface Family {
  languages: string[];
  load(project: Project): Promise<Dialect>;
}

const FAMILIES: Family[] = [
  {
    languages: ["typescript", "tsx", "javascript", "vue", "vue-tsx", "svelte"],
    load: async (project) => new (await import("./dialects/javascript.ts")).JavaScript(project),
  },
  { languages: ["python"], load: async (project) => new (await import("./dialects/python.ts")).Python(project) },
  { languages: ["go"], load: async (project) => new (await import("./dialects/go.ts")).Go(project) },
  {
    languages: ["java", "kotlin", "scala"],
    load: async (project) => new (await import("./dialects/java.ts")).Java(project),
  },
  { languages: ["rust"], load: async (project) => new (await import("./dialects/rust.ts")).Rust(project) },
  { languages: ["c", "cpp"], load: async (project) => new (await import("./dialects/c.ts")).C(project) },
];

const FILES_PER_BATCH = 96;

function familyOf(language: string | undefined): Family | undefined {
  return FAMILIES.find(({ languages }) => languages.includes(language ?? ""));
}

/** Whether code in one language can name what the other defines. */
export function areRelated(language: string | undefined, other: string): boolean {
  return language === other || (familyOf(other)?.languages.includes(language ?? "") ?? false);
}

export class CodeGraph {
  readonly project: Project;
  readonly deadline: Deadline;
  readonly #resolvers = new Map<Family, Resolver>();

  constructor(sources: SourceFiles, deadline: Deadline) {
    this.project = new Project(sources);
    this.deadline = deadline;
  }

  /** Returns undefined for a language whose names are not resolved. */
  async resolverOf(unit: Unit): Promise<Resolver | undefined> {
    const family = unit.hasRelations ? familyOf(unit.language) : undefined;
    if (family && !this.#resolvers.has(family)) {
      this.#resolvers.set(family, new Resolver(await family.load(this.project), this.project, this.deadline));
    }
    return family && this.#resolvers.get(family);
  }

  /** Parses files that spell some names, a batch at a time on all threads. It ends early if the request stops. */
  async *unitsSpelling(paths: string[], names: string[]): AsyncGenerator<[path: string, unit: Unit | undefined], void> {
    for (let from = 0; from < paths.length; from += FILES_PER_BATCH) {
      const batch = paths.slice(from, from + FILES_PER_BATCH);
      for (const [at, unit] of (await this.project.units(batch, names)).entries()) {
        if (await this.hasStopped()) return;
        yield [batch[at], unit];
      }
    }
  }

  /** Lets the event loop turn if it is time to. */
  async hasStopped(): Promise<boolean> {
    if (this.deadline.shouldYield) await this.deadline.yieldToEventLoop();
    return this.deadline.reason !== undefined;
  }
}
