// The git revisions that one request reads, for `rev` and for `changes`.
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

  /** The workspace as if the revision were its source. The rules are still those on the disk. */
  async setupAt(rev: string): Promise<Setup> {
    const [{ folder }, { gitSource }] = await Promise.all([this.checkout(), import("../sources/git/git.ts")]);
    if (this.#isClosed) throw badInput("the request has ended");
    const source = gitSource({ rev, folder });
    this.#opened.push(source);
    const { options, redaction, policy } = this.#setup;
    return {
      ...this.#setup,
      options: { ...options, source },
      policy: { ...SOURCE_POLICY, standsFor: policy.onDisk ? policy.root : undefined, isPast: true },
      redaction: { ...redaction, target: "revision", stateFolder: undefined },
    };
  }

  close(): void {
    this.#isClosed = true;
    for (const source of this.#opened) source.close?.();
  }
}
