import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { githubSource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep } from "../support/cases.ts";
import { converse } from "../support/executable.ts";
import { commitAll, send, TOKEN, withGithub } from "../support/github.ts";
import { tunedGithubSource } from "../support/internals.ts";
import { testNeeding } from "../support/needs.ts";
import { git } from "../support/oracles.ts";
import { hits, numbered, plant, withTree } from "../support/trees.ts";

const test = testNeeding("git");

const MANY = Object.fromEntries(numbered(60, `${"long/".repeat(25)}f`).map((name) => [name, `hit ${name}\n`]));
const TWO = { a: "hit 1\n", b: "hit 2\n" };
const kindsOf = (calls) => calls.map(({ kind }) => kind).join(" ");
const countOf = (calls, wanted) => calls.filter(({ kind }) => kind === wanted).length;
const inAnHour = () => String(Math.ceil(Date.now() / 1000) + 3600);
/** Files that each have a blob of their own. */
const distinct = (names, contentOf = (name) => `hit ${name}\n`) =>
  Object.fromEntries(names.map((name) => [name, contentOf(name)]));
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

/** Reads the files, `atOnce` at a time, and checks each against git's own blob. */
async function assertReads(source, root, paths, atOnce = paths.length) {
  try {
    await source.list("");
    for (let at = 0; at < paths.length; at += atOnce) {
      const group = paths.slice(at, at + atOnce);
      const contents = await Promise.all(group.map((path) => source.read(path)));
      assert.equal(Buffer.concat(contents).toString(), git(root, "show", ...group.map((path) => `HEAD:${path}`)));
    }
  } finally {
    source.close();
  }
}

const twoLines = (name) => `hit é ${name} $Id$\nand\ra second line\n`;
const utf16 = (text) => Buffer.from(text, "utf16le");

const CONVERSIONS = [
  ["text eol=crlf", twoLines],
  ["ident", twoLines],
  ["working-tree-encoding=UTF-16", (name) => utf16(`\uFEFF${twoLines(name)}`)],
  ["working-tree-encoding=UTF-16BE", (name) => utf16(twoLines(name)).swap16()],
  ["working-tree-encoding=UTF-16LE text eol=crlf ident", (name) => utf16(twoLines(name))],
];

for (const [attributes, contentOf] of CONVERSIONS) {
  test(`files with ${attributes} are recovered from the archive`, () => {
    const files = distinct(numbered(20), contentOf);
    return onGithub({ ...files, ".gitattributes": `f* ${attributes}\n` }, {}, async ({ github, root, calls }) => {
      await assertReads(githubSource(github), root, Object.keys(files));
      assert.equal(kindsOf(calls), "commits trees tarball archive");
    });
  });
}

test("files in a folder that is not listed yet are recovered from the archive too", () => {
  const paths = [...numbered(10, "a/"), ...numbered(10, "b/")];
  const files = { ...distinct(paths), ".gitattributes": "* text eol=crlf\n" };
  return onGithub(files, { maxEntries: 12 }, async ({ github, root, calls }) => {
    await assertReads(githubSource(github), root, paths, 10);
    assert.match(kindsOf(calls), /^commits( trees)+ tarball archive trees$/);
  });
});

const OMITTED_FOLDERS = [...numbered(10, "src/tests/"), ...numbered(10, "src/tests/data/"), ...numbered(3, "docs/")];
const WITH_OMITTED_FOLDERS = {
  ...distinct([...OMITTED_FOLDERS, "src/kept"]),
  ".gitattributes": "/src/tests export-ignore\n/docs/** export-ignore\n",
  "src/tests/.gitattributes": "data export-ignore\n",
};

test("a folder that the archive omits comes as an archive of its own, with no token", () =>
  onGithub(WITH_OMITTED_FOLDERS, {}, async ({ github, root, calls }) => {
    await assertReads(githubSource({ ...github, token: "" }), root, OMITTED_FOLDERS);
    assert.equal(kindsOf(calls), `commits trees${" tarball archive".repeat(4)}`);
  }));

test("if a folder's archive is refused, its files come in a batch", () => {
  const intercept = ({ kind }, response, calls) =>
    kind === "tarball" && countOf(calls, kind) > 1 && send(response, 404, { message: "Not Found" });
  return onGithub(WITH_OMITTED_FOLDERS, { intercept }, async ({ github, root, calls }) => {
    await assertReads(githubSource(github), root, numbered(10, "src/tests/"));
    assert.equal(kindsOf(calls), "commits trees tarball archive tarball graphql");
  });
});

