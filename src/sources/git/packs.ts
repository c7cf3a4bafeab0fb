// Reads blobs straight from a repository's packs, at a third of the cost of git and its pipe. It is only a short cut:
// a blob that is loose, a delta, large, borrowed from another repository or damaged is left to git.
import { disk, entriesOf } from "../../fs/disk.ts";
import { variables } from "../../platform/environment.ts";
import { isGranted } from "../../platform/runtime.ts";
import { quietly } from "../../util/errors.ts";
import { Pack } from "./pack.ts";
import { gitOutput } from "./process.ts";

/** Each takes two open files. */
const MAX_PACKS = 50;

export class Packs {
  readonly #packs: Pack[];

  private constructor(packs: Pack[]) {
    this.#packs = packs;
  }

  /** Opens the repository's packs, or none if replace refs may substitute one object for another. */
  static async of(top: string): Promise<Packs> {
    const base = variables().GIT_REPLACE_REF_BASE ?? "refs/replace/";
    const output = await gitOutput(top, ["rev-parse", "--git-path", "objects/pack", `--glob=${base}*`]).catch(() => "");
    const [path, ...replacements] = output.split("\n").slice(0, -1);
    const folder = path && replacements.length === 0 ? disk.resolve(top, path) : undefined;
    if (!folder || !isGranted({ name: "read", path: folder })) return new Packs([]);
    const names = entriesOf(`${folder}/`).filter((entry) => entry.endsWith(".idx")).slice(0, MAX_PACKS);
    const stems = names.map((name) => `${folder}/${name.slice(0, -".idx".length)}`);
    return new Packs(stems.flatMap((stem) => quietly(() => new Pack(stem)) ?? []));
  }

  /** Returns undefined if git should be asked. */
  async read(id: string): Promise<Uint8Array | undefined> {
    const raw = new Uint8Array(id.length / 2).map((_, at) => parseInt(id.slice(2 * at, 2 * at + 2), 16));
    try {
      for (const pack of this.#packs) {
        const offset = pack.offsetOf(raw);
        if (offset !== undefined) return await pack.blobAt(offset);
      }
    } catch {
      // git says what is wrong, or finds another copy.
    }
    return undefined;
  }

  close(): void {
    for (const pack of this.#packs.splice(0)) pack.close();
  }
}
