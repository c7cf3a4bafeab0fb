// What a move does to imports. In a file's text, `«old|new»` marks what must change.
import { edit, testWrites } from "../../support/edits.ts";

const side = (text, at) => text.replace(/«([^|»]*)\|([^»]*)»/g, (...parts) => parts[at]);

/** `moves` maps old paths to new ones. The answer must be complete, unless `want` says otherwise. */
function moving(name, moves, files, want = {}, more = {}) {
  const placeOf = (path) => {
    const from = Object.keys(moves).find((each) => `${path}/`.startsWith(`${each}/`));
    return from ? moves[from] + path.slice(from.length) : path;
  };
  const entries = Object.entries(files);
  const targets = Object.entries(moves).map(([path, move_to]) => ({ path, move_to }));
  const disk = Object.fromEntries(entries.map(([path, text]) => [placeOf(path), side(text, 2)]));
  const before = Object.fromEntries(entries.map(([path, text]) => [path, side(text, 1)]));
  return [name, before, { ...edit(...targets), ...more }, { status: "ok", complete: true, ...want, disk }];
}

const left = (...has) => ({ complete: false, has: ["NOT rewritten", ...has] });
const paths = (table, more = {}) => JSON.stringify({ compilerOptions: { paths: table, ...more } });
const NO_MENTION = { lacks: ["mentions"] };

