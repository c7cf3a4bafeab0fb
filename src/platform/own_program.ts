// The program that is running: where its code lies, and how to start it once more.
import { findHome, pathOrUrl } from "./dowse_home.ts";
import { builtin, isExecutable, isGranted, nodeProcess, RUNTIME } from "./runtime.ts";

/** The name under which it was started, which may be that of a link, without an extension. */
export function startedName(): string {
  const { argv, argv0 } = nodeProcess();
  return (isExecutable() ? argv0 : argv[1] ?? "").replace(/^.*[\\/]|\.\w+$/g, "");
}

/** The executable, or the folder of the modules with a `/` at its end, or the address from which they came. */
export function placeOfCode(): string {
  return isExecutable() ? nodeProcess().execPath : pathOrUrl(`${findHome().url}src/`);
}

function argumentsOfRuntime(): string[] {
  if (isExecutable()) return [];
  const { url, extension } = findHome();
  const entry = pathOrUrl(`${url}cli${extension}`);
  if (RUNTIME !== "deno") return [entry];
  // The system's own calls can do anything, so with them there is nothing to withhold.
  const permissions = isGranted({ name: "ffi" }) ? ["all"] : ["read", "write", "env", "net", "sys"];
  return ["run", "--quiet", ...permissions.map((name) => `--allow-${name}`), entry];
}

/** Deno hands a child the descriptors that it has inherited itself. A shell can close those up to 9. */
const CLOSE_DESCRIPTORS = ["/bin/sh", "-c", 'exec "$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-', "sh"];

/** Starts it in `/` and in a session of its own, with only these variables and none of this process's streams. */
export function startDetached(args: string[], variables: Record<string, string>): void {
  const command = [nodeProcess().execPath, ...argumentsOfRuntime(), ...args];
  const [program, ...rest] = RUNTIME === "deno" ? [...CLOSE_DESCRIPTORS, ...command] : command;
  const options = { cwd: "/", env: variables, detached: true, stdio: "ignore" } as const;
  builtin("node:child_process").spawn(program, rest, options).on("error", () => {}).unref();
}
