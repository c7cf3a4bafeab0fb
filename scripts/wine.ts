// Node for Windows under Wine, for `scripts/test.ts --on wine`. It installs what is missing: Wine with apt, which
// takes root, and node.exe from conda-forge with micromamba.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { run } from "./programs.ts";

/** Debian's `wine` is a script that only warns of the missing 32-bit half, and then starts this. */
const LOADER = "/usr/lib/wine/wine64";
const SERVER = "/usr/lib/wine/wineserver64";
const NODE_FOLDER = path.resolve(".cache/node-for-windows");
const NODE = path.join(NODE_FOLDER, "node.exe");

function install(): void {
  if (!fs.existsSync(LOADER)) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    run(["apt-get", "update", "-qq"], { env });
    run(["apt-get", "install", "-qq", "--no-install-recommends", "wine64"], { env, stdio: ["ignore", "ignore", 2] });
  }
  if (!fs.existsSync(NODE)) {
    fs.rmSync(NODE_FOLDER, { recursive: true, force: true });
    const from = ["--platform", "win-64", "--no-deps", "-c", "conda-forge", "nodejs=20"];
    run(["micromamba", "create", "-q", "-y", "-p", NODE_FOLDER, ...from]);
  }
}

/** The command that starts node.exe. When this process exits, so do all of this Wine, and those of no other. */
export function startWine(): string[] {
  install();
  const prefix = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-wine-"));
  const variables = {
    WINEPREFIX: prefix,
    WINELOADER: LOADER,
    WINESERVER: SERVER,
    WINEDEBUG: "-all",
    // It would offer to download .NET and a browser, and open a debugger that waits after a crash.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    // Wine reads the names of files in the locale's encoding.
    LC_ALL: "C.UTF-8",
    DOWSE_TEST_WINE: "1",
  };
  const options = { env: { ...process.env, ...variables }, stdio: "ignore" as const };
  process.on("exit", () => {
    for (const flag of ["--kill", "--wait"]) spawnSync(SERVER, [flag], options);
    fs.rmSync(prefix, { recursive: true, force: true });
  });
  // Otherwise the server would end, and start again, whenever no test is running.
  run([SERVER, "--persistent"], options);
  run([LOADER, "wineboot", "--init"], options);
  // Node refuses Windows 7, which Wine 8 says it is.
  run([LOADER, "winecfg", "-v", "win10"], options);
  // For `linkFolder` in tests/support/trees.ts.
  fs.symlinkSync("/bin/ln", path.join(prefix, "drive_c/ln.exe"));
  // Debian's Wine reserves no addresses, so a heap at a random one can lie on those that it needs.
  // A container may refuse to turn that off.
  const steady = spawnSync("setarch", ["-R", "true"]).status === 0 ? ["setarch", "-R"] : [];
  return ["env", ...Object.entries(variables).map((pair) => pair.join("=")), ...steady, LOADER, NODE];
}
