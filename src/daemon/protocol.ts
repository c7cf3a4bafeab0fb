// The messages between a client and a daemon, and the client's timeouts. A request is one line of JSON. The daemon
// sends empty lines as a heartbeat while it works, then its reply as JSON, and closes the connection.
import { statOf } from "../fs/disk.ts";
import type { Question } from "../index/criteria.ts";
import type { IndexStatus } from "../index/indexer.ts";
import { send } from "../platform/sockets.ts";
import { accessOfProcess } from "../platform/user.ts";
import type { FactExchange } from "../syntax/cache.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { quietly } from "../util/errors.ts";
import { onAbort } from "../util/signals.ts";
import { isRecord } from "../util/validate.ts";
import type { Build } from "./build.ts";

export const MAX_REQUEST_BYTES = 1 << 20;
const MAX_REPLY_BYTES = 128 << 20;
export const HEARTBEAT_MS = 50;
const MAX_SILENCE_MS = 300;
export const MAX_WAIT_MS = 2000;

/** A folder's identity and a process's rights, by which two processes tell that they see the same files. */
export interface View {
  device?: number;
  inode?: number;
  access?: string;
}

/** A request with neither `question` nor `stops` asks for the status. */
export interface Request {
  /** `stops` and `root` mean the same in every build. */
  stops?: boolean;
  root: string;
  build: string;
  view: View;
  variables: Record<string, string>;
  /** The client runs with `freshness: "stat"`, and does not trust file events. */
  byStat?: boolean;
  question?: Question;
  facts?: FactExchange;
}

export interface Reply {
  /** `build`, `pid` and `covers` mean the same in every build. */
  build: Build;
  pid: number;
  /** Whether the daemon's index covers the client's root. */
  covers: boolean;
  /** Present only if the daemon can serve this client. */
  status?: IndexStatus;
  /** Not yet validated. Absent if the daemon declined the question. */
  items?: unknown;
  facts?: unknown;
}

/** `silent` means that the daemon timed out; `gone` is any other failure to get a complete reply. */
export type Outcome = Reply | "silent" | "gone";

export function viewOf(folder: string): View {
  const { device, inode } = statOf(folder) ?? {};
  return { device, inode, access: accessOfProcess() };
}

/** Whether a daemon of this build should take over the socket. Of two builds in use, the newer keeps it. */
export function isReplaceable(outcome: Outcome, own: Build): boolean {
  if (typeof outcome === "string") return outcome === "gone";
  return outcome.build.id !== own.id && outcome.build.madeMs <= own.madeMs;
}

export function exchange(socket: string, request: Partial<Request>, signal?: AbortSignal): Promise<Outcome> {
  // A request that is too long is sent without its question, which the client then treats as declined.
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
      onEnd: () => finish(() => quietly(() => parseReply(text)) ?? "gone"),
    });
    waitOn();
    unlisten = signal && onAbort(signal, giveUp);
  });
}

/** May throw if the text is not a reply. */
function parseReply(text: string): Reply | undefined {
  const reply = JSON.parse(text);
  const { build, pid, status } = reply;
  const isWhole = typeof build.id === "string" && typeof build.madeMs === "number" && Number.isInteger(pid);
  return isWhole && (status === undefined || isStatus(status)) ? reply : undefined;
}

function isStatus(status: unknown): boolean {
  if (!isRecord(status)) return false;
  const { state, freshness, files, bytes } = status;
  return (state === "ready" || state === "building") && (freshness === "events" || freshness === "stat") &&
    Number.isInteger(files) && Number.isInteger(bytes);
}
