// Lproduces from GitHub's answers when it may be called again.

/** What GitHub asks for after a secondary limit that names no time. It doubles each time in a row. */
const SECONDARY_WAIT_MS = 60_000;

/** Each has a primary limit of its own. Secondary limits are shared. */
export type Resource = "rest" | "graphql";

export class RateLimit {
  readonly #primaryUntil = { rest: 0, graphql: 0 };
  #secondaryUntil = 0;
  #secondaryInARow = 0;

  /** In milliseconds since 1970. */
  until(resource: Resource): number {
    return Math.max(this.#primaryUntil[resource], this.#secondaryUntil);
  }

  /** Any answer of the API may say that it was the last one allowed. */
  noteHeaders(resource: Resource, headers: Headers): void {
    if (isUsedUp(headers)) this.#primaryUntil[resource] = Number(headers.get("x-ratelimit-reset")) * 1000 || 0;
  }

  noteSuccess(): void {
    this.#secondaryInARow = 0;
  }

  /** Whether the call was refused for its rate. GraphQL refuses with status 200 too. */
  noteRefusal(resource: Resource, { status, headers }: Response, message: string): boolean {
    if (![200, 403, 429].includes(status)) return false;
    const retryAfter = Number(headers.get("retry-after") ?? NaN);
    if (retryAfter >= 0) this.#secondaryUntil = Date.now() + retryAfter * 1000;
    else if (isUsedUp(headers)) this.#primaryUntil[resource] = Math.max(this.until(resource), Date.now() + 1000);
    else if (status === 429 || /rate limit/i.test(message)) {
      this.#secondaryUntil = Date.now() + SECONDARY_WAIT_MS * 2 ** this.#secondaryInARow;
      this.#secondaryInARow++;
    } else return false;
    return true;
  }
}

function isUsedUp(headers: Headers): boolean {
  return headers.get("x-ratelimit-remaining") === "0";
}
