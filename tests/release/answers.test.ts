// See recorded.ts for where the answers come from.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { converse, run } from "../support/executable.ts";
import {
  assertKeeps,
  assertSameAnswer,
  heldText,
  inReleaseTree,
  isReplayable,
  parseLines,
  recorded,
} from "./recorded.ts";

// A line with `flags` starts a process. Each line after it is what was sent to that process, and what came back.
const sessions = [];
for (const line of recorded("requests.ndjson")) {
  if (line.flags) sessions.push({ ...line, steps: [] });
  else if (isReplayable(line.send)) sessions.at(-1).steps.push(line);
}

for (const session of sessions) {
  test(`in the executable, ${session.about}`, () =>
    inReleaseTree((cwd, placed) => {
      const { flags, steps, exit } = placed(session);
      const sent = steps.map(({ send }) => typeof send === "string" ? send : JSON.stringify(send));
      const { stdout, status } = run(flags, { cwd, input: `${sent.join("\n")}\n` });
      const answers = parseLines(stdout);
      for (const [at, { got, varies }] of steps.entries()) {
        for (const then of got) assertSameAnswer(answers.shift(), then, { about: sent[at], varies });
      }
      assert.deepEqual({ answers, status }, { answers: [], status: exit });
    }));

  // One with no options is about the protocol, which the library does not have.
  if (!session.options) continue;
  test(`in the library, ${session.about}`, () =>
    inReleaseTree(async (root, placed) => {
      const { options, steps } = placed(session);
      const workspace = openWorkspace({ root, ...options });
      try {
        for (const { send, got: [then], varies } of steps) {
          const { tool, ...args } = send;
          assertSameAnswer(await workspace.call(tool, args), then, { about: JSON.stringify(send), varies });
        }
      } finally {
        await workspace.close();
      }
    }));
}

test("the MCP server lists the released tools, and answers as released", () =>
  inReleaseTree(async (cwd) => {
    const server = converse(cwd, ["mcp", "--write", "--no-lean"]);
    try {
      for (const { send, got } of recorded("mcp.ndjson")) {
        server.send(send);
        if (!got) continue;
        const held = ({ id, result }) => ({
          id,
          ...result,
          serverInfo: result.serverInfo?.name,
          tools: result.tools && Object.fromEntries(result.tools.map((tool) => [tool.name, tool])),
          isError: result.isError ?? false,
          content: result.content?.map(({ type, text }) => [type, result.isError ? typeof text : heldText(text)]),
        });
        assertKeeps(held(await server.next()), held(got), JSON.stringify(send));
      }
    } finally {
      assert.equal(await server.end(), 0);
    }
  }));

test("an answer may gain fields and advice, but may not change or lose anything", () => {
  const answerOf = (notices: string[][], more = {}) => ({
    text: ["a:1:x", ...notices.map(([, message]) => message)].join("\n"),
    notices: notices.map(([kind, message]) => ({ kind, message })),
    matches: [{ line: 1 }],
    ...more,
  });
  const limit = ["limit_reached", "[showing first 1 matches: narrow the pattern or raise limit]"];
  const next = ["next_page", "[go on]"];
  const then = answerOf([limit, next]);
  const grown = { matches: [{ line: 1, added: 1 }], added: 1 };
  assertSameAnswer(answerOf([["hint", "[try]"], limit, ["next_page", "[reworded]"], ["new", "[new]"]], grown), then);
  const changes = [
    answerOf([limit]),
    answerOf([["limit_reached", "[reworded]"], next]),
    answerOf([limit, next, ["skipped", "[skipped]"]]),
    answerOf([limit, next], { text: then.text.replace("a:1:x", "a:1: x") }),
    answerOf([limit, next], { matches: [{ line: "1" }] }),
    answerOf([limit, next], { matches: [{}] }),
    answerOf([limit, next], { matches: [{ line: 1 }, { line: 2 }] }),
    answerOf([limit, next], { next: { offset: 1 } }),
  ];
  for (const broken of changes) assert.throws(() => assertSameAnswer(broken, then), assert.AssertionError);
});
