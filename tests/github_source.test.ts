import assert from "node:assert/strict";
import { test } from "node:test";
import { githubSource, openWorkspace } from "../mod.ts";
import { cachingGithubSource } from "../src/source/github.ts";
import { assertAnswer, grep } from "./support/cases.ts";
import { converse } from "./support/executable.ts";
import { commitAll, send, TOKEN, withGithub } from "./support/github.ts";
import { git } from "./support/peers.ts";
import { hits, numbered, plant, withTree } from "./support/trees.ts";

const MANY = Object.fromEntries(numbered(60, `${"long/".repeat(25)}f`).map((name) => [name, `hit ${name}\n`]));
const TWO = { a: "hit 1\n", b: "hit 2\n" };
const kindsOf = (calls) => calls.map(({ kind }) => kind).join(" ");
/** The first few files may be read before the walk has found that there are many. */
const WHOLE_TREE = /^commits trees (blobs ){0,24}tarball archive$/;

function onGithub(files, behaviour, use) {
  return withTree(files, (root) => {
    commitAll(root);
    return withGithub(root, behaviour, async (github, calls) => {
      await using workspace = openWorkspace({ source: githubSource(github) });
      await use({ root, github, calls, search: (more = {}) => workspace.call("grep", { pattern: "hit", ...more }) });
    });
  });
}

const searchOn = (source, more = {}) => openWorkspace({ source }).call("grep", { pattern: "hit", ...more });

test("a whole tree comes as one archive, once, and the token goes to the API alone", () =>
  onGithub(MANY, {}, async ({ search, calls }) => {
    for (let round = 0; round < 2; round++) assertAnswer(await search(), { total_matches: 60, complete: true });
    assert.match(kindsOf(calls), WHOLE_TREE);
    for (const { kind, authorization } of calls) {
      assert.equal(authorization, kind === "archive" ? undefined : `Bearer ${TOKEN}`);
    }
  }));

test("a few files are fetched singly, once for each blob, from the first request's commit", () =>
  onGithub({ ...hits("a", "b"), ...MANY }, {}, async ({ search, calls, root }) => {
    await search({ path: "a" });
    plant(root, { b: "changed\n" });
    commitAll(root);
    assertAnswer(await search({ path: "b" }), { text: "b:1:hit" });
    assert.equal(kindsOf(calls), "commits trees blobs");
  }));

test("what the archive lacks or alters is fetched singly", () =>
  onGithub(
    { ...MANY, ".gitattributes": "a export-ignore\nb export-subst\n", a: "hit\n", b: "hit $Format:%H$\n" },
    {},
    async ({ search, calls }) => {
      assertAnswer(await search(), { total_matches: 62, has: ["a:1:hit\nb:1:hit $Format:%H$"] });
      assert.match(kindsOf(calls), /^commits trees (blobs ){0,24}tarball archive( blobs){0,2}$/);
    },
  ));

test("an archive that is larger than the cache is taken in stretches", () =>
  onGithub(MANY, {}, async ({ github, calls }) => {
    assertAnswer(await searchOn(cachingGithubSource(github, 6000)), { total_matches: 60, complete: true });
    assert.ok(calls.length < 36, kindsOf(calls));
  }));

test("an archive that breaks off loses nothing", () => {
  const intercept = ({ kind }, response) => kind === "archive" && response.end(new Uint8Array([0x1f, 0x8b, 8]));
  return onGithub(MANY, { intercept }, async ({ search }) => {
    assertAnswer(await search(), { total_matches: 60, complete: true });
  });
});

test("a truncated tree is fetched in parts, and a folder that cannot be is a notice", () =>
  onGithub(hits("a/b/c", ...numbered(5, "a/d/"), "e"), { maxEntries: 2, maxLevel: 4 }, async ({ search }) => {
    assertAnswer(await search({ path: "a/b/c" }), { paths: ["a/b/c"] });
    assertAnswer(await search(), { paths: ["a/b/c", "e"], kinds: ["skipped"], has: ["a/d/"] });
  }));

