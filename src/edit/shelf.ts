// A few versions each of a bounded number of files: in memory, or in a folder that other processes share.
import { digestOf } from "../digest.ts";
import { DowseError, isMissing } from "../errors.ts";
import { Lru } from "../lru.ts";
import { nodeFs } from "../runtime/disk_calls.ts";
import { factsOf } from "../source/disk.ts";

const FORMAT_VERSION = 1;

export interface Snapshot {
  tag?: string;
  /** The file's bytes. */
  base64: string;
  /** An edit replaced it, and has not been undone. */
  isUndo?: boolean;
}

export interface Shelf {
  /** Oldest first. */
  get(key: string): Snapshot[];
  set(key: string, snapshots: Snapshot[]): void;
}

export function memoryShelf(maxFiles: number): Shelf {
  const kept = new Lru<string, Snapshot[]>(maxFiles);
  return { get: (key) => kept.get(key) ?? [], set: (key, snapshots) => void kept.set(key, snapshots) };
}

export function folderShelf(folder: string, maxFiles: number): Shelf {
  const fs = nodeFs();
  const pathOf = (key: string): string => `${folder}/${digestOf(key)}.json`;
  const dropOldest = (but: string): void => {
    const others = fs.readdirSync(folder).map((name) => `${folder}/${name}`).filter((path) => path !== but);
    if (others.length < maxFiles) return;
    const times = new Map(others.map((path) => [path, factsOf(path)?.modifiedMs ?? 0]));
    for (const path of others.sort((a, b) => times.get(b)! - times.get(a)!).slice(maxFiles - 1)) {
      fs.rmSync(path, { force: true });
    }
  };
  return {
    get(key) {
      let stored: { version: number; snapshots: Snapshot[] };
      try {
        stored = JSON.parse(fs.readFileSync(pathOf(key), "utf8"));
      } catch (error) {
        // A damaged record holds nothing that could be restored.
        if (isMissing(error) || error instanceof SyntaxError) return [];
        throw error;
      }
      if (stored?.version === FORMAT_VERSION) return stored.snapshots;
      throw new DowseError("ESOURCE", `${pathOf(key)} is in format ${stored?.version}, which needs a later dowse`);
    },
    set(key, snapshots) {
      const path = pathOf(key);
      const temporary = `${path}.${crypto.randomUUID()}`;
      const isNew = !factsOf(path);
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        fs.writeFileSync(temporary, JSON.stringify({ version: FORMAT_VERSION, key, snapshots }), {
          flag: "wx",
          mode: 0o600,
        });
        fs.renameSync(temporary, path);
      } finally {
        fs.rmSync(temporary, { force: true });
      }
      if (isNew) dropOldest(path);
    },
  };
}
