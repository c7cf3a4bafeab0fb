// Keeps secrets, and the text that the host's rules hide, out of every answer.
//
// This file holds one request's rules. rule_loader.ts reads them: rules_file.ts and rule_list.ts check what users
// wrote, and rule_paths.ts makes a rule_set.ts of it. lookup.ts finds the rules that reach a file, and file_rules.ts
// what they hide of it: by ranges, by pattern_rule.ts, by secrets.ts, and by what rule_memory.ts recalls and
// moved_text.ts finds again. redactor.ts masks the lines. Text leaves a file in only two ways, and both mask it: as the
// rows of scan/, and as the lines of a `TextFile`.
import type { FileSystem } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Steps } from "../util/steps.ts";
import type { FileRules } from "./file_rules.ts";
import { type FolderRules, type RedactionPlan, RuleLookup } from "./lookup.ts";
import type { RedactionSettings } from "./rules.ts";

export interface HostRules extends RedactionSettings {
  /** The option, which is checked only when a request needs it. */
  hide: unknown;
}

/** A path that a request names: made absolute from the real root, and with links resolved. */
export interface Reached {
  spelled: string;
  real: string;
}

export class Redaction {
  readonly #settings: RedactionSettings;
  readonly #hide: unknown;
  readonly #fileSystem: FileSystem;
  readonly #deadline: Deadline;
  /** What has been reached, and is not yet in the plan. */
  readonly #reached = new Set<Reached>();
  #current: { plan: RedactionPlan; lookup: RuleLookup } | undefined;

  constructor({ hide, ...settings }: HostRules, fileSystem: FileSystem, deadline: Deadline) {
    this.#settings = settings;
    this.#hide = hide;
    this.#fileSystem = fileSystem;
    this.#deadline = deadline;
  }

  /** Notes a file or folder that the request is about to read. */
  reach(place: Reached): void {
    this.#reached.add(place);
  }

  /**
   * It holds for all that has been reached so far. Returns undefined if the request stopped, when nothing may be shown.
   * Throws `EDENIED` if the rules have a mistake.
   */
  async plan(): Promise<RedactionPlan | undefined> {
    return (await this.#deadline.run(this.#update()))?.plan;
  }

  /** Returns undefined if no rule reaches the file. */
  *rulesOf(real: string): Steps<FileRules | undefined> {
    return yield* (yield* this.#update()).lookup.rulesOf(real);
  }

  *#update(): Steps<{ plan: RedactionPlan; lookup: RuleLookup }> {
    const { plan, lookup } = this.#current ??= yield* this.#load();
    const reached = [...this.#reached];
    if (reached.length === 0) return { plan, lookup };
    const isOnDisk = plan.target === "disk";
    for (const { spelled, real } of reached) {
      const others = isOnDisk && spelled !== real ? lookup.namesOf(spelled).filter((name) => name !== real) : [];
      if (others.length > 0) plan.aliases.push([real, others]);
      for (const path of isOnDisk ? [real, ...others] : []) {
        const { sets } = yield* lookup.rulesAt(splitPath(path)[0]);
        plan.hasRulesOnTheWay ||= sets.length > plan.atRoot.sets.length;
      }
      yield;
    }
    if (plan.atRoot.sets.length > 0 || plan.hasRulesOnTheWay) {
      const loader = yield* lookup.loader();
      const places = isOnDisk ? reached.map(({ real }) => real) : undefined;
      for (const set of plan.atRoot.sets) yield* loader.findOtherNames(set, places);
      yield* loader.learn();
    }
    for (const place of reached) this.#reached.delete(place);
    return { plan, lookup };
  }

  *#load(): Steps<{ plan: RedactionPlan; lookup: RuleLookup }> {
    const atRoot: FolderRules = { sets: [] };
    const plan: RedactionPlan = { ...this.#settings, atRoot, aliases: [], hasRulesOnTheWay: false };
    const lookup = new RuleLookup(plan, this.#fileSystem);
    if (this.#hide != null) atRoot.sets.push(yield* (yield* lookup.loader()).ofOption(this.#hide));
    if (plan.root !== undefined) Object.assign(atRoot, yield* lookup.downToRoot(atRoot, plan.root));
    return { plan, lookup };
  }
}
