// Which files and definitions are tests, mocks or fixtures, by the conventions of each language.
import type { Definition } from "./definition.ts";
import type { FileSymbols } from "./file_symbols.ts";

const FOLDERS = [
  "_*(tests?|mocks?|fixtures?|snapshots)_+|tests?|mocks?|fixtures?|e2e|cypress",
  // Go, Node and the like.
  "test[-_]?(data|cases|suites?|utils?|helpers?|fixtures|support)|(unit|integration|e2e|smoke|self|ui)[-_]?tests?",
  // Cargo's crates and Gradle's source sets.
  "[^/]+[-_]tests|(android|common|jvm|js|native|ios|unit|integration)Test",
];

const NAMES = [
  "[^/]+[._-](tests?|mocks?|fixtures?|unittest|e2e|test-d)\\.\\w+",
  "[^/]+(\\.(spec|cy|e2e-spec)\\.[cm]?[jt]sx?|_spec\\.(rb|lua|cr))",
  "(test|mock)[_-][^/]+\\.\\w+|(tests?|conftest|mocks?|fixtures?|spec_helper)\\.\\w+",
  "[^/]+\\.(snap|bats|phpt)",
];

const ANY_CASE = new RegExp(`(^|/)((${FOLDERS.join("|")})/|(${NAMES.join("|")})$)`, "i");

/** Here the capitals tell `LatestTest` from `Latest`. */
const CAPITALIZED = [
  "[^/]*[a-z\\d.]Tests?/",
  "([^/]*[a-z\\d]IT|[^/]+(Tests?|TestCase))\\.(java|kt|scala|groovy|cs|php|swift|m|dart)$",
  "[^/]+(Spec|Suite)\\.(scala|groovy)$",
  "(Mock|Fake)[A-Z][^/]*$",
];

const BY_CAPITALS = new RegExp(`(^|/)(${CAPITALIZED.join("|")})`);

/** `spec` also holds specifications, so only the languages that keep tests there count. */
const IN_SPEC = /(^|\/)specs?\/.*\.(rb|lua|[cm]?[jt]sx?|cr)$/;

export function isTestPath(path: string): boolean {
  return [ANY_CASE, BY_CAPITALS, IN_SPEC].some((convention) => convention.test(path));
}

/** Rust keeps unit tests beside the code that they test. */
export function mayHoldTests(path: string): boolean {
  return path.endsWith(".rs");
}

/** Whether a definition, or one that holds it, has an attribute such as `#[test]` or `#[cfg(test)]`. */
export function isTestCode({ lines }: FileSymbols, innermost: Definition | undefined): boolean {
  for (let definition = innermost; definition; definition = definition.parent) {
    const head = lines.slice(definition.start.line - 1, definition.nameRanges[0]?.start.line ?? definition.start.line);
    if (head.some((line) => /^\s*#\[(cfg\((all\()?test\b|(\w+::)?test\b)/.test(line))) return true;
  }
  return false;
}
