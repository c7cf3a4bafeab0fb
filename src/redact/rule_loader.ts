// Turns a rules file, or the option `hide`, into a `RuleSet`. It is loaded only where there are rules.
import { statOf } from "../fs/disk.ts";
import type { FileSystem } from "../fs/file_system.ts";
import { asFolder } from "../fs/path.ts";
import { type Steps, wait } from "../util/steps.ts";
import { MAX_INSPECTED_BYTES, mergeRanges, WHOLE_FILE } from "./redactor.ts";
import { type CheckedRule, checkRules, Mistake } from "./rule_list.ts";
import { keepOnly, recordKeyOf, recordOf } from "./rule_memory.ts";
import { hasOtherNames, listHiddenFolders, type PathScope, RulePaths } from "./rule_paths.ts";
import type { Rule, RuleSet } from "./rule_set.ts";
import { brokenRules, type RedactionSettings, RULES_FILE } from "./rules.ts";
import { RulesFile } from "./rules_file.ts";

export class RuleLoader {
  readonly #settings: RedactionSettings;
  readonly #fileSystem: FileSystem;
  /** The files with hidden lines that the rules so far name. */
  #ruledFiles: [real: string, rule: Rule][] = [];

  constructor(settings: RedactionSettings, fileSystem: FileSystem) {
    this.#settings = settings;
    this.#fileSystem = fileSystem;
  }

  /** Throws `EDENIED` for a mistake. */
  *ofOption(hide: unknown): Steps<RuleSet> {
    const folder = this.#settings.root ?? "/";
    try {
      const checked = checkRules(hide);
      return yield* this.#setOf(checked, checked.map((rule) => this.#ruleOf(rule, `hide:${folder}`)), folder, folder);
    } catch (error) {
      throw error instanceof Mistake ? brokenRules("the option hide", error.message) : error;
    }
  }

  /**
   * The rules file in `home`, as it holds for `folder`: those differ in a linked worktree. `past` is its content in a
   * revision. A mistake is `EDENIED`.
   */
  *ofFile(home: string, folder: string, past?: Uint8Array): Steps<RuleSet> {
    const { root = "/", target, stateFolder } = this.#settings;
    const path = home + RULES_FILE;
    const shown = path.startsWith(root) ? path.slice(root.length) : path;
    const file = new RulesFile(path, past ? `the revision's ${shown}` : shown, past);
    try {
      const checked = file.rules();
      const rules = checked.map((rule) => this.#ruleOf(rule, path));
      const set = yield* this.#setOf(checked, rules, home, folder);
      if (target === "disk") keepOnly(stateFolder, path, rules.flatMap(({ record }) => record ?? []));
      return set;
    } catch (error) {
      throw error instanceof Mistake ? file.errorOf(error) : error;
    }
  }

  /** Records what the rules so far hide now. Only the calling thread may. */
  *learn(): Steps {
    for (const [real, { record, ranges }] of this.#ruledFiles.splice(0)) {
      if (record) yield* recordOf(record).learnFile(real, ranges, MAX_INSPECTED_BYTES);
    }
  }

  /** A large hidden folder takes long to list, and a request for files that have one name each has no need of that. */
  *findOtherNames(set: RuleSet, reached?: string[]): Steps {
    const mayHaveOthers = (real: string): boolean => {
      const stat = statOf(real);
      return stat?.kind !== "file" || hasOtherNames(set, stat);
    };
    if (set.unlistedFolders.length > 0 && (reached?.some(mayHaveOthers) ?? true)) yield* listHiddenFolders(set);
  }

  #ruleOf({ path, ranges, pattern }: CheckedRule, holder: string): Rule {
    const { target, stateFolder } = this.#settings;
    if (ranges.length === 0) return { ranges: pattern ? [] : WHOLE_FILE, pattern };
    if (target === "revision") return { ranges: WHOLE_FILE };
    const record = target === "disk" ? recordKeyOf(stateFolder, holder, [path, ranges]) : undefined;
    return { ranges: mergeRanges(ranges), pattern, record };
  }

  *#setOf(checked: CheckedRule[], rules: Rule[], home: string, folder: string): Steps<RuleSet> {
    const paths = new RulePaths(this.#scopeAt(folder));
    for (const [at, { path, keys }] of checked.entries()) yield* paths.add(path, rules[at], keys);
    const set = yield* paths.finish();
    for (const [real, rule] of paths.files) {
      this.#ruledFiles.push([real, rule]);
      // The line numbers are those of the main worktree, whose text may stand elsewhere in this one.
      if (home !== folder && real.startsWith(folder)) this.#ruledFiles.push([home + real.slice(folder.length), rule]);
    }
    return set;
  }

  #scopeAt(folder: string): PathScope {
    const { root = "/", target } = this.#settings;
    const fileSystem = this.#fileSystem;
    function* isInSource(path: string): Steps<boolean> {
      if (asFolder(path) === root) return true;
      return path.startsWith(root) && (yield* wait(fileSystem.kindOf(path.slice(root.length - 1)))) !== undefined;
    }
    const isOutOfReach = (path: string): boolean => path.startsWith(root) && !asFolder(path).startsWith(folder);
    return {
      folder,
      usesDisk: this.#settings.root !== undefined,
      isInSource: target === "disk" ? undefined : isInSource,
      isOutOfReach: folder !== root && folder.startsWith(root) ? isOutOfReach : undefined,
    };
  }
}
