// What other tools call our fields, values, tools and options: Claude Code, gemini-cli, opencode, Cursor, Cline,
// VS Code and the shell. These names only earn a suggestion in an error; lenient.ts has the few that are accepted.
import { lacking, oppositeOf, type OtherName, sameAs } from "../util/suggestions.ts";
import { OUR_NAMES } from "./lenient.ts";

const LINE_NUMBERS = "offset limit start_line end_line line lines range view_range " +
  "start_line_one_indexed end_line_one_indexed_inclusive";
const INCLUDES = "include includes include_pattern include_glob file_pattern glob globs glob_pattern";
const EXCLUDES = "exclude excludes exclude_pattern exclude_patterns exclude_glob exclude_dir ignore ignore_globs";

/** A row applies only to the tools that have its field, so one foreign name may appear in several rows. */
export const OTHER_FIELDS: OtherName[] = [
  ...Array.from(OUR_NAMES, ([theirs, ours]) => sameAs(ours, theirs)),

  sameAs("pattern", "regex regexp search search_term text"),
  sameAs("query", "pattern search search_term text question"),
  sameAs(
    "path",
    "paths file files filename absolute_path target_file dir dir_path directory folder target_directory " +
      "target_directories relative_workspace_path search_path cwd root",
  ),
  sameAs("glob", INCLUDES),
  sameAs("pattern", INCLUDES),
  sameAs("exclude", EXCLUDES),
  sameAs("glob", EXCLUDES, "with ! before each"),
  sameAs("pattern", EXCLUDES, "with ! before each"),
  sameAs("type", "file_type file_types language lang extension extensions ext"),

  oppositeOf("ignore_case", "case_sensitive is_case_sensitive match_case"),
  sameAs("ignore_case", "case_insensitive"),
  lacking("case_sensitive ignore_case case_insensitive", "a glob matches case exactly: write [Aa] for either", "sort"),
  oppositeOf("fixed", "is_regexp is_regex use_regex"),
  sameAs("fixed", "fixed_strings -F"),
  sameAs("word", "whole_word match_whole_word is_word_match word_regexp -w"),
  lacking("invert invert_match -v", "only lines that match can be listed", "word"),
  lacking("line_numbers line_number show_line_numbers -n", "leave it out: rows always have line numbers", "line_range"),
  sameAs("mode", "names_only files_only files_with_matches -l", 'as "files"'),
  sameAs("mode", "count -c", 'as "count"'),
  sameAs("context", "context_lines"),
  sameAs("before", "before_context context_before lines_before"),
  sameAs("after", "after_context context_after lines_after"),

  sameAs("limit", "max_results max_matches total_max_matches max_files max_entries num_results top_k"),
  sameAs("max_per_file", "max_matches_per_file max_count -m"),
  sameAs("max_file_bytes", "max_filesize"),
  sameAs("timeout_ms", "timeout", "in milliseconds"),
  sameAs("line_range", `${LINE_NUMBERS} head_limit`, 'as "10-50"'),
  lacking("should_read_entire_file", "leave it out: with no line_range the whole file is read", "line_range"),
  sameAs("offset", "skip page", "which counts results"),
  { theirs: "offset skip page", ours: "limit", says: (limit) => `there are no pages: raise ${limit}` },

  sameAs("max_depth", "depth level levels"),
  sameAs("max_depth", "recursive", "where 1 is this folder alone"),
  lacking("recursive -r -R", "leave it out: a folder is always searched to its full depth", "path"),
  oppositeOf("include_files", "dirs_only directories_only"),
  sameAs("hidden", "include_hidden show_hidden dot"),
  sameAs("no_ignore", "include_ignored include_ignored_files"),
  oppositeOf(
    "no_ignore",
    "respect_git_ignore respect_gemini_ignore gitignore use_default_excludes use_ignore_files file_filtering_options",
  ),
  sameAs("follow", "follow_symlinks follow_links"),
  sameAs("sort", "sort_by order order_by"),
  sameAs("symbol", "name symbol_name name_path"),

  sameAs("targets", "edits path file_path target_file file_hash ops", "as [{path, file_hash, ops}]"),
  sameAs("file_hash", "hash tag"),
  sameAs("dry_run", "preview"),
  lacking("explanation description instruction instructions reason task_progress", "leave it out"),
];

export const OTHER_VALUES: OtherName[] = [
  sameAs("files", "files_with_matches names names_only filenames paths"),
  sameAs("content", "lines matches text"),
  sameAs("modified", "mtime time date newest recent"),
  sameAs("path", "name alphabetical"),
  sameAs("definitions", "defs declarations"),
  sameAs("code", "references usages"),
  sameAs("ripgrep", "rg"),
  sameAs("anthropic", "claude"),
  sameAs("gemini", "google"),
];

const SEARCHES = "search grep_search search_file_content search_files search_text ripgrep rg";

export const OTHER_TOOLS: OtherName[] = [
  sameAs("grep", SEARCHES),
  sameAs("glob", "file_search glob_file_search find_files find_by_name"),
  sameAs("tree", "ls list list_dir list_directory list_files directory_tree"),
  sameAs("read", "read_file read_many_files view view_file cat"),
  sameAs("outline", "list_code_definition_names symbols"),
  sameAs("find", "codebase_search semantic_search"),
  sameAs("code_search", "search_workspace_symbols"),
  sameAs("references", "find_references find_referencing_symbols list_code_usages usages callers"),
  sameAs("changes", "diff git_diff git_show git_status"),
  sameAs("trace", "call_hierarchy callees"),
  sameAs(
    "edit",
    "edit_file multi_edit search_replace str_replace replace_in_file replace_string_in_file apply_patch patch",
  ),
  sameAs("rename", "rename_symbol refactor"),
  sameAs("rollback", "undo undo_edit revert"),
];

export const OTHER_COMMANDS: OtherName[] = [
  sameAs("rg", SEARCHES),
  sameAs("mcp", "serve server"),
  lacking("help", "the nearest is --help"),
  lacking("version", "the nearest is --version"),
  lacking("code_search edit replace rollback status", "that tool takes a JSON request on stdin, as --help shows"),
  ...OTHER_TOOLS,
];

/** Other names for the host's options. An option and its flag also suggest each other. */
export const OTHER_OPTIONS: OtherName[] = [
  sameAs("root", "cwd dir directory path workspace project root_dir"),
  sameAs("allow", "add_dir include_directories allowed_directories"),
  sameAs("source", "rev", "as gitSource({rev})"),
  sameAs("source", "github", "as githubSource({repository, rev})"),
  sameAs("rev", "revision ref branch commit"),
  sameAs("only", "tools allowed_tools"),
  sameAs("tools", "only allowed_tools"),
  sameAs("spill", "spill_dir"),
  sameAs("state", "state_dir"),
  sameAs("ignore_name", "ignore_files"),
  sameAs("ignoreFiles", "ignore_name"),
  sameAs("maxResults", "limit"),
  sameAs("maxTimeoutMs", "timeout timeout_ms"),
  sameAs("threads", "jobs workers concurrency"),
  sameAs("signal", "abort abort_signal"),
  oppositeOf("write", "read_only"),
];

/** The short flags of tree(1) and fd, for the commands that print a tool's text. */
export const OTHER_TOOL_FLAGS: OtherName[] = [
  sameAs("max_depth", "-L"),
  sameAs("hidden", "-a -H"),
  sameAs("no_include_files", "-d dirs_only"),
];
