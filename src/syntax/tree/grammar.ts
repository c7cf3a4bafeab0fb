// Loads tree-sitter, and each grammar when a file first needs it.
import type * as TreeSitter from "web-tree-sitter";
import { CARRIED, importParser, PARSER, readWasm } from "../../platform/assets.ts";
import { fromBase64, gunzip } from "../../util/bytes.ts";
import { messageOf } from "../../util/errors.ts";
import { loadOnce } from "../../util/load_once.ts";
import { VENDORED_GRAMMARS } from "../languages/grammars.ts";

const SMALLEST_GRAMMAR = "go";
/** A fetch may fail only once, but is not worth repeating for each file. */
const RETRY_AFTER_MS = 1000;
const COMMENT_TYPE = /(?:^|_)comment$|^hash_bang_line$|^shebang(?:_line)?$/;

/** What lies behind the library's classes. */
export interface Wasm {
  functions: Record<string, (address?: number) => number>;
  memory: WebAssembly.Memory;
  /** Where in `memory` the functions take and leave a node or a cursor. */
  transferBuffer: number;
  /** The top of the C stack, which WebAssembly does not unwind when a call throws. */
  stackPointer: WebAssembly.Global;
}

interface Runtime {
  treeSitter: typeof TreeSitter;
  /** Undefined if the program that uses dowse has started the library itself. */
  wasm: Wasm | undefined;
}

export class Grammar {
  readonly language: TreeSitter.Language;
  /** These three are by the id of a node type. */
  readonly typeNames: string[] = [];
  readonly isAnonymous: boolean[] = [];
  readonly isComment: boolean[] = [];
  readonly fieldIds: Map<string, number>;
  readonly runtime: Runtime;
  /** A parse that pauses keeps its parser, so each takes one of its own. */
  readonly idleParsers: TreeSitter.Parser[] = [];

  constructor(runtime: Runtime, language: TreeSitter.Language) {
    this.runtime = runtime;
    this.language = language;
    for (let id = 0; id < language.nodeTypeCount; id++) {
      const isNamed = language.nodeTypeIsNamed(id);
      const name = language.types[id] ?? "";
      this.typeNames.push(name);
      this.isAnonymous.push(!isNamed);
      this.isComment.push(isNamed && COMMENT_TYPE.test(name));
    }
    this.fieldIds = new Map(language.fields.flatMap((name, id) => name ? [[name, id]] : []));
  }

  /** The ids of a node type. An alias may give it several. */
  idsOf(name: string, { isNamed }: { isNamed: boolean }): number[] {
    const ids: number[] = [];
    for (let id = this.typeNames.indexOf(name); id >= 0; id = this.typeNames.indexOf(name, id + 1)) {
      if (this.isAnonymous[id] !== isNamed && this.language.nodeTypeIsVisible(id)) ids.push(id);
    }
    return ids;
  }
}

const grammars = new Map<string, { loading: Promise<Grammar>; failedAt?: number }>();

const startRuntime = loadOnce(async (): Promise<Runtime> => {
  const [treeSitter, bytes] = await Promise.all([importParser(), readWasm(`${PARSER}.wasm`)]);
  const module = await WebAssembly.compile(bytes as BufferSource);
  let started: { env: WebAssembly.ModuleImports; functions: Wasm["functions"] } | undefined;
  await treeSitter.Parser.init({
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance, module: unknown) => void) {
      WebAssembly.instantiate(module, imports).then((instance) => {
        started = { env: imports.env, functions: instance.exports as Wasm["functions"] };
        done(instance, module);
      });
    },
  });
  const wasm = started && {
    functions: started.functions,
    memory: started.env.memory as WebAssembly.Memory,
    transferBuffer: started.functions.ts_init(),
    stackPointer: started.env.__stack_pointer as WebAssembly.Global,
  };
  return { treeSitter, wasm };
});

export function grammarFileOf(name: string): string {
  return `tree-sitter-${name}.wasm`;
}

export async function readGrammar(name: string): Promise<Uint8Array> {
  const file = grammarFileOf(name);
  if (!Object.hasOwn(VENDORED_GRAMMARS, name) || CARRIED.has(file)) return readWasm(file);
  return gunzip(fromBase64((await VENDORED_GRAMMARS[name]()).GRAMMAR));
}

export function loadGrammar(name: string): Promise<Grammar> {
  const known = grammars.get(name);
  if (known && performance.now() < (known.failedAt ?? Infinity) + RETRY_AFTER_MS) return known.loading;
  const loading = Promise.all([startRuntime(), readGrammar(name)])
    .then(async ([runtime, bytes]) => new Grammar(runtime, await runtime.treeSitter.Language.load(bytes)));
  const attempt = { loading, failedAt: undefined as number | undefined };
  loading.catch(() => attempt.failedAt = performance.now());
  grammars.set(name, attempt);
  return loading;
}

/** Why some grammar cannot be loaded: one that has been needed, or the smallest, which shows whether any can. */
export async function faultOfAnyGrammar(): Promise<string | undefined> {
  const faults = [SMALLEST_GRAMMAR, ...grammars.keys()].map((name) => loadGrammar(name).then(() => "", messageOf));
  return (await Promise.all(faults)).find(Boolean);
}
