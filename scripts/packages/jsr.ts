// JSR, as far as it can be had without its servers: the tarball that `deno publish` really sends, served untouched to
// Deno, and laid out for Node and Bun as JSR's npm layer does it.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { DENO } from "../programs.ts";
import { folderWith, npmInstall, once, output, SCRATCH, serve, tool } from "./scratch.ts";

export const JSR_NAME = "@dowse/dowse";
const MAX_TARBALL_BYTES = 20 << 20;
const UNPACKED = path.join(SCRATCH, "jsr-files");
/** In what esbuild has made of a module, which has no comments. */
const SPECIFIER = /(?<=\bfrom |\bimport\(?\s*)"((?:\.\.?\/|npm:)[^"]+)"/g;

function published(): { version: string; exports: Record<string, string> } {
  return JSON.parse(fs.readFileSync(path.join(UNPACKED, "deno.json"), "utf8"));
}

function publishedFiles(): string[] {
  return fs.readdirSync(UNPACKED, { recursive: true, encoding: "utf8" })
    .filter((file) => fs.statSync(path.join(UNPACKED, file)).isFile());
}

function metadataAt(url: string): object | undefined {
  if (url.endsWith("/meta.json")) return { versions: { [published().version]: {} } };
  if (!url.endsWith("_meta.json")) return undefined;
  const manifest = publishedFiles().map((file) => {
    const bytes = fs.readFileSync(path.join(UNPACKED, file));
    return [`/${file}`, { size: bytes.length, checksum: `sha256-${createHash("sha256").update(bytes).digest("hex")}` }];
  });
  return { exports: published().exports, manifest: Object.fromEntries(manifest) };
}

/** Publishes the checkout to a registry on loopback. Gives the variables that lead Deno there. */
export const publishToJsr: () => Promise<Record<string, string>> = once(async () => {
  const tarball = path.join(SCRATCH, "jsr.tgz");
  const JSR_URL = await serve(async (request, response) => {
    const { method, url = "" } = request;
    const reply = (body: object, status = 200): unknown => response.writeHead(status).end(JSON.stringify(body));
    if (method === "POST") {
      fs.writeFileSync(tarball, await buffer(request));
      return reply({ id: "1", status: "success", error: null });
    }
    if (url.startsWith("/api/")) {
      return url.includes("/versions/") ? reply({ code: "none", message: "" }, 404) : reply({});
    }
    const metadata = metadataAt(url);
    return metadata ? reply(metadata) : response.end(fs.readFileSync(path.join(UNPACKED, ...url.split("/").slice(4))));
  });
  await output(".", [...DENO, "publish", "--token", "none", "--allow-dirty", "--no-check"], { env: { JSR_URL } });
  if (fs.statSync(tarball).size > MAX_TARBALL_BYTES) throw new Error("JSR takes no tarball over 20 MB");
  await output(folderWith("jsr-files"), ["tar", "xzf", tarball]);
  return { JSR_URL };
});

/** Only the modules that the exports reach are turned into JavaScript, and only specifiers in imports are rewritten. */
export const installNpmLayer: () => Promise<string> = once(async () => {
  await publishToJsr();
  const { version, exports } = published();
  const sources = publishedFiles().filter((file) => file.endsWith(".ts"));
  const plain = folderWith("jsr-plain");
  await output(UNPACKED, [await tool("esbuild"), ...sources, `--outdir=${plain}`, "--target=es2023"]);
  const asJs = (file: string): string => file.replace(/\.ts$/, ".js");
  const reached = new Set(Object.values(exports).map((file) => path.normalize(asJs(file))));
  const dependencies: Record<string, string> = {};
  for (const file of reached) {
    const code = fs.readFileSync(path.join(plain, file), "utf8").replace(SPECIFIER, (_, specifier: string) => {
      const [, name, range, rest] = /^npm:(@?[^@]+)@([^/]+)(.*)/.exec(specifier) ?? [];
      if (name) dependencies[name] = range;
      else reached.add(path.join(file, "..", asJs(specifier)));
      return JSON.stringify(name ? name + rest : asJs(specifier));
    });
    folderWith("jsr-layer", { [file]: code });
  }
  const entries = Object.fromEntries(Object.entries(exports).map(([name, file]) => [name, asJs(file)]));
  const manifest = { name: JSR_NAME, version, type: "module", exports: entries, dependencies };
  const layer = folderWith("jsr-layer", { "package.json": JSON.stringify(manifest) });
  const cwd = folderWith("from-jsr", { "package.json": '{"type": "module"}' });
  await npmInstall(cwd, "--install-links", layer);
  return cwd;
});
