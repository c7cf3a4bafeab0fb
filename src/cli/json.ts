// The JSON protocol. Requests run one at a time, in order; input is read ahead so that a cancel arrives in time.
import { type Answer, type ErrorAnswer, errorAnswer, type Match, type Session } from "../api/session.ts";
import { printJson } from "../command/output.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { describeValue } from "../util/validate.ts";
import { type Incoming, RequestReader } from "./request_reader.ts";

export const EXIT_CODES = { ok: 0, no_match: 1, error: 2, incomplete: 3 };

interface Waiting {
  request: Incoming;
  /** The request's id as JSON, which a cancel is matched against. */
  key: string | undefined;
  controller: AbortController;
}

/** Serves until the input ends or `interrupted` fires, and gives the exit code. */
export async function serveJson(
  session: Session,
  input: AsyncIterable<Uint8Array>,
  interrupted: AbortSignal,
): Promise<number> {
  const queue: Waiting[] = [];
  let inputEnded = false;
  let wake = (): void => {};
  const nextWake = (): Promise<void> => new Promise((resolve) => wake = resolve);
  const accept = (requests: Incoming[]): void => {
    for (const request of requests) {
      const { id, cancel, tool } = request instanceof DowseError ? {} as Record<string, unknown> : request;
      if (cancel === undefined || tool !== undefined) {
        queue.push({ request, key: JSON.stringify(id), controller: new AbortController() });
      } else for (const { key, controller } of queue) if (key === JSON.stringify(cancel)) controller.abort();
    }
    wake();
  };
  const reader = new RequestReader();
  const readAll = async (): Promise<void> => {
    try {
      for await (const chunk of input) accept(reader.push(chunk));
      accept(reader.end());
    } catch (error) {
      accept([new DowseError("ESOURCE", `cannot read the input: ${(error as Error).message}`)]);
    }
    inputEnded = true;
    wake();
  };
  readAll();
  interrupted.addEventListener("abort", () => wake());

  let last: keyof typeof EXIT_CODES | undefined;
  while (!interrupted.aborted && (queue.length > 0 || !inputEnded)) {
    if (queue.length === 0) await nextWake();
    else {
      last = await answer(session, queue[0]);
      queue.shift();
    }
  }
  return EXIT_CODES[last ?? "ok"];
}

async function answer(
  session: Session,
  { request, controller: { signal } }: Waiting,
): Promise<keyof typeof EXIT_CODES> {
  const { id, tool, stream, ...args } = request instanceof DowseError ? {} as Record<string, unknown> : request;
  const streams = session.readValue(stream) ?? false;
  let result: Answer | ErrorAnswer;
  if (request instanceof DowseError) result = errorAnswer(request);
  else if (typeof streams !== "boolean" && streams !== "") {
    result = errorAnswer(badInput(`stream must be true or false, but got ${describeValue(stream)}`, "stream"));
  } else if (streams && tool !== "grep") result = errorAnswer(badInput("only grep can stream", "stream"));
  else {
    const onMatch = (match: Match): Promise<void> => printJson({ id, event: "match", ...match });
    result = await session.call(tool ?? undefined, args, { signal, onMatch: streams ? onMatch : undefined });
  }
  await printJson({ id, ...result });
  return result.status;
}
