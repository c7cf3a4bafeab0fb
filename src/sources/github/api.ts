// Calls GitHub's API as its guides ask: one call at a time, following redirects, and never while rate limited.
import * as v from "valibot";
import { badInput, DowseError, messageOf } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { VERSION } from "../../util/version.ts";
import { RateLimit, type Resource } from "./rate_limit.ts";
import { sleep, TimeLimit } from "./time_limit.ts";

const MAX_TRIES = 3;
const MAX_REDIRECTS = 5;
const RETRY_MS = 200;
/** A limit that lasts longer than this fails the call, so that the answer can say so. */
const MAX_WAIT_MS = 15_000;

const GRAPHQL_ANSWER = v.object({
  data: v.optional(v.unknown()),
  errors: v.optional(v.array(v.object({ message: v.string() }))),
});

/** Each runs from the request to the last byte of the body. */
export interface Timeouts {
  callMs: number;
  downloadMs: number;
}

interface Call {
  resource: Resource;
  url: URL;
  /** JSON to post. */
  body?: string;
  timeoutMs: number;
}

/** A response whose body is still to be read, within the limit. */
interface Opened {
  response: Response;
  limit: TimeLimit;
}

export class GithubApi {
  readonly #base: URL;
  readonly #token: string;
  readonly #timeouts: Timeouts;
  readonly #rateLimit = new RateLimit();
  #lastCall: Promise<unknown> = Promise.resolve();
  #calls = new AbortController();

  constructor(apiUrl: string, token: string, timeouts: Timeouts) {
    const base = URL.canParse(apiUrl) ? new URL(apiUrl.replace(/\/*$/, "/")) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw badInput("GitHub's API address must be an http or https URL with no user name", "apiUrl");
    }
    if (/[^!-~]/.test(token)) throw badInput("the GitHub token holds a character that no token has", "token");
    this.#base = base;
    this.#token = token;
    this.#timeouts = timeouts;
  }

  get hasToken(): boolean {
    return this.#token !== "";
  }

  json<Body>(path: string, shape: v.GenericSchema<unknown, Body>): Promise<Body> {
    const call: Call = { resource: "rest", url: new URL(path, this.#base), timeoutMs: this.#timeouts.callMs };
    return this.#enqueue(async (closing) => checked(shape, await jsonOf(await this.#open(call, closing))));
  }

  /** The query's data, which may be partial. It needs a token. */
  graphql<Data>(query: string, shape: v.GenericSchema<unknown, Data>): Promise<Data> {
    // Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
    const url = new URL(this.#base.pathname.endsWith("/api/v3/") ? "../graphql" : "graphql", this.#base);
    const call: Call = { resource: "graphql", url, body: JSON.stringify({ query }), timeoutMs: this.#timeouts.callMs };
    return this.#enqueue(async (closing) => {
      const opened = await this.#open(call, closing);
      const { data, errors } = checked(GRAPHQL_ANSWER, await jsonOf(opened));
      if (errors?.length) this.#rateLimit.noteRefusal("graphql", opened.response, errors[0].message);
      return checked(shape, data);
    });
  }

  /** Other calls go on while `consume` reads. */
  async download(path: string, consume: (body: ReadableStream<BufferSource>) => Promise<void>): Promise<void> {
    const call: Call = { resource: "rest", url: new URL(path, this.#base), timeoutMs: this.#timeouts.downloadMs };
    const { response, limit } = await this.#enqueue((closing) => this.#open(call, closing));
    await limit.finish(() => consume(response.body ?? new Blob().stream()));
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

  #enqueue<Result>(call: (closing: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this;
    const result = this.#lastCall.then(() => call(signal)).catch((error) => {
      const words = error instanceof DowseError
        ? error.message
        : `GitHub cannot be reached: ${excerpt(this.#scrubbed(messageOf(error.cause ?? error)))}`;
      throw new DowseError("ESOURCE", words);
    });
    // The result is dropped here, or it would stay in memory until the next call.
    this.#lastCall = result.then(() => {}, () => {});
    return result;
  }

  async #open(call: Call, closing: AbortSignal): Promise<Opened> {
    for (let tries = 1;; tries++) {
      await this.#waitOutLimit(call.resource, closing);
      const limit = new TimeLimit(call.timeoutMs, closing);
      const response = await limit.run(() => this.#follow(call, limit.signal));
      if (response.ok) {
        this.#rateLimit.noteSuccess();
        return { response, limit };
      }
      const message = await limit.finish(() => errorMessageOf(response));
      const isLimited = this.#rateLimit.noteRefusal(call.resource, response, message);
      if (tries === MAX_TRIES || !(isLimited || response.status >= 500)) throw this.#refusal(response.status, message);
      if (!isLimited) await sleep(RETRY_MS * tries, closing);
    }
  }

  /** Redirects are followed here, so that the token goes to the API's own origin and nowhere else. */
  async #follow({ resource, url, body }: Call, signal: AbortSignal): Promise<Response> {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const isApi = url.origin === this.#base.origin;
      const headers = {
        "accept": "application/vnd.github+json",
        "user-agent": `dowse/${VERSION}`,
        ...body && { "content-type": "application/json" },
        ...isApi && this.#token && { authorization: `Bearer ${this.#token}` },
      };
      const response = await fetch(url, { method: body ? "POST" : "GET", headers, body, signal, redirect: "manual" });
      if (isApi) this.#rateLimit.noteHeaders(resource, response.headers);
      const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
      if (!location) return response;
      await response.body?.cancel();
      url = new URL(location, url);
      if (url.protocol !== "https:" && url.protocol !== this.#base.protocol) break;
    }
    throw new DowseError("ESOURCE", "GitHub redirected too often, or away from https");
  }

  async #waitOutLimit(resource: Resource, closing: AbortSignal): Promise<void> {
    const until = this.#rateLimit.until(resource);
    if (until - Date.now() > MAX_WAIT_MS) {
      const time = new Date(until).toISOString().replace(/\.\d+/, "");
      const remedy = this.#token ? "" : "; GITHUB_TOKEN raises it";
      throw new DowseError("ESOURCE", `GitHub's rate limit is used up until ${time}${remedy}`);
    }
    while (Date.now() < until) await sleep(until - Date.now(), closing);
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

async function jsonOf({ response, limit }: Opened): Promise<unknown> {
  return checked(v.pipe(v.string(), v.parseJson()), await limit.finish(() => response.text()));
}

function errorMessageOf(response: Response): Promise<string> {
  return response.json().then((body) => String(body.message)).catch(() => response.statusText);
}

function checked<Value>(shape: v.GenericSchema<unknown, Value>, input: unknown): Value {
  const { success, output } = v.safeParse(shape, input);
  if (!success) throw new DowseError("ESOURCE", "GitHub's answer does not have the documented form");
  return output;
}