// deno-fmt-ignore
testWrites([
  moving("every form of import", { "a.ts": "d/b.ts" }, {
    "a.ts": "",
    "u.ts": [
      '/// <reference path="«a|d/b».ts" />', "import x, { y } from '«./a|./d/b»';",
      'import type { T } from "«./a|./d/b».js";',
      'import "«./a|./d/b».ts";', 'export * as n from "«./a|./d/b»";', 'import r = require("«./a|./d/b»");',
      'type U = import("«./a|./d/b»").T;', "await import(/* lazy */ `«./a|./d/b»`);", 'require.resolve("«./a|./d/b»");',
      'vi.mock("«./a|./d/b»", () => vi.importActual<typeof import("«./a|./d/b»")>("«./a|./d/b»"));',
      'jest.requireActual(\n  "«./a|./d/b»",\n);', 'declare module "«./a|./d/b»" {}',
      'new Worker(new URL("«./a|./d/b».ts", import.meta.url));', '/** @type {import("«./a|./d/b»").T} */',
    ].join("\n"),
  }, NO_MENTION),
  moving("what only looks like an import is a mention", { "a.ts": "b.ts" },
    { "a.ts": "", "u.ts": '// import "./a";\nconst s = `import x from "./a"`;\nArray.from("./a");\n' },
    { has: ["mentions", "u.ts:1:", "u.ts:2:", "u.ts:3:"] }),
  moving("the imports in a moved file, of any kind of file", { "s/a.tsx": "s/x/y/a.tsx" }, {
    "s/a.tsx": 'import d from "«./|../../»d.json";\nimport "«./|../../»s.css";\n' +
      'import i from "«../|../../../»i.svg?raw";\n' +
      'import g from "«./|../../»generated/g";\nimport "react";\nimport "./$types";\n' +
      'import(`«./|../../»lang/${l}.js`);\n',
    "s/d.json": "{}", "s/s.css": "", "i.svg": "",
  }),
  moving("an image's importers", { "i.png": "img/j.png" },
    { "i.png": "\0", "u.js": 'import i from "«./i|./img/j».png?url";' }),
  moving("index stays written or left out", { lib: "x/core" }, {
    "lib/index.ts": 'export * from "./a";\nimport "«..|../..»/u";', "lib/a.ts": 'import ".";',
    "u.ts": 'import "«./lib|./x/core»";\nimport "«./lib|./x/core»/";\nimport "«./lib|./x/core»/index";\n' +
      'import "«./lib|./x/core»/index.js";',
  }, { rows: ["x/core/ is moved from lib/ (2 files)", "imports rewritten (5 lines in 2 files):",
    'u.ts:1:import "./x/core";',
    'u.ts:2:import "./x/core/";', 'u.ts:3:import "./x/core/index";', 'u.ts:4:import "./x/core/index.js";',
    'x/core/index.ts:2:import "../../u";'] }),
  moving("an index gets a name", { "l/index.ts": "l/main.ts" },
    { "l/index.ts": "", "l/s/t.ts": 'import "«..|../main»";', "u.ts": 'import "./l«|/main»";' }),
  moving("a file becomes an index", { "a.ts": "a/index.ts" },
    { "a.ts": "", "u.ts": 'import "./a";\nimport "./a«|/index».js";' }),
  moving("an extension changes", { "a.ts": "a.mts" },
    { "a.ts": "", "u.ts": 'import "./a«|.mjs»";\nimport "./a.«js|mjs»";' }),
  moving("a new file would hide a folder", { "b.ts": "a.ts" },
    { "b.ts": "", "a/index.ts": "", "u.ts": 'import "./a«|/index»";' }),
  moving("files that import each other", { "a.ts": "x/a.ts", "b.ts": "y/b.ts", "c.ts": "x/c.ts" },
    { "a.ts": 'import "«./|../y/»b";\nimport "./c";', "b.ts": 'import "«./|../x/»a";', "c.ts": "" }),
  moving("a namesake is left alone", { "x/a.ts": "x/b.ts" }, { "x/a.ts": "", "y/a.ts": "", "y/u.ts": 'import "./a";' },
    NO_MENTION),
  moving("a BOM, CRLF and a quote in a name", { "a.ts": "it's.ts" },
    { "a.ts": "", "u.ts": "\ufeff//\r\nimport './«a|it\\'s»';\r\n" }),
  moving("an alias stays an alias", { "src/l/a.ts": "src/m/b.ts", "src/c.ts": "ui/c.ts", "src/e.ts": "tools/e.ts" }, {
    "tsconfig.json": paths({ "@/*": ["./src/*"], "@ui/*": ["ui/*"] }), "src/l/a.ts": "", "src/c.ts": "", "src/e.ts": "",
    "src/u.ts": 'import "@/«l/a|m/b»";\nimport "«@|@ui»/c";\nimport "«@|../tools»/e.js";',
  }),
  moving("baseUrl and an import map", { "src/l/a.ts": "src/m/a.ts" }, {
    "tsconfig.json": paths({}, { baseUrl: "src" }), "deno.json": '{"imports":{"~/":"./src/"}}', "src/l/a.ts": "",
    "src/u.ts": 'import "«l|m»/a";\nimport "~/«l|m»/a.ts";',
  }),
  moving("an alias of the moved folder is left, in any package", { "p/lib": "p/core" }, {
    "q/tsconfig.json": paths({ "@k/*": ["../p/lib/*"] }), "p/lib/a.ts": "", "q/u.ts": 'import "@k/a";',
  }, left("q/u.ts:1:", "q/tsconfig.json:1:")),
  moving("an unknown alias is left", { "src/l/a.ts": "src/a.ts" }, { "src/l/a.ts": "", "u.ts": 'import "@/l/a";' },
    left("u.ts:1:")),
  moving("a package's subpath", { "p/a.ts": "p/d/a.ts" },
    { "p/package.json": '{"name":"@o/p"}', "p/a.ts": "", "u.ts": 'import "@o/p/«|d/»a";' }),
  moving("but not past its exports", { "p/a.ts": "p/b.ts" },
    { "p/package.json": '{"name":"p","exports":{"./a":"./a.ts"}}', "p/a.ts": "", "u.ts": 'import "p/a";' },
    left("u.ts:1:", "p/package.json:1:")),
  moving("a computed import is left", { "lang/en.js": "en.js" },
    { "lang/en.js": "", "u.js": 'require("./lang/" + l);' }, left("u.js:1:")),
  moving("unless its whole folder moves", { lang: "i18n" },
    { "lang/en.js": "", "u.js": 'import.meta.glob("./«lang|i18n»/*.js");\nrequire.context("./«lang|i18n»", true);' }),
  moving("components", { "A.vue": "c/A.vue" }, {
    "A.vue": '<template><img src="«./|../»i.png"></template>\n' +
      '<script setup>\nimport B from "«./|../»B.svelte";\n</script>\n',
    "B.svelte": '<script>\nimport A from "./«|c/»A.vue";\n</script>\n', "i.png": "\0",
  }),
  moving("a style sheet's import is left", { "a.css": "b.css" }, { "a.css": "", "u.css": '@import "./a.css";' },
    left("u.css:1:")),
  moving("types that stay behind are named", { "a.js": "b.js" }, { "a.js": "", "a.d.ts": "" },
    { complete: false, has: ["move a.d.ts"] }),
  moving("as is a mock", { "a.js": "b.js" }, { "a.js": "", "__mocks__/a.js": "" },
    { complete: false, has: ["move __mocks__/a.js"] }),
  moving("but not what moves along", { "a.js": "d/b.js", "a.d.ts": "d/b.d.ts" }, { "a.js": "", "a.d.ts": "" }),
  moving("other mentions", { "src/l/a.ts": "src/m/b.ts" }, {
    "src/l/a.ts": 'read("./data.txt");', "src/l/data.txt": "", "src/z/a.tsx": "",
    "package.json": '{\n"main": "./dist/l/a.js",\n"x": "src/z/a.tsx"\n}', "jsr.json": '{"exports": "./src/l/a.ts"}',
    "docs/g.md": "See [it](../src/l/a.ts).\na cat\nhttps://h.test/blob/main/src/l/a.ts#L1\nIn `a.ts`.\n",
    ".ci/run": "x $ROOT/src/l/a.ts\n",
  }, { has: ["(7 lines in 5 files)", "package.json:2:", "jsr.json:1:", "g.md:1:", "g.md:3:", "g.md:4:", ".ci/run:1:",
    "b.ts:1:"] }),
  moving("a folder's name in prose is no mention", { old: "new" },
    { "old/a": "", "n.md": "the old way\nother/old\n", "c.json": '{\n"include": ["old"],\n"x": "old/**"}' },
    { has: ["(2 lines in 1 file)", "c.json:2:", "c.json:3:"] }),
  moving("inside a moved folder, only its own old path is a mention", { "s/user": "s/people" },
    { "s/user/a.js": 'get("/user");\nget("http://h.test/a/b");\nx = a.b / c.d;\nread("s/user/a.js");\n' },
    { has: ["(1 line in 1 file)", "a.js:4:"] }),
  moving("names with brackets and spaces", { "app/(my group)": "app/g" },
    { "app/(my group)/p.ts": "", "u.ts": 'import "./app/«(my group)|g»/p";', "n.md": "app/(my group)/p.ts" },
    { has: ["n.md:1:"] }),
  moving("imports: false only lists them", { "a.ts": "d/a.ts" }, { "a.ts": 'import "./u";', "u.ts": 'import "./a";' },
    { has: ["mentions", "u.ts:1:", "d/a.ts:1:"] }, { imports: false }),
  moving("other languages are said not to be rewritten", { "src/util.h": "inc/util.h" },
    { "src/util.h": "", "src/m.c": '#include "util.h"\nint util;\n' },
    { ...left("src/m.c:1:", "not rewritten for c"), lacks: ["m.c:2"] }),
  moving("a package line is named", { "a/B.java": "c/B.java" },
    { "a/B.java": "package a;\n", "U.java": "import a.B;\n" },
    left("c/B.java:1:", "U.java:1:")),
  moving("a locked importer is left", { "a.ts": "b.ts" }, {
    "a.ts": "", "u.ts": 'import "./a";\nimport "./a.ts"; // s3cret\n',
    ".dowse.json": '{"version":1,"hide":[{"path":"u.ts","lines":[{"start":2,"end":2}]}]}',
  }, { ...left("u.ts:1:"), lacks: ["s3cret", "u.ts:2"] }),
  ["the request may change an importer, or mend an import itself",
    { "a.ts": 'import "./c";\nimport "./u";\n', "c.ts": "", "u.ts": 'import "./a";\nf();\n' },
    edit({ path: "a.ts", move_to: "d/a.ts", old: "./c", new: "../c" }, { path: "u.ts", old: "f()", new: "g()" }),
    { disk: { "d/a.ts": 'import "../c";\nimport "../u";\n', "u.ts": 'import "./d/a";\ng();\n' } }],
  ["one target may keep its imports", { "a.ts": "", "b.ts": "", "u.ts": 'import "./a";\nimport "./b";' },
    edit({ path: "a.ts", move_to: "c.ts", imports: false }, { path: "b.ts", move_to: "d.ts" }),
    { complete: true, has: ["u.ts:1:"], disk: { "u.ts": 'import "./a";\nimport "./d";' } }],
  ["the request may change an alias", { "tsconfig.json": paths({ k: ["./a.ts"] }), "a.ts": "", "u.ts": 'import "k";' },
    edit({ path: "a.ts", move_to: "b.ts" }, { path: "tsconfig.json", old: "a.ts", new: "b.ts" }),
    { complete: true, ...NO_MENTION, disk: { "u.ts": 'import "k";' } }],
  ["one rollback undoes the imports too", { "a.ts": 'import "./u";', "u.ts": 'import "./a";' },
    [edit({ path: "a.ts", move_to: "d/a.ts" }), { tool: "rollback" }],
    { disk: { "a.ts": 'import "./u";', "u.ts": 'import "./a";', d: null } }],
  ["a delete names the importers that it breaks",
    { "d/a.ts": 'import "./b";', "d/b.ts": "", "d/m.py": "", "u.ts": '\nimport "./d/a";', "v.py": "from d import m\n" },
    edit({ path: "d", delete: true }),
    { rows: ["d/ is deleted (3 files)", "imports that this breaks (2 lines in 2 files):", 'u.ts:2:import "./d/a";',
    "v.py:1:from d import m"],
      disk: { d: null } }],
]);

