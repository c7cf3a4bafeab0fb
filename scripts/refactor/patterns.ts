// Compares 40 syntax patterns with ast-grep on real projects, and fails on a difference that it cannot explain:
//   deno run -A scripts/refactor/patterns.ts FOLDER [PROJECT…]
// FOLDER holds checkouts of honojs/hono, pallets/flask, prometheus/prometheus, google/gson and BurntSushi/ripgrep.
import process from "node:process";
import { compareWithAstGrep, type Trial, UNEXPLAINED } from "../../tests/support/ast_grep.ts";
import { groupedBy } from "../../src/util/groups.ts";

const GO_CALL: Trial[2] = ["func f() { … }", "call_expression"];

const PROJECTS: Record<string, [extension: string, trials: Trial[]]> = {
  hono: ["ts", [
    ["c.json($$$A)", "reply(c, $$$A)"],
    ["expect($A).toBe($B)", "assert.equal($A, $B)"],
    ["new Error($M)", "fail($M)"],
    ["await $A.text()", "await textOf($A)"],
    ["$A ?? $B", "orElse($A, $B)"],
    ["app.use($P, async ($$$ARGS) => { $$$BODY })", "app.use($P, async function ($$$ARGS) {\n  $$$BODY\n})"],
    ["typeof $A === 'string'", "isString($A)"],
    ["$A && $A.$B", "$A?.$B"],
  ]],
  flask: ["py", [
    ["isinstance($A, $B)", "is_a($A, $B)"],
    ["raise $E($$$A)", "fail($E, $$$A)"],
    ["$A is None", "is_none($A)"],
    ["assert $A == $B", "assert_equal($A, $B)"],
    ["self.$A = $A", "self._$A = $A"],
    ["with pytest.raises($E):\n    $$$BODY", "with raises($E):\n    $$$BODY"],
    ["client.get($$$A)", "get(\n    client,\n    $$$A\n)"],
    ["[$X for $Y in $Z]", "list($X for $Y in $Z)"],
  ]],
  prometheus: ["go", [
    ["errors.New($A)", "fail($A)", GO_CALL],
    ["fmt.Errorf($F, $$$A)", "failf($F, $$$A)", GO_CALL],
    ["errors.Is($A, $B)", "is($B, $A)", GO_CALL],
    ["defer $A.Unlock()", "defer unlock($A)"],
    ["$A = append($A, $B)", "push(&$A, $B)"],
    ["make(map[$K]$V, $N)", "newMap[$K, $V]($N)", GO_CALL],
    ["time.Since($A).Seconds()", "secondsSince($A)", GO_CALL],
    ["go func() { $$$BODY }()", "spawn(func() {\n\t$$$BODY\n})"],
  ]],
  gson: ["java", [
    ["assertThat($A).isEqualTo($B)", "assertEquals($B, $A)"],
    ["throw new $E($$$A);", "throw raise($E.class, $$$A);"],
    ["$A == null", "isNull($A)"],
    ["new TypeToken<$T>() {}", "TypeToken.<$T>of()"],
    ["this.$A = $A;", "this.$A = check($A);"],
    ["$A.fromJson($B, $C.class)", "$A.parse($C.class, $B)"],
    ["for ($T $X : $XS) { $$$BODY }", "for (var $X : $XS) {\n  $$$BODY\n}"],
    ["return $A ? $B : $C;", "return pick($A, $B, $C);"],
  ]],
  ripgrep: ["rs", [
    ["$A.unwrap()", '$A.expect("set")'],
    ["Ok(Some($A))", "found($A)"],
    ["$A.map_err($B)?", "check($A, $B)"],
    ["let mut $A = vec![];", "let mut $A = Vec::new();"],
    ["Arc::new($A)", "shared($A)"],
    ["for $A in $B.iter() { $$$BODY }", "for $A in &$B {\n    $$$BODY\n}"],
    ["return Err($A);", "bail!($A);"],
    ["log::debug!($$$A)", "trace!($$$A)"],
  ]],
};

const [folder, ...named] = process.argv.slice(2);
if (!folder) throw new Error("give the folder that holds the checkouts");
let [allSame, allDifferent] = [0, 0];
for (const project of named.length > 0 ? named : Object.keys(PROJECTS)) {
  const [extension, trials] = PROJECTS[project];
  for (const trial of trials) {
    const { same, differences } = await compareWithAstGrep(`${folder}/${project}`, extension, trial);
    console.log(`${project} ${JSON.stringify(trial[0])}: ${same} the same`);
    for (const [cause, alike] of groupedBy(differences, ({ cause }) => cause)) {
      console.log(`  ${alike.length}: ${cause}, as at ${alike[0].place}`);
      if (cause !== UNEXPLAINED) continue;
      for (const difference of alike.slice(0, 3)) console.log(`    ${JSON.stringify(difference).slice(0, 900)}`);
      process.exitCode = 1;
    }
    allSame += same;
    allDifferent += differences.length;
  }
}
console.log(`${allSame} matches and their rewrites are the same, and ${allDifferent} differ`);
