// Finds the files where a package starts: those that its manifest names, or that its language's convention does.
import { namesOf, splitPath } from "../fs/path.ts";
import { quietly } from "../util/errors.ts";
import { isRecord } from "../util/validate.ts";

const SCRIPT_ENDINGS = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"].flatMap((each) => [
  `.${each}`,
  `/index.${each}`,
]);
const BUILT_FOLDER = /^(dist|build|lib|out)(\/(esm?\w*|cjs|commonjs|modern|legacy|types|src))*\//;

export function isManifest(path: string): boolean {
  return /(^|\/)((package|deno|jsr)\.jsonc?|(Cargo|pyproject)\.toml)$/.test(path);
}

/** Returns those of `files` that a manifest names. A built file stands for its source. */
export function entriesNamedBy(manifest: string, text: string, files: { has(path: string): boolean }): string[] {
  const [folder, name] = splitPath(manifest);
  const spellings = name === "Cargo.toml"
    ? ofCargo(text)
    : name === "pyproject.toml"
    ? ofPython(text)
    : ofScripts(text);
  const lead = folder.startsWith("/") ? "/" : "";
  return spellings.flatMap((each) =>
    each.map((path) => lead + namesOf(folder + path).join("/")).find((path) => files.has(path)) ?? []
  );
}

/** Whether its name makes a file the start of a package or a program. */
export function isEntryByName(path: string, files: { has(path: string): boolean }): boolean {
  const [folder, name] = splitPath(path);
  if (name === "__init__.py") return !folder || !files.has(`${splitPath(folder.slice(0, -1))[0]}__init__.py`);
  return /(^|\/)(lib\.rs|main\.(rs|zig|swift|dart)|__main__\.py|Program\.cs)$/.test(path) ||
    /^((src|lib)\/)?(index|main|mod)\.[cm]?[jt]sx?$/.test(path);
}

/** Each of these returns, for each entry point, the paths where it may be. */
function ofCargo(text: string): string[][] {
  return Array.from(text.matchAll(/^\[(?:lib|\[bin\])\][^[]*?^path *= *"(.+?)"/gm), ([, path]) => [path]);
}

function ofPython(text: string): string[][] {
  const tables = text.match(/^\[[\w.-]*scripts\](?:\r?\n(?!\[).*)*/gm)?.join("\n") ?? "";
  return Array.from(tables.matchAll(/= *["']([\w.]+):/g), ([, module]) => {
    const path = module.replaceAll(".", "/");
    return ["", "src/"].flatMap((top) => [`${top}${path}.py`, `${top}${path}/__init__.py`]);
  });
}

function ofScripts(text: string): string[][] {
  const manifest: unknown = quietly(() => JSON.parse(text.replace(/^\s*\/\/.*/gm, "").replace(/,(?=\s*[}\]])/g, "")));
  if (!isRecord(manifest)) return [];
  const { exports, source, module, main = "index.js", bin } = manifest;
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const spellingsOf = (target: string): string[] => {
    const path = namesOf(target).join("/");
    const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
    const stems = [stem.replace(BUILT_FOLDER, "src/"), stem, stem.replace(BUILT_FOLDER, "")];
    return [...stems.flatMap((each) => SCRIPT_ENDINGS.map((ending) => each + ending)), path];
  };
  const library = stringsIn([source, hasSubpaths ? exports["."] : exports, module, main]);
  return [library.flatMap(spellingsOf), ...stringsIn(bin).map(spellingsOf)];
}

function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > 5) return [];
  return Object.values(value).flatMap((each) => stringsIn(each, depth + 1));
}
