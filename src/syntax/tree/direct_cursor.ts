// A faster `TreeCursor`. The library's copies itself into WebAssembly's memory and back around each call, which takes
// longer than the parse. This one calls the same C functions, and stays in that memory.
import type { Tree } from "web-tree-sitter";
import type { Steps } from "../../util/steps.ts";
import type { Wasm } from "./grammar.ts";

const CURSOR_BYTES = 16;

export class DirectCursor {
  readonly #wasm: Wasm;
  readonly #c: Wasm["functions"];
  /** The tree's address. */
  readonly #tree: number;

  /** Until `delete`, tree-sitter may be used by others only during a `pause`. */
  constructor(tree: Tree, wasm: Wasm) {
    this.#wasm = wasm;
    this.#c = wasm.functions;
    this.#tree = (tree as unknown as number[])[0];
    this.#c.ts_tree_root_node_wasm(this.#tree);
    this.#c.ts_tree_cursor_new_wasm(this.#tree);
  }

  get nodeTypeId(): number {
    return this.#c.ts_tree_cursor_current_node_type_id_wasm(this.#tree);
  }

  get nodeIsMissing(): boolean {
    return this.#c.ts_tree_cursor_current_node_is_missing_wasm(this.#tree) === 1;
  }

  get currentFieldId(): number {
    return this.#c.ts_tree_cursor_current_field_id_wasm(this.#tree);
  }

  get startIndex(): number {
    return this.#c.ts_tree_cursor_start_index_wasm(this.#tree);
  }

  get endIndex(): number {
    return this.#c.ts_tree_cursor_end_index_wasm(this.#tree);
  }

  gotoFirstChild(): boolean {
    return this.#c.ts_tree_cursor_goto_first_child_wasm(this.#tree) === 1;
  }

  gotoNextSibling(): boolean {
    return this.#c.ts_tree_cursor_goto_next_sibling_wasm(this.#tree) === 1;
  }

  gotoParent(): boolean {
    return this.#c.ts_tree_cursor_goto_parent_wasm(this.#tree) === 1;
  }

  delete(): void {
    this.#c.ts_tree_cursor_delete_wasm(this.#tree);
  }

  *pause(): Steps {
    const { memory, transferBuffer } = this.#wasm;
    const saved = new Uint8Array(memory.buffer, transferBuffer, CURSOR_BYTES).slice();
    try {
      yield;
    } finally {
      new Uint8Array(memory.buffer).set(saved, transferBuffer);
    }
  }
}
