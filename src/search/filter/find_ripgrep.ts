// Finds an installed ripgrep. One inside the workspace is untrusted, and is never run.
import { disk, entriesOf, realPathOf } from "../../fs/disk.ts";
import { nameOfEntry } from "../../fs/file_system.ts";
import { homeFolder, programFolders, variables } from "../../platform/environment.ts";
import { isSystem, machineName } from "../../platform/runtime.ts";

/** Matches the target of a link named `rg` that leads to dowse itself. */
const IS_OURS = /\/(dowse[^/]*|cli\.[jt]s)$/;

let installed: string[] | undefined;

function pathsIn(folder: string): string[] {
  return entriesOf(folder).map((entry) => `${folder}/${nameOfEntry(entry)}`).sort();
}

/** The folders of the copies that come with VS Code, Cursor and Codex. */
function bundledFolders(onPath: string[]): string[] {
  const home = homeFolder();
  const programs = `${variables().LOCALAPPDATA ?? home}/Programs`;
  const onLinux = ["/usr/share/code", "/usr/share/cursor", "/opt/cursor", "/snap/code/current/usr/share/code"];
  const editors = [
    ...onLinux.map((app) => `${app}/resources/app`),
    ...["Visual Studio Code", "Cursor"].map((app) => `/Applications/${app}.app/Contents/Resources/app`),
    ...["Microsoft VS Code", "cursor"].map((app) => `${programs}/${app}/resources/app`),
    ...[".vscode-server", ".cursor-server"].flatMap((server) => pathsIn(`${home}/${server}/bin`)),
  ];
  const machine = machineName();
  const inVsCode = [`ripgrep-universal/bin/${machine}`, `ripgrep-${machine}/bin`, "ripgrep/bin"];
  const codexPrograms = onPath.flatMap((folder) => realPathOf(`${folder}/codex`) ?? []);
  const codexPackages = codexPrograms.map((codex) => disk.resolve(codex, "../.."));
  const codexVendors = codexPackages.flatMap((top) => [top, ...pathsIn(`${top}/node_modules/@openai`)]);
  return [
    ...editors.flatMap((app) =>
      ["node_modules", "node_modules.asar.unpacked"].flatMap((modules) =>
        inVsCode.map((folder) => `${app}/${modules}/@vscode/${folder}`)
      )
    ),
    ...codexVendors.flatMap((top) => pathsIn(`${top}/vendor`)).map((target) => `${target}/path`),
    "/Applications/Codex.app/Contents/Resources",
  ];
}

function lookUp(): string[] {
  const { DOWSE_RG_PATH } = variables();
  const onPath = programFolders();
  const program = isSystem("win32") ? "rg.exe" : "rg";
  const candidates = [...onPath, ...bundledFolders(onPath)].map((folder) => `${folder}/${program}`);
  return [...DOWSE_RG_PATH ? [DOWSE_RG_PATH] : [], ...candidates]
    .flatMap((candidate) => realPathOf(candidate) ?? []).filter((real) =>
      disk.kindOf(real) === "file" && !IS_OURS.test(real)
    );
}

/** The first ripgrep outside the folder `root`. The look-up is made once a process. */
export function findRipgrep(root: string): string | undefined {
  if (variables().DOWSE_RG_DISABLE) return undefined;
  installed ??= lookUp();
  return installed.find((real) => !real.startsWith(root));
}
