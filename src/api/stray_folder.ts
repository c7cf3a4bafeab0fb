// Recognizes the folders in which MCP hosts start their servers when no project is open.
import { statOf } from "../fs/disk.ts";
import type { FolderPaths } from "../walk/boundary.ts";
import { isTooWide } from "./options.ts";

/** A Windows drive, also as WSL mounts it. */
const DRIVE = "(?:[a-z]:|/mnt/[a-z])";

const SYSTEM_FOLDERS = [
  // A project may lie below one of these, as in /usr/src/app.
  /^\/(?:private\/)?(?:bin|boot|dev|etc|home|lib|media|mnt|opt|proc|run|sbin|sys|tmp|var(?:\/tmp)?)\/$/,
  /^\/usr\/(?:local\/)?(?:(?:bin|lib|sbin|share)\/)?$/,
  /^\/(?:Applications|Library|System|Users|Volumes)\/$/,
  new RegExp(`^${DRIVE}/(?:users/(?:[^/]+/(?:appdata/(?:[^/]+/)?)?)?|programdata/)?$`, "i"),
  // No project lies below one of these.
  new RegExp(`^${DRIVE}/(?:windows/(?!temp/.)|program files(?: \\(x86\\))?/|users/[^/]+/appdata/local/programs/)`, "i"),
  /\.app\/Contents\//,
];

/** An installed Electron program, as most desktop hosts are, has one of these. */
const PROGRAM_FILES = ["resources/app.asar", "resources/app/product.json"];

export function isSystemFolder(folder: string): boolean {
  return SYSTEM_FOLDERS.some((pattern) => pattern.test(folder));
}

/** Whether the root is the home folder, a system folder or an installed program's, and so surely no project. */
export function isStrayFolder(root: FolderPaths): boolean {
  return isTooWide(root) || isSystemFolder(root.real) || PROGRAM_FILES.some((file) => statOf(root.real + file));
}