/** Every other file is omitted or altered past recovery. */
function scattered(count) {
  const names = numbered(count).flatMap((name, at) => [name, `${name}.${at % 2 ? "omitted" : "altered"}`]);
  const files = distinct(names, (name) => `hit ${name} $Format:%H$\n`);
  return { ...files, ".gitattributes": "*.omitted export-ignore\n*.altered export-subst\n" };
}

for (const [host, apiPath] of [["github.com", ""], ["Enterprise Server", "/api/v3"]]) {
  test(`scattered files that the archive lacks come a hundred to a call, on ${host}`, () => {
    const files = scattered(120);
    return onGithub(files, { apiPath }, async ({ github, root, calls }) => {
      await assertReads(githubSource(github), root, Object.keys(files), 10);
      assert.equal(kindsOf(calls), "commits trees tarball archive graphql graphql");
    });
  });
}

test("a search finds the stored text of files that the archive lacks or alters", () =>
  onGithub(scattered(30), {}, async ({ search, calls }) => {
    assertAnswer(await search({ pattern: "Format:%H" }), { total_matches: 60, complete: true });
    assert.match(kindsOf(calls), /^commits trees (blobs ){0,24}tarball archive graphql$/);
  }));

test("what a batch cannot carry intact is fetched singly", () => {
  const files = {
    ...scattered(10),
    "binary.omitted": "a\0b",
    "latin1.omitted": new Uint8Array([0xe9, 0x0a]),
    "truncated.omitted": "x".repeat(101),
  };
  return onGithub(files, { maxText: 100 }, async ({ github, root, calls }) => {
    await assertReads(githubSource(github), root, Object.keys(files));
    assert.equal(kindsOf(calls), "commits trees tarball archive graphql blobs blobs blobs");
  });
});

test("with no token, scattered files that the archive lacks are fetched singly", () =>
  onGithub(scattered(5), {}, async ({ github, root, calls }) => {
    await assertReads(githubSource({ ...github, token: "" }), root, Object.keys(scattered(5)));
    assert.equal(kindsOf(calls), `commits trees tarball archive${" blobs".repeat(5)}`);
  }));

test("GraphQL's primary rate limit leaves REST in use", () => {
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour() };
  const intercept = ({ kind }, response) =>
    kind === "graphql" && send(response, 200, { errors: [{ message: "API rate limit exceeded" }] }, headers);
  return onGithub(scattered(10), { intercept }, async ({ github, root, calls }) => {
    await assertReads(githubSource(github), root, Object.keys(scattered(10)), 10);
    assert.equal(kindsOf(calls), `commits trees tarball archive graphql${" blobs".repeat(10)}`);
  });
});

test("a secondary rate limit that GraphQL reports with status 200 stops all calls", () => {
  const intercept = ({ kind }, response) =>
    kind === "graphql" && send(response, 200, { errors: [{ message: "You have exceeded a secondary rate limit" }] });
  return onGithub(scattered(30), { intercept }, async ({ search, calls }) => {
    assertAnswer(await search(), { complete: false, has: ["rate limit"] });
    assert.match(kindsOf(calls), /archive graphql$/);
  });
});

test("the token does not follow a redirect of GraphQL to another origin", () =>
  onGithub(TWO, {}, ({ github: other, calls: otherCalls }) => {
    const location = new URL("/api/graphql", other.apiUrl).href;
    const intercept = ({ kind }, response) => kind === "graphql" && send(response, 307, {}, { location });
    return onGithub(scattered(5), { intercept }, async ({ github, root }) => {
      await assertReads(githubSource(github), root, Object.keys(scattered(5)));
      assert.deepEqual(otherCalls.map(({ authorization }) => authorization), [undefined]);
    });
  }));

test("a blob that does not match its hash is not served", () => {
  const intercept = ({ kind }, response) =>
    kind === "blobs" && send(response, 200, { content: btoa("hit forged\n"), encoding: "base64" });
  return onGithub(TWO, { intercept }, async ({ search }) => {
    assertAnswer(await search(), { status: "incomplete", has: ["does not match its hash"], lacks: ["forged"] });
  });
});

const stallBody = (response) => response.writeHead(200).write(new Uint8Array([0x1f]));

