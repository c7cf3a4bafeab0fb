// SIGINT and SIGTERM. The first stops the work, so that the answer holds what was found; a second ends the process.
import { onSignal, raise } from "../platform/stdio.ts";
import { keepOutputInterruptible, stalledMs } from "./output.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** How long a reader may then take nothing before the answer is given up. */
const MAX_STALL_MS = 500;

export function interruption(): AbortSignal {
  const controller = new AbortController();
  keepOutputInterruptible();
  for (const name of SIGNALS) {
    onSignal(name, () => {
      controller.abort();
      // An exit would wait for the thread that writes.
      setInterval(() => stalledMs() > MAX_STALL_MS && raise(name), MAX_STALL_MS / 10);
    });
  }
  return controller.signal;
}
