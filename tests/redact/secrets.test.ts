// What is hidden with no rule at all.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { run } from "../support/executable.ts";
import { read, rules } from "../support/secrets.ts";
import { hits, withTree } from "../support/trees.ts";

const ENV = "TOKEN=s3cret\n";
const SAFE = { lacks: ["s3cret"] };
const armoured = (label) => `-----BEGIN ${label}-----\ns3cret\ns3cret=\n-----END ${label}-----\n`;

const shows = (name, path, text, ...lines) => [name, { [path]: text }, read(path), {
  lines: lines.map((line, at) => `${at + 1}:${line}`),
}];

// deno-fmt-ignore
testCases([
  ...[".env", "d/.env.local", ".env.production.local", ".ENV", ".env.distribution"].map((path) =>
    shows(`the values in ${path} are hidden`, path, ENV, "TOKEN=[hidden]")),
  ...[".env.example", ".env.local.sample", ".env.template", ".env.dist", ".envrc", ".env/a"].map((path) =>
    shows(`${path} is shown`, path, ENV, "TOKEN=s3cret")),
  shows("each way to assign hides its value",
    ".env", "export A = s3cret\nB: s3cret\n c.d-e='s3cret'\nF=\nG=a=s3cret #x\n",
    "export A = [hidden]", "B: [hidden]", " c.d-e=[hidden]", "F=", "G=[hidden]"),
  shows("comments stay, but not a value in one", ".env", '# Note: keys ====\n# OLD=s3cret\nA="s3cret" # prod\n',
    "# Note: keys ====", "# OLD=[hidden]", "A=[hidden] # prod"),
  shows("a value may have several lines", ".env", 'A="s3cret\nB=s3cret\\"\n# s3cret"\nC=s3cret\\\nD=s3cret\nE=\n',
    "A=[hidden]", "[hidden]", "[hidden]", "C=[hidden]", "[hidden]", "E="),
  shows("a name with no value stays, but not a line that may be one", ".env", "HOME\ns3cret\n", "HOME", "[hidden]"),
  shows("a quote that is never closed hides no name", ".env", 'A="s3cret\ns3cret\nB=s3cret',
    "A=[hidden]", "[hidden]", "B=[hidden]"),
  ["a key with no quotes is hidden to its last line", { ".env": `A=${armoured("PRIVATE KEY")}` }, read(".env"), SAFE],
  shows("or stand in triple quotes", ".env", 'A="""\n# s3cret\ns3cret=\n"""\nB=\n',
    "A=[hidden]", "[hidden]", "[hidden]", "[hidden]", "B="),
  shows("or be commented out", ".env", '# A="s3cret\n# s3cret"\n# B="open\nC="s3cret"\n',
    "# A=[hidden]", "[hidden]", "# B=[hidden]", "C=[hidden]"),
  shows("an empty value is not hidden", ".env", `A=""\nB = '' # later\nC= # later\nD=#s3cret\nE=""s3cret\n`,
    'A=""', "B = '' # later", "C= # later", "D=[hidden]", "E=[hidden]"),
  shows("a name may be declared, or not be ASCII", ".env", 'declare -x A="s3cret"\nCLÉ=s3cret\n',
    "declare -x A=[hidden]", "CLÉ=[hidden]"),
  shows("a folder of Windows ends with its line", ".env", "A=C:\\tmp\\\nB='.\\out\\'\nC=\"D:\\\"\nD='s3cret'\n",
    "A=[hidden]", "B=[hidden]", "C=[hidden]", "D=[hidden]"),
  shows("padded base64 is no name", ".env", "s3cretAb==\nQWxhZGRpbjs3cretpvcGVuI=\nauth0Domain=\n",
    "[hidden]", "[hidden]", "auth0Domain="),
  shows("a comment may hold a value with no =", ".env",
    "# pg://me:s3cret@db/a?ssl=1\n# OLD_KEY: s3cret\n# LOG_LEVEL: see https://a.example:8080/@b\n",
    "# pg://[hidden]", "# OLD_KEY: [hidden]", "# LOG_LEVEL: see https://a.example:8080/@b"),
  shows("a BOM and CRLF change nothing", ".env", "\uFEFFA=s3cret\r\nB=s3cret\r\n", "A=[hidden]", "B=[hidden]"),
  shows("nor does UTF-16", ".env", Buffer.from(`\uFEFF${ENV}`, "utf16le"), "TOKEN=[hidden]"),
  shows("nor CR alone", ".env", "A=s3cret\rB=s3cret", "A=[hidden]␍B=[hidden]"),
  ["another encoding does not unveil a value",
    { ".env": "TOKEN=s3cret" }, read(".env", { encoding: "utf-16le" }), { lines: ["1:[hidden]"] }],
  ["a .env that is a link is hidden", { ".env": { link: "dev" }, dev: ENV }, read(".env"), SAFE],
  ["so is a link to one", { ".env": ENV, dev: { link: ".env" } }, grep({ pattern: "TOKEN", follow: true }), SAFE],
  ["names can be searched",
    { ".env": ENV }, grep({ pattern: "TOKEN", hidden: true }), { text: ".env:1:TOKEN=[hidden]" }],
  ["values cannot",
    { ".env": ENV }, grep({ pattern: "s3c", hidden: true }), { status: "no_match", kinds: ["redacted"] }],
  ["no hint tells of a value", { ".env": ENV }, grep({ pattern: "s3c" }), { kinds: [] }],
  ["other rules do not lift it", { ".env": ENV, ...rules("k") }, read(".env"), SAFE],
  ["showSecrets lifts it", { ".env": ENV }, read(".env"), { lines: ["1:TOKEN=s3cret"] }, { showSecrets: true }],
  ["but not a rule", { ".env": ENV, ...rules(".env") }, read(".env"), SAFE, { showSecrets: true }],

  ...[["a.pem", "RSA PRIVATE KEY"], ["a.KEY", "ENCRYPTED PRIVATE KEY"], ["id_ed25519", "OPENSSH PRIVATE KEY"],
    ["a.key", "PGP PRIVATE KEY BLOCK"], ["ta.key", "OpenVPN Static key V1"]].map(([path, label]) =>
    shows(`the body of ${label} is hidden`, path, armoured(label),
      `-----BEGIN ${label}-----`, "[hidden]", "[hidden]", `-----END ${label}-----`)),
  ["a certificate beside a key stays",
    { "a.pem": armoured("PRIVATE KEY") + armoured("CERTIFICATE") }, grep({ pattern: "s3cret", mode: "count" }),
    { text: "a.pem:2" }],
  shows("a key on one line, or with no end, is hidden", "a.pem",
    "-----BEGIN PRIVATE KEY-----\\ns3cret-----END PRIVATE KEY-----\n-----BEGIN PRIVATE KEY-----\ns3cret\n",
    "-----BEGIN PRIVATE KEY-----[hidden]-----END PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----", "[hidden]"),
  shows("a key of PuTTY is hidden",
    "id_rsa.ppk", "Public-Lines: 1\r\nab\r\nPrivate-Lines: 1\r\ns3cret\r\nPrivate-MAC: 0\r\n",
    "Public-Lines: 1", "ab", "Private-Lines: 1", "[hidden]", "Private-MAC: 0"),
  shows("a key file of one long word is hidden", "master.key", "s3cret".repeat(6), "[hidden]"),
  shows("so is one of several lines", "mongo.key", `${"s3cret".repeat(10)}\r\ns3cret==\r\n`, "[hidden]", "[hidden]"),
  ["a file that is only named like a key file is searched as any other",
    hits("id_table.c", "a.key"), grep({ pattern: "zzz" }), { kinds: [] }],
]);

