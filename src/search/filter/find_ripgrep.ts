// Where an installed ripgrep may be. One inside the workspace is someone else's program, and is never run.
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { disk, realPathOf } from "../../fs/disk.ts";
import { nameOfEntry } from "../../fs/file_system.ts";
import { resolvePath } from "../../walk/boundary.ts";

const PROGRAM = process.platform === "win32" ? "rg.exe" : "rg";

let installed: string[] | undefined;

function namesIn(folder: string): string[] {
  try {
    return disk.list(folder).map((entry) => path.join(folder, nameOfEntry(entry))).sort();
  } catch {
    return [];
  }
}

/** The folders of the copies that come with VS Code, Cursor and Codex. */
function bundledFolders(onPath: string[]): string[] {
  const home = process.env.HOME ?? os.homedir();
  const programs = path.join(process.env.LOCALAPPDATA ?? home, "Programs");
  const editors = [
    ...["/usr/share/code", "/usr/share/cursor", "/opt/cursor", "/snap/code/current/usr/share/code"].map((app) =>
      `${app}/resources/app`
    ),
    ...["Visual Studio Code", "Cursor"].map((app) => `/Applications/${app}.app/Contents/Resources/app`),
    ...["Microsoft VS Code", "cursor"].map((app) => path.join(programs, app, "resources/app")),
    ...[".vscode-server", ".cursor-server"].flatMap((server) => namesIn(path.join(home, server, "bin"))),
  ];
  const codexPackages = onPath.flatMap((folder) => realPathOf(path.join(folder, "codex")) ?? []).map((codex) =>
    path.resolve(codex, "../..")
  );
  const codexVendors = codexPackages.flatMap((top) => [top, ...namesIn(path.join(top, "node_modules/@openai"))]);
  return [
    ...editors.flatMap((app) =>
      ["node_modules", "node_modules.asar.unpacked"].map((modules) => path.join(app, modules, "@vscode/ripgrep/bin"))
    ),
    ...codexVendors.flatMap((top) => namesIn(path.join(top, "vendor"))).map((target) => path.join(target, "path")),
    "/Applications/Codex.app/Contents/Resources",
  ];
}

function lookUp(): string[] {
  const { DOWSE_RG_PATH, PATH = "" } = process.env;
  const onPath = PATH.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const candidates = [...onPath, ...bundledFolders(onPath)].map((folder) => path.join(folder, PROGRAM));
  return [...DOWSE_RG_PATH ? [DOWSE_RG_PATH] : [], ...candidates]
    .flatMap((candidate) => realPathOf(candidate) ?? []).filter((real) => disk.kindOf(real) === "file");
}

/** The first ripgrep outside the folder `root`. The look-up is made once a process. */
export function findRipgrep(root: string): string | undefined {
  if (process.env.DOWSE_RG_DISABLE) return undefined;
  return (installed ??= lookUp()).find((real) => !resolvePath(real).startsWith(root));
}
