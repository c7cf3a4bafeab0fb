// Random file names and wildcards, plain enough that other libraries' matchers can judge dowse's.
import * as fc from "fast-check";
import * as dowse from "../../mod.ts";
import { paths, plantable } from "./arbitraries.ts";

export const fileSets = fc.array(paths(), { maxLength: 30, size: "max" })
  .map((names) => plantable(names.filter((name) => /^[\w./ -]+$/.test(name)).map((name) => [name, ""])));

export const wildcardPaths = (more) =>
  fc.array(fc.constantFrom("a", "b", "*", "**", "?", "a*", "*.c", "*b*", "[ab]", "[!a]*", "a?c", ...more), {
    minLength: 1,
    maxLength: 3,
  })
    .map((names) => names.join("/"));

export const listed = async (files, pattern) =>
  (await dowse.glob({ pattern }, { source: dowse.memorySource(files) })).files.map(({ path }) => path).sort();
