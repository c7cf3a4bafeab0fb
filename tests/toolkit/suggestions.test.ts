import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace, tools } from "../../mod.ts";
import { type Case, glob, grep, testCases } from "../support/cases.ts";

const TARGET = { path: "a", file_hash: "0000", ops: "delete 1" };

function says(name: string, request: Record<string, unknown>, words: string, options = {}): Case {
  const lacks = words.includes("nearest") ? [] : ["nearest"];
  return [name, {}, request, { code: "EBADINPUT", has: [words], lacks }, { write: true, ...options }];
}

// deno-fmt-ignore
testCases([
  says("a slip of one letter is answered with the field", grep({ exlude: "a" }), "exlude; the nearest is exclude"),
  says("a long name may have two slips", grep({ mutlilin: true }), "the nearest is multiline"),
  says("a name that two edits turn to its opposite is not near", { tool: "tree", min_depth: 1 }, "min_depth. It takes"),
  says("the start of just one field is answered with it", grep({ multi: true }), "the nearest is multiline"),
  says("a field that is near to none is answered with those there are",
    { tool: "rollback", path: "a", steps: 2 }, "no field steps. It takes path, file_hash"),
  says("a lean answer lists only the fields of the lean list",
    { tool: "changes", colour: true }, "It takes since, callers, path", { lean: true }),
  says("another tool's name is answered with ours, in any case", grep({ maxResults: 1 }), "the nearest is limit"),
  says("a name that lenient would take is answered with ours", grep({ "-A": 1 }), "the nearest is after"),
  says("an opposite sense is said",
    grep({ case_sensitive: true }), "the nearest is ignore_case, with the opposite sense"),
  says("a negated field is said to be the opposite",
    grep({ no_tests: true }), "the nearest is tests, with the opposite sense"),
  says("a field that is not needed is said to be", grep({ recursive: true }), "recursive; leave it out"),
  says("what cannot be done is said", grep({ invert: true }), "invert; only lines that match"),
  says("the counterpart of recursive in tree is its depth", { tool: "tree", recursive: true }, "nearest is max_depth"),
  says("the counterpart of offset in read is a range", { tool: "read", offset: 1 }, "nearest is line_range"),
  says("a tool with no pages says so of offset", { tool: "tree", offset: 1 }, "there are no pages: raise limit"),
  says("a field that the tool lacks is not offered", glob("*", { case_sensitive: false }), "matches case exactly"),
  says("several unknown fields are answered at once",
    { tool: "grep", regex: "a", file_pattern: "*" }, "nearest is pattern. Nor file_pattern; the nearest is glob"),
  says("a field of a target is answered from those of a target",
    { tool: "edit", targets: [{ ...TARGET, opts: "" }] }, "no field targets[0].opts; the nearest is ops"),
  says("a misspelt value is answered with the right one", grep({ only: "coments" }), "the nearest is comments"),
  says("another tool's value is answered with ours", glob("*", { sort: "mtime" }), "the nearest is modified"),
  says("a value that is near to none gets no suggestion", glob("*", { sort: "size" }), 'the string "size"'),
  says("another agent's tool is answered with ours", { tool: "list_dir" }, "the nearest is tree"),
  says("a tool that is near to none gets no suggestion", { tool: "bash" }, 'the string "bash"'),
  says("a tool whose name starts with a vowel takes an", { tool: "edit" }, "an edit request needs"),
], { slow: false });

test("every field of the search tools of other agents is answered with more than a list", async () => {
  const theirs = {
    grep: "query regex include include_pattern includePattern file_pattern exclude_pattern dir_path output_mode " +
      "head_limit -i -n -B -C names_only fixed_strings isRegexp max_matches_per_file total_max_matches " +
      "includeIgnoredFiles explanation",
    glob: "query glob_pattern target_directory dir_path case_sensitive respect_git_ignore maxResults",
    tree: "relative_workspace_path ignore ignore_globs recursive file_filtering_options",
    read: "file_path filePath absolute_path target_file limit startLine endLine should_read_entire_file",
    find: "target_directories explanation",
  };
  const workspace = openWorkspace({ source: memorySource({}) });
  for (const [tool, names] of Object.entries(theirs)) {
    const ours = Object.keys(tools.find(({ name }) => name === tool).input_schema.properties);
    for (const name of names.split(" ")) {
      const { text } = await workspace.call(tool, { [name]: 1 });
      assert.ok(text.includes(`no field ${name}; `), text);
      const [, nearest] = /nearest is (\w+)/.exec(text) ?? [];
      assert.ok(!nearest || ours.includes(nearest), text);
    }
  }
});

test("a host's option is answered as a field is", () => {
  for (
    const [options, message] of [
      [{ max_bytes: 1 }, /has no field max_bytes; the nearest is maxBytes$/],
      [{ cwd: "." }, /the nearest is root$/],
      [{ engine: "rg" }, /the nearest is ripgrep$/],
      [{ verbose: true }, /verbose\. It takes root, allow/],
    ]
  ) assert.throws(() => openWorkspace(options), { code: "EBADINPUT", message });
});
