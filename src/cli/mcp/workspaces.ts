// The folders that the server works in: that of --root, or else the client's roots, or else the working directory.
import type { Options, Setup } from "../../api/options.ts";
import { errorAnswer, Session } from "../../api/session.ts";
import { isStrayFolder } from "../../api/stray_folder.ts";
import { type HostArgs, setupOf } from "../../command/host_flags.ts";
import { pathOfFileUri } from "../../platform/file_uri.ts";
import { getOrInsert } from "../../util/maps.ts";
import { excerpt } from "../../util/strings.ts";
import type { Roots } from "./roots.ts";
import { type Reply, type Root, Router, type ToolCall } from "./router.ts";

const USE_ROOT = "add --root and the project's folder to this server's arguments";

interface Choice {
  setups: Setup[];
  /** Notes on how the folders were chosen, which are appended to every answer. */
  notes: string[];
}

export class Workspaces {
  readonly #host: HostArgs;
  readonly #defaults: Options;
  readonly #ownSetup: Setup;
  readonly #router = new Router();
  /** By real path, with how many calls are using each. */
  readonly #open = new Map<string, Root & { calls: number }>();
  #latest: { key: string; choice: Promise<Choice> } | undefined;

  /** `ownSetup` is the setup made from the flags alone, without the client's roots. */
  constructor(host: HostArgs, defaults: Options, ownSetup: Setup) {
    this.#host = host;
    this.#defaults = defaults;
    this.#ownSetup = ownSetup;
    // Opening the session now lets its index be built before the first call.
    if (!this.takesRoots) this.#rootOf(ownSetup);
  }

  get takesRoots(): boolean {
    return this.#host.options.root === undefined && this.#host.github === undefined;
  }

  async call(roots: Roots, call: ToolCall): Promise<Reply> {
    const key = JSON.stringify(roots);
    if (this.#latest?.key !== key) this.#latest = { key, choice: this.#choose(roots) };
    const { setups, notes } = await this.#latest.choice;
    // A root that is missing now may be there for the next call.
    if (notes.length > 0) this.#latest = undefined;
    if (setups.length === 0) return { text: notes.join("\n"), isError: true };
    const used = setups.map((setup) => this.#rootOf(setup));
    for (const root of used) root.calls++;
    this.#closeUnused();
    try {
      const { text, isError } = await this.#router.call(used, call);
      return { text: [text, ...notes.map((note) => `[${note}]`)].join("\n"), isError };
    } finally {
      for (const root of used) root.calls--;
    }
  }

  async #choose(roots: Roots): Promise<Choice> {
    if (!this.takesRoots) return { setups: [this.#ownSetup], notes: [] };
    if (roots === "unanswered" || roots.length === 0) return this.#workingDirectory(roots === "unanswered");
    const setups = new Map<string, Setup>();
    const notes: string[] = [];
    for (const uri of roots) {
      try {
        const options = { ...this.#host.options, root: pathOfFileUri(uri) };
        const setup = await setupOf({ ...this.#host, options }, this.#defaults);
        setups.set(setup.settings.root, setup);
      } catch (error) {
        notes.push(`the client's root ${excerpt(uri, 300)} was not searched: ${errorAnswer(error).text}`);
      }
    }
    if (setups.size === 0) notes.push(USE_ROOT);
    // A root inside another would give each result twice.
    const isNested = (folder: string): boolean =>
      [...setups.keys()].some((top) => top !== folder && folder.startsWith(top));
    return { setups: [...setups.values()].filter(({ settings }) => !isNested(settings.root)), notes };
  }

  #workingDirectory(isUnanswered: boolean): Choice {
    const { root, onDisk } = this.#ownSetup.policy;
    if (onDisk && isStrayFolder(root)) {
      const why = `with no --root and no root from the client, and that is no project's folder`;
      return { setups: [], notes: [`nothing was done: dowse was started in ${root.real} ${why}; ${USE_ROOT}`] };
    }
    const note = `the client did not list its roots, so this is in ${this.#ownSetup.settings.root}`;
    return { setups: [this.#ownSetup], notes: isUnanswered ? [note] : [] };
  }

  #rootOf(setup: Setup): Root & { calls: number } {
    const folder = setup.settings.root;
    return getOrInsert(this.#open, folder, () => ({ folder, session: new Session(setup), calls: 0 }));
  }

  /** Frees the threads and index of each folder that is no longer a root. */
  #closeUnused(): void {
    for (const [folder, { session, calls }] of this.#open) {
      if (calls > 0) continue;
      this.#open.delete(folder);
      session.close().catch(() => {});
    }
  }
}
