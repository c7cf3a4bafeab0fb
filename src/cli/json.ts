// The JSON protocol: requests run one at a time, in order, while input is read ahead for cancels.
import { errorAnswer } from "../answer/notices.ts";
import type { Answer, ErrorAnswer, Match } from "../answer/wire.ts";
import { badInput, DowseError } from "../util/errors.ts";
import type { Session } from "../api/session.ts";
import { spelled } from "../request/lenient.ts";
import { describeValue } from "../util/validate.ts";
import { printJson } from "./output.ts";
import { type Incoming, RequestReader } from "./request_reader.ts";

export const EXIT_CODES = { ok: 0, no_match: 1, error: 2, incomplete: 3 };

interface Waiting {
  request: Incoming;
  /** Its id as JSON, by which a cancel finds it. */
  key: string | undefined;
  controller: AbortController;
}

/** Serves until the input ends or `interrupted` fires, and gives the exit code. */
export async function serveJson(
  host: Session,
  input: AsyncIterable<Uint8Array>,
  interrupted: AbortSignal,
): Promise<number> {
  const queue: Waiting[] = [];
  let inputEnded = false;
  let wake = (): void => {};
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
    for await (const chunk of input) accept(reader.push(chunk));
    accept(reader.end());
  };
  readAll().catch((error) => accept([new DowseError("ESOURCE", `cannot read the input: ${error.message}`)])).finally(
    () => {
      inputEnded = true;
      wake();
    },
  );
  interrupted.addEventListener("abort", () => wake());

  let last: keyof typeof EXIT_CODES | undefined;
  while (!interrupted.aborted && (queue.length > 0 || !inputEnded)) {
    if (queue.length === 0) await new Promise<void>((resolve) => wake = resolve);
    else {
      last = await answer(host, queue[0]);
      queue.shift();
    }
  }
  return EXIT_CODES[last ?? "ok"];
}

async function answer(host: Session, { request, controller: { signal } }: Waiting): Promise<keyof typeof EXIT_CODES> {
  const { id, tool, stream, ...args } = request instanceof DowseError ? {} as Record<string, unknown> : request;
  const streams = (host.isLenient ? spelled(stream) : stream) ?? false;
  let result: Answer | ErrorAnswer;
  if (request instanceof DowseError) result = errorAnswer(request);
  else if (typeof streams !== "boolean" && streams !== "") {
    result = errorAnswer(badInput(`stream must be true or false, but got ${describeValue(stream)}`, "stream"));
  } else if (streams && tool !== "grep") result = errorAnswer(badInput("only grep can stream", "stream"));
  else {
    const onMatch = (match: Match): Promise<void> => printJson({ id, event: "match", ...match });
    result = await host.call(tool ?? undefined, args, { signal, onMatch: streams ? onMatch : undefined });
  }
  await printJson({ id, ...result });
  return result.status;
}
