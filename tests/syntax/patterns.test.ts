import assert from "node:assert/strict";
import { test } from "node:test";
import { CodeFinder } from "../../src/syntax/patterns/finder.ts";
import { Deadline } from "../../src/util/deadline.ts";

async function find(path, text, pattern, options = {}) {
  const finder = new CodeFinder({ patterns: [pattern], maxChars: Infinity }, options);
  const { matches, unchecked } = await new Deadline([], Infinity).run(finder.find(path, text, text));
  const texts = matches.map(({ from, to }) => text.slice(from, to));
  return { texts, causes: unchecked.map(({ cause }) => cause), parsedNodes: finder.parsedNodes };
}

/** The matches are between « and ». */
// deno-fmt-ignore
const MARKED = [
  ["js", "f($A)", "«f(1)»; «f(1,)»; «f(/* c */ 1)»; f(); f(1, 2); g.f(1); 'f(1)'"],
  ["js", "f($$$, $LAST)", "f(); «f(1)»; «f(1, 2, 3)»"],
  ["js", "f($$$A, 1, $$$B)", "«f(1, 2)»; «f(0, 1, 2)»; f(0, 2)"],
  ["js", "f($$$, g(2))", "«f(g(1), g(2))»; f(g(2), g(1))"],
  ["js", "$A == $A", "«a.b == a .b»; a == b; 'x y' == 'x  y'"],
  ["js", "$_ == $_", "«a == b»"],
  ["js", "f([$$$A], [$$$A])", "«f([1, 2], [1, 2,])»; f([1], [2])"],
  ["js", "f([$$$, $A, $$$], $A)", "«f([1, 2, 3], 2)»; f([1, 2, 3], 4)"],
  ["js", "function $F() { $$$ }", "«async function a() { b; c }»\nfunction d(e) {}"],
  ["js", "{ a: $B }", "x = «{ a: 1 }»; y = { b: 1 }"],
  ["js", "a: $B", "x = { «a: 1», b: 2 }"],
  ["js", "render() { $$$ }", "class A { «render() { a(); }» other() {} }"],
  ["js", "catch ($E) {}", "try {} «catch (e) {}»\ntry {} catch (e) { a }"],
  ["js", "if ($A) { $$$ return; }", "function f() { «if (a) { b(); c(); return; }» if (a) { b(); } }"],
  ["js", 'import { $$$ } from "a"', '«import { b, c } from "a";»\nimport { b } from "b";'],
  ["js", 'f("$A")', '«f("x y")»; f(x)'],
  ["js", "$el.on($A)", "«$el.on(1)»; el.on(1)"],
  ["js", "class $A extends B", "«class A extends B { c() {} }»\nclass C extends D {}"],
  ["js", "function $F($$$)", "«function a(b) { c }»"],
  ["js", "case $A: $$$", "switch (a) { «case 1: b(); break;» }"],
  ["py", "def $F(self)", "class A:\n    «def a(self): pass»\n"],
  ["py", "class $A(B):", "«class A(B): pass»\n"],
  ["go", "if err != nil", "package a\nfunc f() { «if err != nil { a() }» }"],
  ["go", "func $F($$$) error", "package a\n«func f(a int) error { return nil }»"],
  ["rs", "impl $T for A", "«impl B for A { fn f() {} }»"],
  ["java", "catch ($T $E) { $$$ }", "class A { void f() { try {} «catch (B e) { c(); }» } }"],
  ["java", "import $A.List;", "«import java.util.List;»"],
  ["java", "public void $F($$$)", "class A { «public void f(int a) { b(); }» }"],
  ["c", "$A->next = $B", "void f(void) { «a->next = b»; }"],
  ["c", "g(sizeof($T))", "void f(void) { «g(sizeof(a))»; «g(sizeof(struct b))»; «g(sizeof(int))»; }"],
  ["c", "void $F($$$)", "«void f(int a) { b(); }»"],
  ["ts", "Promise<$T>", "let a: «Promise<string>»;"],
  ["ts", "$A as any", "f(«b as any», b as string)"],
  ["tsx", "<Button $$$ />", "a = «<Button b={1} c />»; d = <Other />"],
  ["vue", "f($A)", "<script>\n«f(1)»\n</script>\n"],
  ["py", "verify=False", "get(a, «verify=False»)"],
  ["py", "def $F($$$):\n    $$$\n    return None", "«def a(b):\n    c()\n    return None»\ndef d():\n    return 1\n"],
  ["py", "except $E: pass", "try: a\n«except B: pass»\n"],
  ["py", "@route($$$)", '«@route("/")»\ndef a(): pass\n'],
  ["py", 'f("a\\n")', '«f("a\\n")»\nf("a\\nb")\n'],
  ["go", "fmt.Println($A)", "package a\nfunc f() { «fmt.Println(g(1, 2))»; fmt.Println(1, 2) }"],
  ["go", "foo($A)", "package a\nvar b = «foo(1)»"],
  ["go", "if err != nil { $$$ }", "package a\nfunc f() { «if err != nil {\n a()\n return\n}»\n«if err != nil {}» }"],
  ["go", "func $F($$$) error { $$$ }", "package a\n«func f(a, b int) error { return nil }»\nfunc g() {}"],
  ["go", "func ($R *T) $M() { $$$ }", "package a\n«func (t *T) f() { a() }»\nfunc (t T) g() {}"],
  ["c", "foo($A)", "int foo(int a);\nint f(void) { «foo(1)»; return «foo(a + b)»; }"],
  ["c", "if (!$A) return $B;", "int f(void) { «if (!a) return 1;» if (a) return 2; }"],
  ["c", "if ($A) $B;", "void f(void) {\n#if A\n  «if (a) b();»\n#endif\n}\n"],
  ["c", "int $F($$$) { $$$ }", "«int f(int a, int b) { c(); return 1; }»\nvoid g(void) {}"],
  ["c", "#include <stdio.h>", "«#include <stdio.h>\n»#include <a.h>\n"],
  ["cpp", "std::move($A)", "void f() { g(«std::move(a)»); }"],
  ["java", "foo($A)", "class A { void foo(int a) { «foo(1)»; b.foo(2); } }"],
  ["java", "private $T $X;", "class A { «private int a;» public int b; }"],
  ["java", "void $F($$$) { $$$ }", "class A { «void f(int a, int b) { c(); d(); }» int g() {} }"],
  ["java", "class $A { $$$ }", "«class A { int a; void f() {} }»"],
  ["java", "@Deprecated", "class A { «@Deprecated» void f() {} }"],
  ["java", "if ($A) { $B }", "class A { void f() { «if (a) { b(); }» if (a) { b(); c(); } } }"],
  ["rs", "foo($A)", "fn f() { «foo(1)»; assert!(«foo(a + 1)»); }"],
  ["rs", "fn $F($$$) -> bool { $$$ }", "«fn f(a: A, b: B) -> bool { c(); true }»"],
  ["rs", "Some($A) => $B", "fn f() { match a { «Some(b) => 1,» None => 2 } }"],
  ["rs", "Vec<$T>", "fn f(a: «Vec<u8>») {}"],
  ["cs", "Console.WriteLine($A)", "class A { void F() { «Console.WriteLine(1)»; } }"],
  ["php", "$A->save($$$)", "<?php «$user->save(1)»; «f()->save()»; $user->load();"],
  ["php", "$this->$M($_GET[$K])", "<?php «$this->a($_GET['k'])»; $this->a($b['k']); $that->a($_GET['k']);"],
  ["php", "$A = count($B)", "<?php «$a = count($b)»;"],
  ["rb", "$A.each { |$X| $$$ }", "«list.each { |a| puts a }»"],
  ["lua", "print($A)", "«print(1)»\nprint(1, 2)"],
  ["sh", "echo $A", "«echo one»\nls two"],
  ["ex", "IO.puts($A)", "«IO.puts(1)»"],
  ["zig", "foo($A)", "fn f() void { «foo(1)»; }"],
];

