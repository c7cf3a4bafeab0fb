import { test } from "node:test";
import * as v from "valibot";
import { assertAnswer } from "../support/cases.ts";
import { Session, setUp } from "../support/internals.ts";
import { withTree } from "../support/trees.ts";

test("a tool that reads a file cannot forget to say that the rules were not applied", () =>
  withTree({ a: "one\n", ".dowse.json": "{" }, async (root) => {
    const run = async (_, { files }) => {
      const file = await files.open(await files.find("a"));
      return { status: "ok", text: file.lines()[0], notices: [] };
    };
    const answer = await new Session(setUp({ root })).run({ name: "first", shape: v.object({}), run }, {});
    assertAnswer(answer, { rows: ["one"], kinds: ["rules_unreadable"] });
  }));