test("a moved repository, and a branch whose name needs escaping", () =>
  onGithub(TWO, {}, async ({ github, root }) => {
    git(root, "branch", "fix/#1%");
    assertAnswer(await searchOn(githubSource({ ...github, repository: "o/old", rev: "fix/#1%" })), {
      total_matches: 2,
    });
  }));

test("an unknown repository or revision is a clear error", () =>
  onGithub(TWO, {}, async ({ github }) => {
    const missing = githubSource({ ...github, repository: "o/none", token: "" });
    assertAnswer(await searchOn(missing), { code: "ESOURCE", has: ["o/none", "404", "GITHUB_TOKEN"] });
    assertAnswer(await searchOn(githubSource({ ...github, rev: "v9" }), { path: "a" }), {
      code: "ESOURCE",
      has: ["v9"],
    });
    for (const bad of [{ repository: "o/.." }, { repository: "o/r/issues" }, { rev: ".." }, { token: "a\nb" }]) {
      assert.throws(() => githubSource({ ...github, ...bad }), { code: "EBADINPUT" });
    }
  }));

const inAnHour = () => String(Math.ceil(Date.now() / 1000) + 3600);

// deno-fmt-ignore
for (const [name, status, message, headers, words, blobCalls] of [
  ["the primary rate limit", 403, "API rate limit exceeded", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour() }, "rate limit", 1],
  ["a secondary rate limit", 403, "You have exceeded a secondary rate limit", {}, "rate limit", 1],
  ["a long Retry-After", 429, "slow down", { "retry-after": "120" }, "rate limit", 1],
  ["a blob over 100 MB", 403, "The requested blob is too large", {}, "too large", 2],
  ["a refusal that quotes the token", 401, `Bad credentials: ${TOKEN}`, {}, "401", 2],
  ["a server that keeps failing", 502, "Bad Gateway", {}, "502", 6],
  ["an answer of another form", 200, "hello", {}, "documented form", 2],
]) {
  test(`${name} makes the answer incomplete`, () => {
    const intercept = ({ kind }, response) => kind === "blobs" && send(response, status, { message }, headers);
    return onGithub(TWO, { intercept }, async ({ search, calls }) => {
      assertAnswer(await search({ hints: false }), { status: "incomplete", has: [words, "a, b"], lacks: [TOKEN] });
      assert.equal(calls.filter(({ kind }) => kind === "blobs").length, blobCalls);
    });
  });
}

test("a short Retry-After is waited out, and a passing fault is retried", () => {
  const intercept = (_, response, { length }) =>
    (length === 1 && send(response, 429, {}, { "retry-after": "1" })) || (length === 4 && send(response, 503, {}));
  return onGithub(TWO, { intercept }, async ({ search, calls }) => {
    assertAnswer(await search(), { total_matches: 2, complete: true });
    assert.ok(calls[1].at - calls[0].at >= 1000);
  });
});

test("a failure is not remembered", () => {
  const intercept = (_, response, { length }) => length === 2 && (response.destroy(), true);
  return onGithub(TWO, { intercept }, async ({ search }) => {
    await search();
    assertAnswer(await search(), { total_matches: 2, complete: true });
  });
});

test("the executable takes the address and the token from its environment", () =>
  onGithub(MANY, {}, async ({ github, root, calls }) => {
    const dowse = converse(root, ["--github", "o/r@HEAD"], {
      GITHUB_API_URL: github.apiUrl,
      GITHUB_TOKEN: `${TOKEN}\n`,
    });
    dowse.send(grep());
    assertAnswer(await dowse.next(), { total_matches: 60 });
    assert.match(kindsOf(calls), WHOLE_TREE);
    assert.equal(calls[0].authorization, `Bearer ${TOKEN}`);
    assert.equal(await dowse.end(), 0);
  }));