for (const [extension, pattern, marked] of MARKED) {
  test(`${JSON.stringify(pattern)} in .${extension}`, async () => {
    const { texts, causes } = await find(`a.${extension}`, marked.replace(/[«»]/g, ""), pattern);
    assert.deepEqual({ texts, causes }, { texts: marked.match(/(?<=«)[^»]*/g), causes: [] });
  });
}

test("what a macro or a mask keeps from the grammar is reported", async () => {
  for (
    const [path, text, pattern] of [
      ["a.c", "#define A(x) foo(x)\n", "foo($A)"],
      ["a.c", "void f(void) {\n\tlist_for_each(a, b) { c(); }\n}\n", "list_for_each($A, $B)"],
      ["a.c", "#ifdef A\nint a;\n#endif\n", "#ifdef A\n$$$\n#endif"],
      ["a.rs", "macro_rules! a { ($b:expr) => { foo($b) }; }", "foo($A)"],
      ["a.js", "foo(1 2);", "foo($$$)"],
      ["a.js", "foo(first, second third);", "foo($A, $B)"],
    ]
  ) {
    const { texts, causes } = await find(path, text, pattern);
    assert.deepEqual({ texts, causes }, { texts: [], causes: ["did not parse there"] }, text);
  }
});

test("several $$$ cost little, and with a repeated name they give up and say so", async () => {
  const text = `f(${"1, ".repeat(3000)}2); 3`;
  const plain = await find("a.js", text, "f($$$, 1, $$$, 1, $$$, 1, $$$, 3)");
  assert.deepEqual([plain.texts, plain.causes], [[], []]);
  const repeated = await find("a.js", text, "f($$$, $A, $$$, $A, $$$, $A, $$$, 3)");
  assert.deepEqual(repeated.texts, []);
  assert.match(repeated.causes.join(), /too many ways/);
});

test("the words pick the files and the pieces to parse, and the matches are those of a whole parse", async () => {
  const each = (write) =>
    Array.from({ length: 40 }, (_, at) => write(at, at % 13 === 5 ? "rare" : "usual")).join("\n\n");
  const files = {
    "a.java": `class A {\n${each((at, call) => `  void f${at}() { ${call}(${at}); }`)}\n}`,
    "a.go": `package a\n\n${each((at, call) => `func f${at}() { ${call}(${at}) }`)}`,
    "a.rs": `impl A {\n${each((at, call) => `    fn f${at}() { ${call}(${at}); }`)}\n}`,
    "a.c": each((at, call) => `void f${at}(void) { ${call}(${at}); }`),
  };
  const whole = { picksByWords: false };
  for (const [path, text] of Object.entries(files)) {
    const [fast, plain] = [await find(path, text, "rare($A)"), await find(path, text, "rare($A)", whole)];
    assert.deepEqual(fast.texts, ["rare(5)", "rare(18)", "rare(31)"]);
    assert.deepEqual(fast.texts, plain.texts);
    assert.ok(fast.parsedNodes * 4 < plain.parsedNodes, path);
    assert.equal((await find(path, text, "rare(absent)")).parsedNodes, 0);
  }
  for (
    const [path, pattern, count] of [["a.java", "class A {}", 0], ["a.java", "class A", 1], ["a.rs", "impl A {}", 0]]
  ) {
    const { texts } = await find(path, files[path], pattern);
    assert.equal(texts.length, count, pattern);
    assert.deepEqual(texts, (await find(path, files[path], pattern, whole)).texts);
  }
});
