// Where the project's files are. Node runs no TypeScript, so there the tests run from a compiled copy in .cache/node.
import { fileURLToPath } from "node:url";

export const IS_COMPILED = import.meta.url.endsWith(".js");

/** The top of the repository, with a slash at its end. */
export const PROJECT = fileURLToPath(new URL(IS_COMPILED ? "../../../../" : "../../", import.meta.url));

/** A module of the project, such as `cli.ts`, in the form that this runtime runs. */
export function moduleUrl(path: string): URL {
  return new URL(`../../${IS_COMPILED ? path.replace(/\.ts$/, ".js") : path}`, import.meta.url);
}