for (const [part, stall] of [["headers", () => {}], ["body", stallBody]]) {
  test(`a call times out while it waits for the ${part}`, () => {
    const intercept = ({ kind }, response) => kind === "commits" && (stall(response), true);
    return onGithub(TWO, { intercept }, async ({ github }) => {
      const answer = await searchOn(tunedGithubSource(github, { callMs: 200 }));
      assertAnswer(answer, { code: "ESOURCE", has: ["GitHub did not finish answering within 0.2 s"] });
    });
  });
}

test("an archive that stalls times out, and loses nothing", () => {
  const intercept = ({ kind }, response) => kind === "archive" && (stallBody(response), true);
  return onGithub(MANY, { intercept }, async ({ github }) => {
    assertAnswer(await searchOn(tunedGithubSource(github, { downloadMs: 200 })), { total_matches: 60, complete: true });
  });
});

test("closing ends the call under way, and makes none of those that wait", async () => {
  const stalls = new EventTarget();
  const intercept = ({ kind }) => kind === "archive" && stalls.dispatchEvent(new Event("stall"));
  await onGithub(MANY, { intercept }, async ({ github, calls }) => {
    const source = githubSource(github);
    const reads = Promise.allSettled(Object.keys(MANY).map((path) => source.read(path)));
    await once(stalls, "stall");
    source.close();
    assert.ok((await reads).every(({ status }) => status === "rejected"));
    assert.equal(kindsOf(calls), "commits trees tarball archive");
  });
});

test("no timer outlives its call", () =>
  onGithub(scattered(10), {}, async ({ github }) => {
    const limits = { callMs: 61_001, downloadMs: 61_001 };
    const { setTimeout: set, clearTimeout: clear } = globalThis;
    const started = [];
    const cleared = new Set();
    globalThis.setTimeout = (run, ms, ...rest) => {
      const timer = set(run, ms, ...rest);
      if (ms === limits.callMs) started.push(timer);
      return timer;
    };
    globalThis.clearTimeout = (timer) => (cleared.add(timer), clear(timer));
    try {
      await searchOn(tunedGithubSource(github, limits));
      await searchOn(tunedGithubSource({ ...github, rev: "unknown" }, limits));
    } finally {
      Object.assign(globalThis, { setTimeout: set, clearTimeout: clear });
    }
    assert.ok(started.length >= 5);
    assert.equal(started.filter((timer) => !cleared.has(timer)).length, 0);
  }));

test("an archive that is larger than the cache is taken in stretches", () =>
  onGithub(MANY, {}, async ({ github, calls }) => {
    assertAnswer(await searchOn(tunedGithubSource(github, { cacheBytes: 18_000 })), {
      total_matches: 60,
      complete: true,
    });
    assert.ok(countOf(calls, "archive") > 1 && calls.length < 36, kindsOf(calls));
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

test("a moved repository is found, at a branch whose name needs escaping", () =>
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

// deno-fmt-ignore
const FAILURES = [
  ["the primary rate limit",
    403, "API rate limit exceeded", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour() }, "rate limit", 1],
  ["a secondary rate limit",
    403, "You have exceeded a secondary rate limit", {}, "rate limit", 1],
  ["a long Retry-After",
    429, "slow down", { "retry-after": "120" }, "rate limit", 1],
  ["a blob over 100 MB",
    403, "The requested blob is too large", {}, "too large", 2],
  ["a refusal that quotes the token",
    401, `Bad credentials: ${TOKEN}`, {}, "401", 2],
  ["a server that keeps failing",
    502, "Bad Gateway", {}, "502", 6],
  ["an answer of another form",
    200, "hello", {}, "documented form", 2],
];

for (const [name, status, message, headers, words, blobCalls] of FAILURES) {
  test(`${name} makes the answer incomplete`, () => {
    const intercept = ({ kind }, response) => kind === "blobs" && send(response, status, { message }, headers);
    return onGithub(TWO, { intercept }, async ({ search, calls }) => {
      assertAnswer(await search({ hints: false }), { status: "incomplete", has: [words, "a, b"], lacks: [TOKEN] });
      assert.equal(countOf(calls, "blobs"), blobCalls);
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

test("a call that failed is made again by the next request", () => {
  const intercept = (_, response, { length }) => length === 2 && send(response, 404, { message: "Not Found" });
  return onGithub(TWO, { intercept }, async ({ search }) => {
    assertAnswer(await search(), { code: "ESOURCE" });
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
