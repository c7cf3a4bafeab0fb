// Keeps the text that the host's rules hide out of every answer.
//
// This file holds one request's rules. rules.ts and rules_file.ts read them, and plan.ts turns them into plain data
// that threads share. lookup.ts finds a file's `Redactor` in that, and redactor.ts masks its lines. Text leaves a file
// in only two ways, and both mask it: as the rows of scan/, and as the lines of a `TextFile`.
import { disk, statOf } from "../fs/disk.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Content } from "../util/encoding.ts";
import { badInput, causeOf } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import type { RedactionPlan } from "./lookup.ts";
import type { Reached, RuleTarget } from "./plan.ts";
import { type HideRule, readRulesFile, RULES_FILE } from "./rules.ts";

export interface RedactionSettings {
  /** The host's real root, where the rules file lies whatever the source. Nothing if the disk may not be read. */
  root: string | undefined;
  hide: HideRule[];
  strict: boolean;
  target: RuleTarget;
}

export class Redaction {
  /** What of the rules file was not applied, and why. It is known once a plan has been asked for. */
  failure: string | undefined;
  readonly #settings: RedactionSettings;
  readonly #deadline: Deadline;
  readonly #reached: Reached[] = [];
  #rules: Promise<HideRule[]> | undefined;
  #plan: Promise<RedactionPlan | undefined> | undefined;

  constructor(settings: RedactionSettings, deadline: Deadline) {
    this.#settings = settings;
    this.#deadline = deadline;
  }

  /** Notes a file or folder that the request is about to read. */
  reach(place: Reached): void {
    this.#reached.push(place);
    this.#plan = undefined;
  }

  /** It holds for all that has been reached so far. Nothing where there are no rules. */
  plan(): Promise<RedactionPlan | undefined> {
    return this.#plan ??= this.#makePlan();
  }

  async #makePlan(): Promise<RedactionPlan | undefined> {
    const { root, target } = this.#settings;
    const rules = await (this.#rules ??= this.#readRules());
    if (rules.length === 0) return undefined;
    // The notice must not quote the rule.
    const isGlob = ({ path }: HideRule): boolean => path.includes("*") && !(root && statOf(disk.resolve(root, path)));
    if (rules.some(isGlob)) this.failure ??= "a redaction rule hides nothing: its path has a *, but is no glob";
    const { planRedaction } = await import("./plan.ts");
    const plan = await this.#deadline.run(planRedaction(rules, { root, target, reached: this.#reached }));
    // A request that stops here must show nothing.
    return plan ?? { byPath: new Map(), byFileId: new Map(), folders: new Set(), hidesAll: true };
  }

  async #readRules(): Promise<HideRule[]> {
    const { root, hide } = this.#settings;
    let content: Content | undefined;
    try {
      content = root === undefined ? undefined : readRulesFile(root + RULES_FILE);
    } catch (error) {
      this.#noteFault(excerpt(causeOf(error), 300), []);
    }
    if (!content) return hide;
    // A parser that fails to load fails the request: that is no fault of the file, and must not turn its rules off.
    const { rules, fault } = (await import("./rules_file.ts")).rulesIn(content);
    if (fault) this.#noteFault(fault, rules);
    return [...hide, ...rules];
  }

  #noteFault(fault: string, kept: HideRule[]): void {
    if (this.#settings.strict) throw badInput(`${RULES_FILE} cannot be read: ${fault}`);
    this.failure = kept.length === 0
      ? `${RULES_FILE} cannot be read: ${fault}; none of its rules is applied`
      : `part of ${RULES_FILE} cannot be read: ${fault}; only the rest is applied`;
  }
}
