// Where the socket of a root's daemon lies.
import { xxHash32 } from "js-xxhash";
import { asFolder } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { isSystem } from "../platform/runtime.ts";
import { MAX_SOCKET_PATH_BYTES } from "../platform/sockets.ts";
import { isSafeFromOtherUsers, userId, whyNotPrivate } from "../platform/user.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { DowseError } from "../util/errors.ts";

/** The longest socket name: a hash, plus the process id that is appended while a daemon starts. */
const MAX_NAME_BYTES = "0123456789abcdef.4194304".length;

/** The folder of this user's sockets, which may not exist yet. Throws if no folder is safe from other users. */
export function socketFolder(): string {
  if (isSystem("win32")) throw new DowseError("EDENIED", "there is no daemon on Windows");
  const { XDG_RUNTIME_DIR = "", TMPDIR } = variables();
  const name = `dowse-${userId()}`;
  const fits = (place: string): boolean =>
    encodeUtf8(`${asFolder(place)}${name}/`).length + MAX_NAME_BYTES <= MAX_SOCKET_PATH_BYTES;
  const temporary = TMPDIR && fits(TMPDIR) ? TMPDIR : "/tmp";
  const place = [XDG_RUNTIME_DIR, temporary].filter((place) => place.startsWith("/") && fits(place)).map(asFolder)
    .find(isSafeFromOtherUsers);
  if (!place) {
    const wanted = "a folder in which no other user can rename entries, with a path short enough for a socket";
    throw new DowseError("EDENIED", `a daemon needs XDG_RUNTIME_DIR or TMPDIR to name ${wanted}`);
  }
  const fault = whyNotPrivate(place + name);
  if (fault) throw new DowseError("EDENIED", `the folder for a daemon's socket, ${place}${name}, ${fault}`);
  return `${place}${name}/`;
}

/** The name must be the same in every build, so that a new build finds an old build's daemon. */
export function socketName(root: string): string {
  const bytes = encodeUtf8(root);
  return [0, 1].map((seed) => xxHash32(bytes, seed).toString(16).padStart(8, "0")).join("");
}
