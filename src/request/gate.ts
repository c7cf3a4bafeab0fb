// The one way from a path in a request to a file. It checks the boundary, and what it reads comes with its redaction.
import { notice } from "../answer/notices.ts";
import { isSpillFile, MAX_READ_BYTES } from "../answer/spill.ts";
import type { Notice } from "../answer/wire.ts";
import { disk } from "../fs/disk.ts";
import { type FileSystem, readWhole } from "../fs/file_system.ts";
import { type RedactionPlan, redactorFor } from "../redact/lookup.ts";
import { Redaction, type RedactionSettings } from "../redact/redaction.ts";
import { TextFile } from "../redact/text_file.ts";
import { isBinary } from "../scan/binary.ts";
import type { Deadline } from "../util/deadline.ts";
import { contentOf } from "../util/encoding.ts";
import { badInput, causeOf, DowseError } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { type AccessPolicy, Boundary } from "../walk/boundary.ts";
import { isFolder, type Place } from "../walk/plan.ts";

export interface GateSettings {
  policy: AccessPolicy;
  /** What may be read of the host's disk. Without a source, it is `policy`. */
  diskPolicy: AccessPolicy;
  redaction: RedactionSettings;
  spillDir: string | undefined;
}

export class FileGate {
  readonly policy: AccessPolicy;
  readonly #settings: GateSettings;
  readonly #fileSystem: FileSystem;
  readonly #deadline: Deadline;
  readonly #boundary: Boundary;
  readonly #redaction: Redaction;

  constructor(settings: GateSettings, fileSystem: FileSystem, deadline: Deadline) {
    this.policy = settings.policy;
    this.#settings = settings;
    this.#fileSystem = fileSystem;
    this.#deadline = deadline;
    this.#boundary = new Boundary(settings.policy, fileSystem);
    this.#redaction = new Redaction(settings.redaction, deadline);
  }

  /** What an answer must say of the rules, once anything has been read or searched. */
  get notices(): Notice[] {
    const { failure } = this.#redaction;
    return failure ? [notice("rules_unreadable", `${failure}; none of its rules is applied`)] : [];
  }

  /** The file or folder that a path names. It throws if there is none, or if the host does not allow it. */
  async locate(path: string, field = "path"): Promise<Place> {
    const place = await this.#boundary.locate(path, field);
    const spelled = this.#fileSystem.resolve(this.policy.root.spelled, path);
    this.#redaction.reach({ spelled: isFolder(place) ? `${spelled}/` : spelled, real: place.real });
    return place;
  }

  /** The paths from the root that a glob which starts with `/` or `../` may mean. */
  locateGlob(glob: string, field: string, places: Place[]): string[] {
    return this.#boundary.locateGlob(glob, { field, places });
  }

  /** The rules, as they bear on all that has been located. */
  redaction(): Promise<RedactionPlan | undefined> {
    return this.#redaction.plan();
  }

  async isRedacted({ real }: Place): Promise<boolean> {
    const plan = await this.redaction();
    return plan !== undefined && redactorFor(plan, real) !== undefined;
  }

  /** A whole text file of 10 MiB at most; anything else throws. Nothing if the request stopped first. */
  async read(path: string): Promise<TextFile | undefined> {
    const isSpill = this.isSpill(path);
    const place = isSpill ? { real: path, shown: path } : await this.locate(path);
    const plan = await this.redaction();
    const name = excerpt(place.shown || ".", 300);
    if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file, or list it with tree`, "path");
    const reading = readWhole(isSpill ? disk : this.#fileSystem, place.real, MAX_READ_BYTES);
    const bytes = await this.#deadline.run(reading).catch((error) => {
      throw new DowseError("ESOURCE", `path ${name} cannot be read: ${causeOf(error)}`, "path");
    });
    if (this.#deadline.reason) return undefined;
    if (!bytes) throw badInput(`path ${name} is over 10 MiB; grep it with line_range and an empty pattern`, "path");
    if (isBinary(place.real, bytes)) throw badInput(`path ${name} is a binary file`, "path");
    return new TextFile(place, contentOf(bytes), plan);
  }

  /** Whether it is a file that holds the rest of an earlier answer, which may be read wherever it is. */
  isSpill(path: string): boolean {
    return isSpillFile(path, this.#settings.spillDir);
  }

  /** As an anchor names a file. In a source it stays as it is. */
  absolutePathOf(shown: string): string {
    return this.policy.onDisk ? this.#fileSystem.resolve(this.policy.root.spelled, shown) : shown;
  }

  /** The gate to the host's disk, whatever the source. */
  onDisk(): FileGate {
    const { diskPolicy, redaction } = this.#settings;
    const settings = { ...this.#settings, policy: diskPolicy, redaction: { ...redaction, target: "disk" as const } };
    return new FileGate(settings, disk, this.#deadline);
  }

  /** What the host lets be read outside the root is not for writing. */
  forWriting(): FileGate {
    const policy = { ...this.policy, allowed: [], approve: undefined };
    return new FileGate({ ...this.#settings, policy }, this.#fileSystem, this.#deadline);
  }
}
