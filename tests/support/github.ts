// A stand-in for GitHub on loopback. It serves a real git repository, and can fail in each documented way.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { git } from "./oracles.ts";

export const TOKEN = "ghp_t0ken";

export interface Call {
  /** `commits`, `trees`, `blobs`, `graphql`, `tarball`, or `archive` for the download that it redirects to. */
  kind: string;
  id: string;
  authorization: string | undefined;
  at: number;
}

export interface Behaviour {
  /** The most entries of a recursive tree, and of a plain one. */
  maxEntries?: number;
  maxLevel?: number;
  /** Where REST lies: by default `/api/v3`, as on Enterprise Server. On github.com it is `""`. */
  apiPath?: string;
  /** GraphQL cuts a text short after this many characters. */
  maxText?: number;
  /** Answers true if it has dealt with the call. */
  intercept?(call: Call, response: http.ServerResponse, calls: Call[]): unknown;
}

export function send(response: http.ServerResponse, status: number, body: object, headers = {}): true {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  return true;
}

export function commitAll(root: string): void {
  git(root, "init", "-q");
  git(root, "add", "-f", ".");
  git(root, "commit", "-qm", "all", "--allow-empty");
}

async function listen(handler: http.RequestListener) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** The repository is `o/r`, and was once `o/old`. */
export async function withGithub(root: string, behaviour: Behaviour, use) {
  const { maxEntries = 1e5, maxLevel = 1e5, apiPath = "/api/v3", maxText = 512_000, intercept } = behaviour;
  const calls: Call[] = [];
  const bytesOf = (...args: string[]) => execFileSync("git", args, { cwd: root, maxBuffer: 1 << 28 });
  const answerQuery = async (request: http.IncomingMessage, response: http.ServerResponse) => {
    if (request.method !== "POST" || !request.headers.authorization) return send(response, 401, { message: "No" });
    const { query } = await json(request);
    if (!query.includes('repository(owner: "o", name: "r")')) {
      return send(response, 200, { data: { repository: null } });
    }
    const repository = {};
    for (const [, alias, id] of query.matchAll(/(\w+): object\(oid: "(\w+)"\) \{ \.\.\. on Blob \{ text \} \}/g)) {
      const bytes = bytesOf("cat-file", "blob", id);
      repository[alias] = { text: bytes.includes(0) ? null : bytes.toString().slice(0, maxText) };
    }
    send(response, 200, { data: { repository } });
  };
  const handle: http.RequestListener = (request, response) => {
    const url = new URL(request.url, api.url);
    const route = new RegExp(`^(?:${apiPath}/repos/(\\w+/\\w+))?(?:/git)?/(\\w+)/(.+)`);
    const isGraphql = url.pathname === (apiPath === "" ? "/graphql" : "/api/graphql");
    const [, name, kind, id] = isGraphql ? ["", "", "graphql", ""] : route.exec(url.pathname) ?? [];
    const call = { kind, id: decodeURIComponent(id), authorization: request.headers.authorization, at: Date.now() };
    if (name === "o/old") return send(response, 301, {}, { location: request.url.replace("o/old", "o/r") });
    calls.push(call);
    if (intercept?.(call, response, calls)) return;
    if (isGraphql) return answerQuery(request, response);
    if (kind === "archive") return response.end(bytesOf("archive", "--format=tar.gz", "--prefix=o-r-0/", id));
    if (name !== "o/r") return send(response, 404, { message: "Not Found" });
    if (kind === "tarball") return send(response, 302, {}, { location: `${downloads.url}/archive/${id}?token=brief` });
    if (kind === "blobs") {
      const content = bytesOf("cat-file", "blob", id).toString("base64").replace(/.{60}/g, "$&\n");
      return send(response, 200, { content, encoding: "base64" });
    }
    if (kind === "trees") {
      const recursive = url.searchParams.has("recursive");
      const tree = git(root, "ls-tree", "-lz", ...recursive ? ["-rt"] : [], id).split("\0").slice(0, -1).map((row) => {
        const [, mode, type, sha, size, path] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)/s.exec(row);
        return { mode, type, sha, path, ...type === "blob" && { size: Number(size) } };
      });
      const most = recursive ? maxEntries : maxLevel;
      return send(response, 200, { tree: tree.slice(0, most), truncated: tree.length > most });
    }
    try {
      send(response, 200, {
        sha: git(root, "rev-parse", "--verify", "--end-of-options", `${call.id}^{commit}`).trim(),
      });
    } catch {
      send(response, 422, { message: `No commit found for SHA: ${call.id}` });
    }
  };
  const [api, downloads] = [await listen(handle), await listen(handle)];
  try {
    return await use({ repository: "o/r", apiUrl: `${api.url}${apiPath}`, token: TOKEN }, calls);
  } finally {
    for (const { server } of [api, downloads]) {
      server.closeAllConnections();
      server.close();
    }
  }
}
