// What a client and a daemon say to each other, and how long a client waits. A request is one line of JSON. The daemon
// sends empty lines while it works, then its reply as JSON, and hangs up.
import { statOf } from "../fs/disk.ts";
import { send } from "../platform/sockets.ts";
import { accessOfProcess } from "../platform/user.ts";
import type { Question } from "../index/criteria.ts";
import type { IndexStatus } from "../index/indexer.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { onAbort } from "../util/signals.ts";
import { isRecord } from "../util/validate.ts";
import type { Build } from "./build.ts";

export const MAX_REQUEST_BYTES = 1 << 20;
const MAX_REPLY_BYTES = 128 << 20;
export const HEARTBEAT_MS = 50;
const MAX_SILENCE_MS = 300;
export const MAX_WAIT_MS = 2000;

/** How a process sees a folder. */
export interface View {
  device?: number;
  inode?: number;
  access?: string;
}

/** With neither `question` nor `stops`, it asks for the status. */
export interface Request {
  /** `stops` and `root` mean the same in every build. */
  stops?: boolean;
  root: string;
  build: string;
  view: View;
  variables: Record<string, string>;
  /** The client trusts no events. */
  byStat?: boolean;
  question?: Question;
}

export interface Reply {
  /** `build`, `pid` and `covers` mean the same in every build. */
  build: Build;
  pid: number;
  /** Whether its index holds the client's root. */
  covers: boolean;
  /** Only for a client that it serves. */
  status?: IndexStatus;
  /** Not yet checked. There are none if the question is declined. */
  items?: unknown;
}

/** `silent` is a daemon that is there but took too long, `gone` anything else that gave no whole reply. */
export type Outcome = Reply | "silent" | "gone";

export function viewOf(folder: string): View {
  const { device, inode } = statOf(folder) ?? {};
  return { device, inode, access: accessOfProcess() };
}

/** Whether a daemon of this build should take that socket. Of two builds in use, the newer keeps it. */
export function isReplaceable(outcome: Outcome, own: Build): boolean {
  if (typeof outcome === "string") return outcome === "gone";
  return outcome.build.id !== own.id && outcome.build.madeMs <= own.madeMs;
}

export function exchange(socket: string, request: Partial<Request>, signal?: AbortSignal): Promise<Outcome> {
  // Without its question, a request that is too long is one that is declined.
  const whole = encodeUtf8(`${JSON.stringify(request)}\n`);
  if (whole.length > MAX_REQUEST_BYTES && request.question) {
    return exchange(socket, { ...request, question: undefined }, signal);
  }
  return new Promise((resolve) => {
    const endMs = performance.now() + MAX_WAIT_MS;
    const decoder = new TextDecoder();
    let [text, bytes, isOver] = ["", 0, false];
    let timer: ReturnType<typeof setTimeout> | undefined;
    let unlisten: (() => void) | undefined = undefined;
    const finish = (outcome: () => Outcome): void => {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      unlisten?.();
      hangUp();
      resolve(outcome());
    };
    const giveUp = (): void => finish(() => "silent");
    const waitOn = (): void => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, Math.max(0, Math.min(MAX_SILENCE_MS, endMs - performance.now())));
    };
    const hangUp = send(socket, whole, {
      onData(chunk) {
        bytes += chunk.length;
        if (isOver || bytes > MAX_REPLY_BYTES || performance.now() > endMs) return giveUp();
        text += decoder.decode(chunk, { stream: true });
        waitOn();
      },
      onEnd: () => finish(() => replyIn(text) ?? "gone"),
    });
    waitOn();
    unlisten = signal && onAbort(signal, giveUp);
  });
}

function replyIn(text: string): Reply | undefined {
  try {
    const reply = JSON.parse(text);
    const { build, pid, status } = reply;
    const isWhole = typeof build.id === "string" && typeof build.madeMs === "number" && Number.isInteger(pid);
    return isWhole && (status === undefined || isStatus(status)) ? reply : undefined;
  } catch {
    return undefined;
  }
}

function isStatus(status: unknown): boolean {
  if (!isRecord(status)) return false;
  const { state, freshness, files, bytes } = status;
  return (state === "ready" || state === "building") && (freshness === "events" || freshness === "stat") &&
    Number.isInteger(files) && Number.isInteger(bytes);
}
