// The git revisions that one request reads, for `rev` and for `changes`.
import { namesOf } from "../fs/path.ts";
import { RULES_FILE } from "../redact/rules.ts";
import type { Source } from "../sources/source.ts";
import type { Checkout } from "../toolkit/context.ts";
import { badInput } from "../util/errors.ts";
import { type Setup, SOURCE_POLICY } from "./options.ts";

export class Revisions {
  readonly #setup: Setup;
  readonly #opened: Source[] = [];
  #isClosed = false;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  async checkout(): Promise<Checkout> {
    const { options: { source }, settings } = this.#setup;
    if (!source) return { folder: settings.root };
    const origin = (await import("../sources/git/git.ts")).originOf(source);
    if (!origin) throw badInput("the workspace's source is not a git repository, so it has no revisions");
    return origin;
  }

  /** The workspace as if the revision were its source. The rules on the disk hold, and so do the revision's own. */
  async setupAt(rev: string): Promise<Setup> {
    const [{ folder }, { gitSource, originOf }] = await Promise.all([this.checkout(), import("../sources/git/git.ts")]);
    if (this.#isClosed) throw badInput("the request has ended");
    const source = gitSource({ rev, folder });
    this.#opened.push(source);
    const { options, redaction, policy, settings: { root } } = this.#setup;
    const origin = await originOf(source);
    const pastRulesIn = (at: string): Promise<Uint8Array | undefined> => {
      const way = at.startsWith(root) ? at.slice(root.length) : "../".repeat(namesOf(root.slice(at.length)).length);
      return Promise.resolve(origin?.fileAt(way + RULES_FILE));
    };
    return {
      ...this.#setup,
      options: { ...options, source },
      policy: { ...SOURCE_POLICY, standsFor: policy.onDisk ? policy.root : undefined, revision: rev },
      redaction: { ...redaction, target: "revision", stateFolder: undefined, pastRulesIn },
    };
  }

  close(): void {
    this.#isClosed = true;
    for (const source of this.#opened) source.close?.();
  }
}