const P = { "p/__init__.py": "", "p/a.py": "", "p/k.py": "", "p/s/__init__.py": "" };
const A_TO_B = { "p/a.py": "p/s/b.py" };

// deno-fmt-ignore
testWrites([
  moving("Python's absolute imports", A_TO_B, { ...P,
    "u.py": "from p.«a|s.b» import f, g\nimport os, p.«a|s.b» as m\nfrom «p import a|p.s import b as a»\n" +
      "from «p import a|p.s import b» as z\nfrom «p import a as b|p.s import b»\nfrom p.«a|s.b» import *\n",
  }, NO_MENTION),
  moving("and relative ones, both ways", A_TO_B, { ...P,
    "p/s/t.py": "from «..a|.b» import f\nfrom «.. import a|. import b as a»\n",
    "p/a.py": "from «.|..» import k\nfrom «.|..»k import f\nfrom «.s|.» import t\nfrom «.|..»_built import v\n",
    "p/k.py": "def f():\n    from .«a|s.b» import g\n" }),
  moving("dotted uses follow their import", A_TO_B, { ...P,
    "u.py": "import p.«a|s.b»\nx: 'p.«a|s.b».T' = p.«a|s.b».f(p.k)\ndef g(p):\n    return p.a\n" }),
  moving("a top name that is still used stays imported", { "p/a.py": "q/a.py" },
    { ...P, "u.py": "import «p|q».a«|\nimport p»\n«p|q».a.f(p.VERSION)\n" }),
  moving("a use through the package", A_TO_B, { ...P, "u.py": "import p as z\nz.«a|s.b».f()\n" }),
  moving("a top-level module enters a folder that is no package", { "util.py": "lib/util.py" }, { "util.py": "",
    "u.py": "import «|lib.»util\n«|lib.»util.f()\n", "v.py": "import «util|lib.util as util»\nlib = util.f()\n",
    "w.py": "try:\n    import «util|lib.util as util»\nexcept ImportError:\n    util = None\n" }),
  moving("a module leaves its package", { "p/a.py": "a.py" },
    { ...P, "p/a.py": "from «.|p.»k import f\n", "p/k.py": "«from . import a|import a»\nfrom «.|»a import g\n" }),
  moving("one name among others", { "p/a.py": "p/s/a.py" }, { ...P,
    "u.py": "from p import «a, |»k  # noqa«|\r\nfrom p.s import a  # noqa»\r\n",
    "v.py": "if x:\n    from p import (\n«        a,\n|»        k,\n    )«|\n    from p.s import a»\n",
    "w.py": "if x: from p import k«, a|; from p.s import a»\n",
    "x.py": "from p import k«, \\\n    a|\nfrom p.s import a»\n" }),
  moving("a function that hides its module is no module", A_TO_B,
    { ...P, "p/__init__.py": "from .«a|s.b» import a\n", "u.py": "from p import a\n" }),
  moving("a package", { "src/p/s": "src/p/t" }, { "pyproject.toml": 'x = "p.s.m:main"\n',
    "src/p/__init__.py": "from . import «s|t as s»\n",
    "src/p/s/__init__.py": "from .m import f\n", "src/p/s/m.py": "from .. import k\n", "src/p/k.py": "",
    "tests/t.py": 'from p.«s|t» import m\n@mock.patch("p.«s|t».m.f")\ndef t():\n    "See p.s.m."\n' },
    { has: ["pyproject.toml:1:", "tests/t.py:4:"] }),
  moving("an __init__.py", { "p/__init__.py": "p/core.py" }, { ...P, "p/k.py": "from .«|core» import f\n",
    "u.py": "from p import «f, |»a«|\nfrom p.core import f»\n" }),
  moving("a module becomes a package", { "p/a.py": "p/a/__init__.py" },
    { ...P, "p/a.py": "from «.|..»k import f\n", "u.py": "from p import a\nimport p.a\n" }, NO_MENTION),
  moving("a package enters src", { p: "src/p" }, { ...P, "pyproject.toml": "", "u.py": "from p.a import f\n" }),
  moving("a new folder in a package gets a hint", { "p/a.py": "p/n/a.py" },
    { ...P, "p/k.py": "from .«|n.»a import f\n" },
    { has: ["no __init__.py in p/n/"] }),
  moving("a path that is no name is left", { "p/a.py": "p/my-a.py" }, { ...P, "u.py": "from p.a import f\n" },
    left("u.py:1:")),
  moving("as is a name that may be an installed package's", { "t/data/yaml.py": "t/data/y.py" },
    { "t/data/yaml.py": "", "u.py": "import yaml\n" }, left("u.py:1:")),
  moving("and a notebook's import", A_TO_B, { ...P, "n.ipynb": '{"source": [\n  "from p import a\\n"\n]}' },
    left("n.ipynb:2:")),
  moving("a module in __all__ is a mention", A_TO_B, { ...P, "p/__init__.py": '__all__ = ["a"]\n' },
    { has: ["p/__init__.py:1:"] }),
  moving("the standard library is not ours", { "p/json.py": "p/j.py" },
    { ...P, "p/json.py": "", "p/k.py": "import json\n" }, NO_MENTION),
]);
