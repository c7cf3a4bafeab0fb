// Where the links of a walk lead, and whether what lies there has another name in the same walk.
import { disk, realPathOf } from "../fs/disk.ts";
import type { Kind } from "../fs/file_system.ts";
import { isWithin, LINK_FAULTS, type LinkPolicy } from "../fs/following_disk.ts";
import { asFolder, foldersOf } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import type { EnteredFolders } from "./entered.ts";
import type { Folder } from "./folders.ts";
import type { Omission } from "./omission.ts";
import type { Selection } from "./selection.ts";

/** What an entry is once links are resolved. */
export interface LinkTarget {
  kind: Kind;
  /** A fault to report whatever the filters and rules say of the link. */
  fault?: string;
  /**
   * Why the walk does not go there, given the file's shown path or the folder; a string is a fault. It may be asked
   * again of the same file, since a visitor may leave one for later.
   */
  refusal(as: string | Folder): Steps<Omission | string | undefined>;
}

export class Links {
  readonly #following: LinkPolicy;
  readonly #entered: EnteredFolders;
  /** By real path, the name under which a file was first reached through a link. */
  readonly #files = new Map<string, string>();
  readonly #folders = new Map<string, Set<Selection>>();

  constructor(following: LinkPolicy, entered: EnteredFolders) {
    this.#following = following;
    this.#entered = entered;
  }

  /** Where a folder really is, if a link leads to it and its entries may therefore be repeats. */
  targetOfFolder({ real }: Folder): string | undefined {
    const target = this.#following.once && realPathOf(real);
    return target && asFolder(target) !== real ? asFolder(target) : undefined;
  }

  /** Undefined for an entry that is no link and lies behind none. `behindLink` is where one that does really is. */
  targetOf(path: string, own: Kind, behindLink: string | undefined): LinkTarget | undefined {
    if (own !== "link") return behindLink === undefined ? undefined : this.#target(behindLink, own);
    const real = realPathOf(path);
    const kind = real === undefined ? undefined : disk.kindOf(real);
    // A link that leads nowhere passes for a folder, so that it is reported whatever files the globs select.
    const danglingKind = this.#following.faults === "as a file" ? "file" : "folder";
    if (real === undefined || !kind) return this.#target(path, danglingKind, "dangling");
    if (!isWithin(this.#following, real)) return this.#target(real, kind, "outside");
    const isLoop = kind === "folder" && foldersOf(path).some((above) => realPathOf(above) === real);
    return this.#target(real, kind, isLoop ? "loop" : undefined);
  }

  #target(real: string, kind: Kind, fault?: keyof typeof LINK_FAULTS): LinkTarget {
    const isAlways = fault && fault !== "outside" && this.#following.faults === "always";
    return { kind, fault: isAlways ? LINK_FAULTS[fault] : undefined, refusal: (as) => this.#refusal(real, as, fault) };
  }

  *#refusal(real: string, as: string | Folder, fault?: keyof typeof LINK_FAULTS): Steps<Omission | string | undefined> {
    if (!this.#following.once) return fault && LINK_FAULTS[fault];
    if (fault) return { cause: fault === "loop" ? "repeated" : fault };
    const isRepeated = yield* typeof as === "string" ? this.#repeatsFile(real, as) : this.#repeatsFolder(real, as);
    return isRepeated ? { cause: "repeated" } : undefined;
  }

  *#repeatsFile(real: string, shown: string): Steps<boolean> {
    if (yield* this.#entered.visits(real)) return true;
    if (!this.#files.has(real)) this.#files.set(real, shown);
    return this.#files.get(real) !== shown;
  }

  /** Under another selection a folder is entered again, since a glob may want other files of it by this name. */
  *#repeatsFolder(target: string, { selection }: Folder): Steps<boolean> {
    const real = asFolder(target);
    const direct = yield* this.#entered.atRealPath(real);
    const selections = this.#folders.get(real) ?? new Set();
    if (selections.has(selection) || (direct?.selection === selection && !direct.onlyNamed)) return true;
    this.#folders.set(real, selections.add(selection));
    return false;
  }
}
