// Prints what TypeScript's checker resolves the names of some folders to, for sample.ts:
//
//   deno run -A scripts/references/typescript.ts ROOT FOLDER… | deno run -A scripts/references/sample.ts
//
// Aliases are the `paths` of the root's tsconfig.json. What is not installed stays unresolved.
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { type Expression, type Node, SyntaxKind as Kind } from "typescript/ast";
import { API, type Checker, type Symbol, SymbolFlags, type Type } from "typescript/async";
import type { Resolved } from "./sample.ts";

/** The fields that are read here, of whichever kind of node has them. */
type Part = Node & {
  text: string;
  parent: Part;
  name?: Node;
  propertyName?: Node;
  initializer?: Node;
  heritageClauses?: { types: Node[] }[];
};

const OPTIONS = { strict: true, types: [], target: "esnext", module: "preserve", jsx: "preserve" };
const HOLDERS = [Kind.ClassDeclaration, Kind.InterfaceDeclaration];
const METHODS = [Kind.MethodDeclaration, Kind.MethodSignature, Kind.GetAccessor, Kind.SetAccessor];

export async function resolveTypeScript(root: string, scope: string[]): Promise<Resolved> {
  const api = new API();
  try {
    const config = path.resolve(root, "tsconfig.json");
    const { paths } = fs.existsSync(config) ? (await api.parseConfigFile(config)).options : { paths: undefined };
    const { fileNames, options } = await api.parseJsonConfigFileContent(
      { include: scope, compilerOptions: { ...OPTIONS, paths } },
      { configDirectory: path.resolve(root) },
    );
    const program = await api.createProgram(fileNames, options);
    const names: { node: Part; at: string; kind: string | undefined }[] = [];
    for (const fileName of fileNames) {
      const file = (await program.getSourceFile(fileName))!;
      const shown = path.relative(root, fileName).replaceAll(path.sep, "/");
      const visit = (node: Part): void => {
        if (node.kind !== Kind.Identifier && node.kind !== Kind.PrivateIdentifier) {
          return node.forEachChild((child) => visit(child as Part));
        }
        const at = `${shown}:${file.getLineAndCharacterOfPosition(node.end).line + 1}`;
        names.push({ node, at, kind: node.parent.name === node ? kindOf(node.parent) : undefined });
      };
      visit(file as Node as Part);
    }
    const meanings = new Meanings(program.getProject().checker);
    const defined = new Set(names.flatMap(({ node, kind }) => kind ? node.text : []));
    const resolved: Resolved = { made_with: "TypeScript's checker", scope, definitions: [], places: [] };
    const wanted = names.filter(({ node }) => defined.has(node.text));
    const found = await Promise.all(wanted.map(({ node }) => meanings.of(node)));
    for (const [index, { node, at, kind }] of wanted.entries()) {
      for (const ids of found[index].map((each) => [...new Set(each)])) {
        const spelling = { name: node.text, at };
        if (!kind || ids.length === 0) resolved.places.push({ ...spelling, ids });
        else {
          const related = await meanings.inheritedBy(node.parent.parent, node.text);
          resolved.definitions.push({ ...spelling, id: ids[0], kind, related });
        }
      }
    }
    return resolved;
  } finally {
    await api.close();
  }
}

/** The ids of the declarations that names lead to. */
class Meanings {
  readonly #checker: Checker;

  constructor(checker: Checker) {
    this.#checker = checker;
  }

  /** A key of a literal, a pattern or an element means a member of its place's type. `{ name }` has two meanings. */
  async of(node: Part): Promise<string[][]> {
    const { parent, text } = node;
    const holder = parent.name === node ? parent.parent : undefined;
    if (holder?.kind === Kind.ObjectLiteralExpression || holder?.kind === Kind.JsxAttributes) {
      const key = await this.#memberOf(await this.#checker.getContextualType(holder as Node as Expression), text);
      if (parent.kind !== Kind.ShorthandPropertyAssignment) return [key];
      return [key, await this.#idsOf(await this.#checker.getShorthandAssignmentValueSymbol(parent))];
    }
    if (holder?.kind === Kind.ObjectBindingPattern && !parent.propertyName) {
      return [await this.#memberOf(await this.#checker.getTypeAtLocation(holder), text)];
    }
    return [await this.#idsOf(await this.#checker.getSymbolAtLocation(node))];
  }

  /** The members by that name of all that a class or an interface extends or implements. */
  async inheritedBy(holder: Part, name: string, seen = new Set<Node>()): Promise<string[]> {
    const ids: string[] = [];
    for (const written of seen.has(holder) ? [] : holder.heritageClauses?.flatMap(({ types }) => [...types]) ?? []) {
      const base = await this.#checker.getTypeAtLocation(written);
      ids.push(...await this.#memberOf(base, name));
      for (const declaration of (await base.getSymbol())?.declarations ?? []) {
        ids.push(...await this.inheritedBy(await declaration.resolve() as Node as Part, name, seen.add(holder)));
      }
    }
    return ids;
  }

  async #memberOf(type: Type | undefined, name: string): Promise<string[]> {
    const ids: string[] = [];
    for (const each of type?.isUnionType() ? await type.getTypes() : type ? [type] : []) {
      ids.push(...await this.#idsOf(await this.#checker.getPropertyOfType(each, name)));
    }
    return ids;
  }

  async #idsOf(symbol: Symbol | undefined): Promise<string[]> {
    if (!symbol) return [];
    const target = symbol.flags & SymbolFlags.Alias ? await this.#checker.getAliasedSymbol(symbol) : symbol;
    const roots = await this.#checker.getRootSymbols(target);
    return roots.flatMap(({ declarations: [first] }) => first ? `${first.path}:${first.index}` : []);
  }
}

function kindOf({ kind, parent, initializer }: Part): string | undefined {
  if (kind === Kind.FunctionDeclaration) return "function";
  if (kind === Kind.VariableDeclaration) {
    return parent.parent.parent.kind === Kind.SourceFile && initializer?.kind === Kind.ArrowFunction
      ? "function"
      : undefined;
  }
  if ([...HOLDERS, Kind.TypeAliasDeclaration, Kind.EnumDeclaration].includes(kind)) return "type";
  if (!HOLDERS.includes(parent.kind) || kind === Kind.TypeParameter) return undefined;
  return METHODS.includes(kind) ? "method" : "field";
}

if (import.meta.main) console.log(JSON.stringify(await resolveTypeScript(process.argv[2], process.argv.slice(3))));