test("secrets are hidden in a source too", async () => {
  assertAnswer(await openWorkspace({ source: memorySource({ "d/.env": ENV }) }).read({ path: "d/.env" }), SAFE);
});

test("a private key in DER is hidden from a search of binary files, and a public one is not", () =>
  withTree({
    "a.key": Buffer.from("0\x82\x04\xa4\x02\x01\x00 hit s3cret", "latin1"),
    "b.key": Buffer.from("0\x82\x01\x220\x0d\x06 hit", "latin1"),
  }, (cwd) => assert.equal(run(["rg", "-al", "hit"], { cwd }).stdout, "b.key\n")));

test("the front ends hide secrets, unless they stand in for the real program or the host says so", () =>
  withTree({ ".env": ENV }, (cwd) => {
    const printed = (...args) => run([...args, "TOKEN", ".env"], { cwd }).stdout;
    for (const program of ["rg", "grep"]) {
      assert.match(printed(program), /TOKEN=\[hidden\]\n$/);
      assert.equal(printed(program, "--compat"), ENV);
      assert.match(printed("--show-secrets", program), /s3cret/);
    }
    const { status, stderr } = run(["rg", "-f", ".env"], { cwd });
    assert.deepEqual([status, /it has hidden text/.test(stderr)], [2, true]);
  }));
