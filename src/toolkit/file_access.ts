// The only way from a request's path to a file. It enforces the workspace boundary, and redacts what it reads.
import { disk } from "../fs/disk.ts";
import { type FileSystem, fill, type OpenFile, readWhole } from "../fs/file_system.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import { withSlashes } from "../platform/windows.ts";
import type { FileRules } from "../redact/file_rules.ts";
import type { LargeFile } from "../redact/large_file.ts";
import type { RedactionPlan } from "../redact/lookup.ts";
import { type HostRules, Redaction } from "../redact/redaction.ts";
import { MAX_INSPECTED_BYTES } from "../redact/redactor.ts";
import { TextFile } from "../redact/text_file.ts";
import { asBinary } from "../scan/binary.ts";
import type { Deadline } from "../util/deadline.ts";
import { BY_DEFAULT, contentOf, type Decoding } from "../util/encoding.ts";
import { badInput, causeOf, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import { type AccessPolicy, Boundary } from "../walk/boundary.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import { utf16Advice } from "./notices.ts";
import { isSpillFile, MAX_READ_BYTES } from "./spill.ts";

/** Enough to tell whether a file is binary. */
const START_BYTES = 64 * 1024;
export const TOO_LARGE = "it is over 10 MiB";

export interface AccessSettings {
  policy: AccessPolicy;
  /** What may be read of the host's disk. Without a source, it is `policy`. */
  diskPolicy: AccessPolicy;
  redaction: HostRules;
  spillDir: string | undefined;
}

export class FileAccess {
  readonly policy: AccessPolicy;
  readonly #settings: AccessSettings;
  readonly #fileSystem: FileSystem;
  readonly #deadline: Deadline;
  readonly #boundary: Boundary;
  readonly #redaction: Redaction;

  constructor(settings: AccessSettings, fileSystem: FileSystem, deadline: Deadline) {
    this.policy = settings.policy;
    this.#settings = settings;
    this.#fileSystem = fileSystem;
    this.#deadline = deadline;
    this.#boundary = new Boundary(settings.policy, fileSystem);
    this.#redaction = new Redaction(settings.redaction, fileSystem, deadline);
  }

  /** Resolves a path to a file or folder. Throws if there is none, or if the host does not allow it. */
  async locate(path: string, field = "path", options?: { mayBeMissing?: boolean }): Promise<Place> {
    const place = await this.#boundary.locate(path, field, options);
    const absolute = this.#boundary.absolute(path);
    const relative = this.#boundary.relative(absolute);
    const spelled = relative === undefined ? absolute : this.policy.root.real + relative;
    this.#redaction.reach({ spelled: isFolder(place) ? asFolder(spelled) : spelled, real: place.real });
    return place;
  }

  /** The paths from the root that an absolute glob, or one that starts with `../`, may mean. */
  locateGlob(glob: string, field: string, places: Place[]): string[] {
    return this.#boundary.locateGlob(glob, { field, places });
  }

  /** The glob, and if the disk lists its first names in another case, that spelling too. */
  spellingsOfGlob(glob: string): string[] {
    return [...new Set([glob, this.#boundary.globAsListed(glob)])];
  }

  /** Returns the redaction rules for every path located so far, or undefined if the request was stopped. */
  redaction(): Promise<RedactionPlan | undefined> {
    return this.#redaction.plan();
  }

  /** Returns undefined if no rule reaches the file, which need not exist. */
  rulesOf({ real }: Place): Steps<FileRules | undefined> {
    return this.#redaction.rulesOf(real);
  }

  /** Like `locate`, but also accepts the path of a spill file, which may only be read. */
  async find(path: string): Promise<Place> {
    return this.isSpill(path) ? { real: withSlashes(path), shown: withSlashes(path) } : await this.locate(path);
  }

  /** Opens a text file, whole if it has at most 10 MiB, or throws. Returns undefined if the request was stopped. */
  open(place: Place, withoutBom: Decoding = BY_DEFAULT): Promise<TextFile | LargeFile | undefined> {
    return this.#deadline.run(this.#open(place, withoutBom));
  }

  /** The path from the root, which need not exist. Throws if it is spelled as outside. */
  fromRoot(path: string): string {
    return this.#boundary.fromRoot(path);
  }

  /**
   * The bytes of a file under the root, or of a link's target, which are for `textOf` and for hashing. No link is
   * followed. Returns undefined if nothing is there or the request was stopped.
   */
  async bytesAt(path: string): Promise<Uint8Array | undefined> {
    const real = this.policy.root.real + this.fromRoot(`./${path}`);
    const kind = await this.#fileSystem.kindOf(real);
    const [folder] = splitPath(real);
    if ((kind !== "file" && kind !== "link") || asFolder(this.#fileSystem.realPath(folder)) !== folder) {
      return undefined;
    }
    if (kind === "link") return disk.readLink(real);
    const bytes = await this.#deadline.run(readWhole(this.#fileSystem, real, MAX_INSPECTED_BYTES));
    if (!bytes && !this.#deadline.reason) throw new Error(TOO_LARGE);
    return bytes;
  }

  async isLink(path: string): Promise<boolean> {
    return await this.#fileSystem.kindOf(this.policy.root.real + this.fromRoot(`./${path}`)) === "link";
  }

  /** A version of a file under the root, with that file's rules. Returns undefined if the request was stopped. */
  textOf(path: string, bytes: Uint8Array): Promise<TextFile | "binary" | undefined> {
    const place = { real: this.policy.root.real + path, shown: path };
    this.#redaction.reach({ spelled: place.real, real: place.real });
    return this.#deadline.run(this.#textOf(place, bytes));
  }

  *#textOf(place: Place, bytes: Uint8Array): Steps<TextFile | "binary"> {
    const rules = yield* this.rulesOf(place);
    if (asBinary(place.real, bytes)) return "binary";
    if (bytes.length > MAX_READ_BYTES) throw new Error(TOO_LARGE);
    return new TextFile(place, contentOf(bytes), rules && (yield* rules.redactorOf(bytes)));
  }

  /** Whether a file with these bytes has hidden text. Also true if the request was stopped. */
  async hasHiddenText(place: Place, bytes: Uint8Array): Promise<boolean> {
    const rules = this.rulesOf(place);
    function* ask(): Steps<boolean> {
      return (yield* (yield* rules)?.redactorOf(bytes) ?? wait(undefined)) !== undefined;
    }
    return await this.#deadline.run(ask()) ?? true;
  }

  *#open(place: Place, withoutBom: Decoding): Steps<TextFile | LargeFile> {
    const rules = yield* this.rulesOf(place);
    const name = excerpt(place.shown || ".", 300);
    if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file, or list it with tree`, "path");
    const fileSystem = this.isSpill(place.shown) ? disk : this.#fileSystem;
    const { bytes, isWhole } = yield* wholeOrStart(fileSystem, place, rules?.needsContents ? MAX_INSPECTED_BYTES : 0);
    const binary = asBinary(place.real, bytes, withoutBom);
    if (binary) throw badInput(`path ${name} is a binary file${utf16Advice(binary)}`, "path");
    const redactor = rules && (yield* rules.redactorOf(isWhole ? bytes : undefined, withoutBom));
    if (isWhole && bytes.length <= MAX_READ_BYTES) return new TextFile(place, contentOf(bytes, withoutBom), redactor);
    const { LargeFile } = yield* wait(import("../redact/large_file.ts"));
    return new LargeFile(place, { fileSystem, start: bytes, withoutBom, redactor });
  }

  /** Whether the path is a spill file: the rest of an earlier answer, which may be read wherever it lies. */
  isSpill(path: string): boolean {
    return isSpillFile(path, this.#settings.spillDir);
  }

  /** Returns the path for an anchor's header. A source's paths stay relative. */
  absolutePathOf(shown: string): string {
    return this.policy.onDisk ? this.#boundary.absolute(shown) : shown;
  }

  /** Returns access to the host's disk, even if the workspace has a source. */
  onDisk(): FileAccess {
    const { diskPolicy, redaction } = this.#settings;
    const settings = { ...this.#settings, policy: diskPolicy, redaction: { ...redaction, target: "disk" as const } };
    return new FileAccess(settings, disk, this.#deadline);
  }

  /** Returns access to the root alone, since the other folders that the host allows are read-only. */
  forWriting(): FileAccess {
    const policy = { ...this.policy, allowed: [], approve: undefined };
    return new FileAccess({ ...this.#settings, policy }, this.#fileSystem, this.#deadline);
  }
}

export function cannotRead({ shown }: Place, error: unknown): DowseError {
  return new DowseError("ESOURCE", `path ${excerpt(shown, 300)} cannot be read: ${causeOf(error)}`, "path");
}

/** Reads the whole file if it is small enough to show or has at most `wantedBytes`, and otherwise its start. */
function* wholeOrStart(
  fileSystem: FileSystem,
  place: Place,
  wantedBytes: number,
): Steps<{ bytes: Uint8Array; isWhole: boolean }> {
  let file: OpenFile | undefined;
  try {
    const whole = yield* readWhole(fileSystem, place.real, Math.max(MAX_READ_BYTES, wantedBytes));
    if (whole) return { bytes: whole, isWhole: true };
    file = yield* wait(fileSystem.open(...splitPath(place.real)));
    const bytes = new Uint8Array(START_BYTES);
    return { bytes: bytes.subarray(0, fill(file, bytes, 0, bytes.length)), isWhole: false };
  } catch (error) {
    throw cannotRead(place, error);
  } finally {
    file?.close();
  }
}
