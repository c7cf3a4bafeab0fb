import assert from "node:assert/strict";
import { test } from "node:test";
import { compareWithAstGrep, type Trial } from "../support/ast_grep.ts";
import { withTree } from "../support/trees.ts";

const TYPESCRIPT = `send(); send(1); send(1,); send(/* é */ 1); send(send(2), 3); resend(4); // send(5)
function outer(a) {
  if (a && a.ready) {
    send("x", () => {
      first(a ?? b);
      second();
    });
  }
  return a && b.ready;
}
`;
const PYTHON = `class A:
    def __init__(self, a, b):
        self.a = a
        self.b = a
        with lock(a):
            log("one", level=2)
            if b is None:
                log(log(a))
`;
const GO = `package a

func f(m sync.Mutex) error {
	defer m.Unlock()
	fmt.Println(g(1, 2))
	fmt.Println(1, 2)
	return errors.New("no")
}
`;
const JAVA = `class A {
  void f(List<B> all) {
    for (B b : all) {
      check(b == null);
      check(check(b), 2);
    }
    throw new Failure("x", 1);
  }
}
`;
const RUST = `fn f(a: A) -> R {
    for b in a.iter() {
        b.get().unwrap().next().unwrap();
        println!("{}", b);
    }
    return Err(Fault::new(1));
}
`;

const TRIALS: [string, string, Trial[]][] = [
  ["ts", TYPESCRIPT, [
    ["send($A)", "post($A)"],
    ["send($$$A)", "post(0, $$$A)"],
    ["send($A, $$$B)", "post(\n  $$$B\n).then($A)"],
    ["$A && $A.$B", "$A?.$B"],
    ["if ($A) { $$$B }", "when($A, () => {\n  run(() => {\n    $$$B\n  });\n})"],
    ["() => { $$$B }", "$$$B"],
  ]],
  ["py", PYTHON, [
    ["self.$A = $A", "self._$A = $A"],
    ["log($$$A)", "note($$$A)"],
    ["with lock($A):\n    $$$B", "acquire($A)\n$$$B"],
  ]],
  ["go", GO, [
    ["fmt.Println($A)", "log($A)", ["func f() { … }", "call_expression"]],
    ["defer $A.Unlock()", "defer unlock($A)"],
  ]],
  ["java", JAVA, [
    ["check($A)", "verify($A)"],
    ["throw new $E($$$A);", "fail($E.class, $$$A);"],
    ["for ($T $X : $Y) { $$$B }", "$Y.forEach($X -> {\n  $$$B\n});"],
  ]],
  ["rs", RUST, [["$A.unwrap()", "$A?"], ["return Err($A);", "bail!($A);"], ["println!($$$A)", "info!($$$A)"]]],
];

for (const [extension, text, trials] of TRIALS) {
  test(`syntax patterns match and rewrite .${extension} files as ast-grep does`, () =>
    withTree({ [`a.${extension}`]: text }, async (root) => {
      for (const trial of trials) {
        const { same, differences } = await compareWithAstGrep(root, extension, trial);
        assert.deepEqual(differences, [], trial[0]);
        assert.ok(same > 0, `nothing matched ${trial[0]}`);
      }
    }));
}
