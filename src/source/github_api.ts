// Calls GitHub's REST API as its guides ask: one call at a time, following redirects, and never while rate limited.
import * as v from "valibot";
import { badInput, DowseError, messageOf } from "../errors.ts";
import { excerpt } from "../strings.ts";
import { VERSION } from "../version.ts";

const MAX_TRIES = 3;
const MAX_REDIRECTS = 5;
const CALL_TIMEOUT_MS = 60_000;
const DOWNLOAD_TIMEOUT_MS = 600_000;
const RETRY_MS = 200;
/** What GitHub asks for after a secondary limit that names no time. It doubles each time in a row. */
const SECONDARY_WAIT_MS = 60_000;
/** A limit that lasts longer than this fails the call, so that the answer can say so. */
const MAX_WAIT_MS = 15_000;

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return import("node:timers/promises").then(({ setTimeout }) => setTimeout(ms, undefined, { signal }));
}

export class GithubApi {
  readonly #base: URL;
  readonly #token: string;
  #turn: Promise<unknown> = Promise.resolve();
  #limitedUntil = 0;
  #secondaryLimits = 0;
  #calls = new AbortController();

  constructor(apiUrl: string, token: string) {
    const base = URL.canParse(apiUrl) ? new URL(apiUrl.replace(/\/*$/, "/")) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw badInput("GitHub's API address must be an http or https URL with no user name", "apiUrl");
    }
    if (/[^!-~]/.test(token)) throw badInput("the GitHub token holds a character that no token has", "token");
    this.#base = base;
    this.#token = token;
  }

  json<Body>(path: string, shape: v.GenericSchema<unknown, Body>): Promise<Body> {
    return this.#inTurn(async (closing) => {
      const text = await (await this.#get(path, { closing, timeoutMs: CALL_TIMEOUT_MS })).text();
      const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), shape), text);
      if (!success) throw new DowseError("ESOURCE", "GitHub's answer does not have the documented form");
      return output;
    });
  }

  download(path: string): Promise<Response> {
    return this.#inTurn((closing) => this.#get(path, { closing, timeoutMs: DOWNLOAD_TIMEOUT_MS }));
  }

  /** Ends the calls under way and those that wait. */
  abort(): void {
    this.#calls.abort();
    this.#calls = new AbortController();
  }

  /** Fires at the next `abort`. */
  get signal(): AbortSignal {
    return this.#calls.signal;
  }

  #inTurn<Result>(call: (closing: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this;
    const result = this.#turn.then(() => call(signal)).catch((error) => {
      const words = error instanceof DowseError
        ? error.message
        : `GitHub cannot be reached: ${excerpt(this.#scrubbed(messageOf(error.cause ?? error)))}`;
      throw new DowseError("ESOURCE", words);
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #get(path: string, { closing, timeoutMs }: { closing: AbortSignal; timeoutMs: number }): Promise<Response> {
    for (let tries = 1;; tries++) {
      await this.#waitOutLimit(closing);
      const signal = AbortSignal.any([closing, AbortSignal.timeout(timeoutMs)]);
      const response = await this.#follow(new URL(path, this.#base), signal);
      if (response.ok) {
        this.#secondaryLimits = 0;
        return response;
      }
      const message = await response.json().then((body) => String(body.message), () => response.statusText);
      const isLimited = this.#noteLimit(response, message);
      if (tries === MAX_TRIES || !(isLimited || response.status >= 500)) throw this.#refusal(response.status, message);
      if (!isLimited) await sleep(RETRY_MS * tries, closing);
    }
  }

  /** Redirects are followed here, so that the token goes to the API's own origin and nowhere else. */
  async #follow(url: URL, signal: AbortSignal): Promise<Response> {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const isApi = url.origin === this.#base.origin;
      const headers = {
        "accept": "application/vnd.github+json",
        "user-agent": `dowse/${VERSION}`,
        ...isApi && this.#token && { authorization: `Bearer ${this.#token}` },
      };
      const response = await fetch(url, { headers, signal, redirect: "manual" });
      if (isApi && response.headers.get("x-ratelimit-remaining") === "0") {
        this.#limitedUntil = Number(response.headers.get("x-ratelimit-reset")) * 1000 || 0;
      }
      const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
      if (!location) return response;
      await response.body?.cancel();
      url = new URL(location, url);
      if (url.protocol !== "https:" && url.protocol !== this.#base.protocol) break;
    }
    throw new DowseError("ESOURCE", "GitHub redirected too often, or away from https");
  }

  /** Whether the response refuses a call for its rate. */
  #noteLimit({ status, headers }: Response, message: string): boolean {
    if (status !== 403 && status !== 429) return false;
    const retryAfter = Number(headers.get("retry-after") ?? NaN);
    if (retryAfter >= 0) this.#limitedUntil = Math.max(this.#limitedUntil, Date.now() + retryAfter * 1000);
    else if (headers.get("x-ratelimit-remaining") === "0") {
      this.#limitedUntil = Math.max(this.#limitedUntil, Date.now() + 1000);
    } else if (status === 429 || /rate limit/i.test(message)) {
      this.#limitedUntil = Date.now() + SECONDARY_WAIT_MS * 2 ** this.#secondaryLimits++;
    } else return false;
    return true;
  }

  async #waitOutLimit(closing: AbortSignal): Promise<void> {
    if (this.#limitedUntil - Date.now() > MAX_WAIT_MS) {
      const until = new Date(this.#limitedUntil).toISOString().replace(/\.\d+/, "");
      const remedy = this.#token ? "" : "; GITHUB_TOKEN raises it";
      throw new DowseError("ESOURCE", `GitHub's rate limit is used up until ${until}${remedy}`);
    }
    while (Date.now() < this.#limitedUntil) await sleep(this.#limitedUntil - Date.now(), closing);
  }

  #refusal(status: number, message: string): DowseError {
    const advice = status === 404 && !this.#token ? "; a private repository needs GITHUB_TOKEN" : "";
    return new DowseError("ESOURCE", `GitHub answered ${status}: ${excerpt(this.#scrubbed(message))}${advice}`);
  }

  /** A runtime's error may quote an address, and the one of an archive is a secret too. */
  #scrubbed(words: string): string {
    return (this.#token ? words.replaceAll(this.#token, "[token]") : words).replace(/\?\S+/g, "");
  }
}
