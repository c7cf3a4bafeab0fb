// SIGINT and SIGTERM. The first stops the work, so that the answer holds what was found; a second ends the process.
import { onSignal, raise } from "../platform/stdio.ts";
import { keepOutputInterruptible, stalledMs } from "./output.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** How long stdout may stay blocked after a signal before the process gives up on the answer. */
const MAX_STALL_MS = 500;

export function interruption(): AbortSignal {
  const controller = new AbortController();
  keepOutputInterruptible();
  for (const name of SIGNALS) {
    onSignal(name, () => {
      controller.abort();
      // Re-raise the signal: a normal exit would wait for the blocked write.
      setInterval(() => stalledMs() > MAX_STALL_MS && raise(name), MAX_STALL_MS / 10);
    });
  }
  return controller.signal;
}
