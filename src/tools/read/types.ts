import type { Anchor, Answer, ShownFile } from "../../toolkit/types.ts";

/** A request to read files, or definitions wherever they are. It needs `path` or `symbol`. */
export interface ReadRequest {
  /** The files. Each may end in lines of its own, as in `a.ts:10-20`. With `symbol`, also folders to look in. */
  path?: string | string[];
  /** Only these lines, such as `"10-20,40-60"`; with `symbol`, only these of its lines. */
  line_range?: string;
  /** Only these definitions: each a name, or a name path such as `Client/timeout`. */
  symbol?: string | string[];
  /** Adds the comment above each definition. On by default under `lean`. */
  doc?: boolean;
  /** Leaves out comments, imports, blank lines, indentation and the text of log calls. Code then gets no tag. */
  brief?: boolean;
  /** The encoding of the files that have no BOM, as a WHATWG label such as `shift_jis`. No file then gets a tag. */
  encoding?: string;
  /** A git revision to look at in place of the working tree. No file then gets a tag. */
  rev?: string;
}

/** The answer of `read`. It has an anchor of its own where one file was read. */
export interface ReadAnswer extends Answer, Anchor {
  /** The files shown. */
  files: ShownFile[];
}
