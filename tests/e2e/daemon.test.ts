import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import process from "node:process";
import { daemonsOf, talkTo, until, withClient, withDaemon, withImpostor, withRuntime } from "../support/daemon.ts";
import { ask, COMMAND, run } from "../support/executable.ts";
import { serveDaemon, setUp } from "../support/internals.ts";
import { needs, testNeeding } from "../support/needs.ts";
import { moduleUrl, PROJECT } from "../support/project.ts";
import { plant, withEnv, withTree } from "../support/trees.ts";

const test = testNeeding("sockets");

const FILES = {
  ".git/HEAD": "ref: refs/heads/main\n",
  ".gitignore": "build/\n*.log\n",
  ".hidden/h.txt": "needle hidden\n",
  "a.ts": "export function needleOne() {}\n",
  "b.txt": "nothing here\n",
  "bin.dat": "needle\0\n",
  "build/out.js": "needle built\n",
  "link": { link: "a.ts" },
  "src/c.ts": "const needle = 1;\nconst secret = 'needle-token';\n",
  "src/deep/é d.txt": "a needle\n",
  "src/x.log": "needle logged\n",
  "../outside/o.txt": "needle outside\n",
};
const GREP = { tool: "grep", pattern: "needle" };
const NOBODY = 65534;
const IS_ROOT = process.getuid?.() === 0;

const plainly = (cwd, request, flags = [], env = {}) => ask(cwd, [request], flags, { env }).answers[0];
const command = (cwd, env, ...args) => {
  const { status, stdout, stderr } = run(args, { cwd, env });
  return { status, stdout, stderr };
};
const whenReady = (cwd, env) =>
  until("the status is ready", () => command(cwd, env, "daemon", "status").stdout === "ready\n");
const inDaemon = (use, options) =>
  withTree(FILES, (root) => withDaemon(root, (daemon) => use({ root, ...daemon }), options));
const inRuntime = (use) => withTree(FILES, (root) => withRuntime((runtime) => use({ root, ...runtime })));

/** On a busy machine a client may give a daemon up, so it is asked until it answers. Each answer must be right. */
async function assertServed(client, request, expected) {
  const before = await client.answered();
  for (let tries = 0; tries < 5; tries++) {
    assert.deepEqual(await client.ask(request), expected);
    if (await client.answered() > before) return;
  }
  assert.fail(`the daemon did not answer ${JSON.stringify(request)}`);
}

/** Runs `use` with an impostor that passes requests on to the daemon, and has `send` hand back its reply. */
async function withAltered({ sockets, runtime }, send, use) {
  const [socket] = sockets();
  const requests = [];
  // A daemon ends once its name is not its socket, so it is the client that is led elsewhere.
  const elsewhere = path.join(runtime, "e");
  const folder = path.join(elsewhere, path.basename(path.dirname(socket)));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const relay = async (line, connection) => {
    requests.push(line);
    const heartbeat = setInterval(() => connection.write("\n"), 20);
    const reply = JSON.parse(await talkTo(socket, line));
    clearInterval(heartbeat);
    send(reply, connection);
  };
  const env = { XDG_RUNTIME_DIR: elsewhere, TMPDIR: runtime };
  return await withImpostor(path.join(folder, path.basename(socket)), relay, () => use(env, requests));
}

/** As `command`, while this process goes on serving. */
async function commandMeanwhile(cwd, env, ...args) {
  const options = { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const name in output) child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
  return { status: (await once(child, "close"))[0], ...output };
}

test("every answer through the daemon equals that without one, also just after a change", () =>
  inDaemon(async ({ root, ...client }) => {
    const requests = [
      GREP,
      { ...GREP, hidden: true, no_ignore: true },
      { ...GREP, path: ["src", "src/x.log", "bin.dat"] },
      { ...GREP, glob: "*.ts", mode: "files" },
      { ...GREP, pattern: "needle logged" },
      { tool: "glob", pattern: "**/*.txt" },
      { tool: "tree", pattern: "*.ts" },
      { tool: "find", query: "needle export" },
    ];
    for (const change of [{}, { "b.txt": "needle is new\n", "new/n.ts": "needle\n", ".gitignore": "deep/\n" }]) {
      plant(root, change);
      const expected = ask(root, requests).answers;
      for (const [at, request] of requests.entries()) await assertServed(client, request, expected[at]);
    }
  }));

test("the front ends and the tools' commands use the daemon's answer, and print what they would without it", () =>
  inDaemon(async ({ root, ...daemon }) => {
    const commands = [["rg", "-n", "needle", "."], ["grep", "-r", "needle", "src/"], ["glob", "*.ts"], [
      "rg",
      "--files",
      "-tts",
    ]];
    const standIns = ["rg needle", "rg -L --sortr=modified -l needle", "grep -R needle src"];
    commands.push(...standIns.map((line) => ["--compat", ...line.split(" ")]));
    for (const args of commands) {
      const expected = command(root, {}, ...args);
      assert.deepEqual(command(root, { ...daemon.env, DOWSE_DAEMON: "1" }, ...args), expected);
      const withoutFiles = (reply, connection) => connection.end(JSON.stringify({ ...reply, items: [] }));
      await withAltered(daemon, withoutFiles, (env) =>
        until(`${args[0]} lacks what the daemon withheld`, async () => {
          const { stdout } = await commandMeanwhile(root, env, "--daemon", ...args);
          return stdout !== expected.stdout;
        }));
    }
  }));

test("one client's parse labels the next one's hits, until the file changes", () =>
  inDaemon(async ({ root, ...daemon }) => {
    plant(root, { "p.py": "def parsed():\n  apple\n" });
    const args = ["--daemon", "rg", "apple", "."];
    const renamed = (reply, connection) => connection.end(JSON.stringify(reply).replaceAll("parsed", "shared"));
    await withAltered(daemon, renamed, async (env) => {
      await until(
        "the label is the daemon's",
        async () => /\[shared\]/.test((await commandMeanwhile(root, env, ...args)).stdout),
      );
      plant(root, { "p.py": "def change():\n  apple\n" });
      assert.match((await commandMeanwhile(root, env, ...args)).stdout, /\[change\]/);
    });
  }));

test("through the daemon, -L follows each link as it is now", () =>
  inDaemon(({ root, env }) => {
    plant(root, { "../far/a": "needle\n", "src/far": { link: "../../far" }, ".odd": { link: "nowhere" } });
    plant(root, { "src/loop": { link: ".." }, "z": { link: "../far/a" } });
    for (const change of [{}, { "../far/b/c": "needle\n" }, { "../far/a": "none\n" }]) {
      plant(root, change);
      for (
        const line of ["--compat rg -L needle", "--compat rg -L --sortr path --files", "rg -L needle", "rg -L NEEDLE"]
      ) {
        const expected = command(root, {}, ...line.split(" "));
        assert.match(expected.stdout + expected.stderr, /far|-i/);
        assert.deepEqual(command(root, { ...env, DOWSE_DAEMON: "1" }, ...line.split(" ")), expected);
      }
    }
  }));

test("through the daemon, -L follows a link by the depth and rules of each named folder that holds it", () =>
  inDaemon(({ root, env }) => {
    plant(root, { "build/to": { link: "../a.ts" }, "src/to": { link: "deep" } });
    for (const line of ["rg -L -d 2 needle . ./src", "--compat rg -L needle . ./build"]) {
      const expected = command(root, {}, ...line.split(" "));
      assert.match(expected.stdout, /\/to\b/);
      assert.deepEqual(command(root, { ...env, DOWSE_DAEMON: "1" }, ...line.split(" ")), expected);
    }
  }));

test("it starts on first use, tells its status, and stops when it is told to", () =>
  inRuntime(async ({ root, env, daemons, sockets, folder }) => {
    const none = { stdout: "", stderr: "dowse daemon: there is none for this root\n" };
    assert.deepEqual(command(root, env, "daemon", "status"), { status: 1, ...none });
    // The index is of no use for so short a pattern, but the next may be longer.
    assert.equal(command(root, env, "rg", "--daemon", "ne", ".").status, 0);
    await whenReady(root, env);
    assert.equal(fs.statSync(folder).mode & 0o777, 0o700);
    const [{ index, text }] = ask(root, [{ tool: "status" }], ["--daemon"], { env }).answers;
    assert.deepEqual([index.state, index.files > 0, index.daemon], ["ready", true, { pid: daemons()[0], answers: 0 }]);
    assert.match(text, /^index: ready, \d+ files in \d+ bytes, fresh by (events|stat), kept by a daemon$/m);
    assert.deepEqual(command(root, env, "daemon", "stop"), { status: 0, stdout: "", stderr: "" });
    assert.deepEqual(sockets(), []);
    await until("it has ended", () => daemons().length === 0);
    assert.deepEqual(command(root, env, "daemon", "stop"), { status: 0, ...none });
    assert.match(command(root, env, "daemon", "start").stderr, /status or stop is needed, but got start/);
  }));

test("none is started unasked, nor beside an index, for a source, for a pipe, or for / or the home folder", () =>
  inRuntime(({ root, env, daemons, folder }) => {
    const asked = { ...env, DOWSE_DAEMON: "1" };
    const status = { tool: "status" };
    const runs = [
      [env, []],
      [{ ...env, DOWSE_DAEMON: "0" }, []],
      ...[["--no-daemon"], ["--index"], ["--no-index"], ["--rev", "HEAD"], ["--root", "/"]].map((
        flags,
      ) => [asked, flags]),
      [{ ...asked, HOME: root, DENO_DIR: process.env.DENO_DIR ?? `${process.env.HOME}/.cache/deno` }, []],
    ];
    for (const [env, flags] of runs) {
      assert.equal(ask(root, [status], flags, { env }).answers[0].index.daemon, undefined);
    }
    run(["mcp"], { cwd: root, env: asked, input: "" });
    assert.equal(run(["rg", "needle"], { cwd: root, env: asked, input: "needle\n" }).status, 0);
    assert.deepEqual([daemons(), fs.existsSync(folder)], [[], false]);
  }));

test("it runs in / and in a session of its own, with none of the client's streams or secrets", () =>
  inRuntime(async ({ root, env, daemons }) => {
    const settings = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraHeader", GIT_CONFIG_VALUE_0: "hush" };
    const held = fs.openSync(path.join(root, "b.txt"), "r");
    const stdio = ["ignore", "pipe", "pipe", held];
    run(["--daemon", "tree"], { cwd: root, env: { ...env, ...settings, GITHUB_TOKEN: "hush" }, stdio });
    fs.closeSync(held);
    await whenReady(root, env);
    const [pid] = daemons();
    const targetOf = (name) => fs.readlinkSync(`/proc/${pid}/${name}`);
    assert.deepEqual(["cwd", "fd/0", "fd/1", "fd/2"].map(targetOf), ["/", "/dev/null", "/dev/null", "/dev/null"]);
    assert.notEqual(targetOf("fd/3"), path.join(root, "b.txt"));
    assert.doesNotMatch(fs.readFileSync(`/proc/${pid}/environ`, "utf8"), /hush/);
    assert.equal(Number(fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[3]), pid);
  }));

test("a program that is started through a link named rg starts a daemon, which serves it under any name", () =>
  inRuntime(async ({ root, env, runtime }) => {
    const link = path.join(runtime, "rg");
    fs.symlinkSync(COMMAND[0], link);
    spawnSync(link, [...COMMAND.slice(1), "--daemon", "rg", "needle", "."], {
      cwd: root,
      env: { ...process.env, ...env },
    });
    await whenReady(root, env);
  }));

test("of many clients that start at once, each is answered, and one daemon stays", () =>
  inRuntime(async ({ root, env, daemons, sockets }) => {
    const args = ["rg", "needle", "."];
    const all = await Promise.all(Array.from({ length: 8 }, () => commandMeanwhile(root, env, "--daemon", ...args)));
    assert.deepEqual(all, Array(8).fill(command(root, {}, ...args)));
    await whenReady(root, env);
    await until("one is left", () => daemons().length === 1 && sockets().length === 1);
    await whenReady(root, env);
  }));

test("what a killed daemon leaves neither misleads nor blocks the next client", () =>
  inDaemon(async ({ root, pid, env, daemons, sockets, ...client }) => {
    process.kill(pid, "SIGKILL");
    await until("it has ended", () => daemons().length === 0);
    // As one that is killed while it starts leaves it.
    fs.writeFileSync(`${sockets()[0]}.${pid}`, "");
    plant(root, { "b.txt": "needle since\n" });
    assert.equal(command(root, env, "daemon", "status").status, 1);
    assert.deepEqual(await client.ask(GREP), plainly(root, GREP));
    assert.notEqual(await client.ready(), pid);
    await assertServed(client, GREP, plainly(root, GREP));
  }));

test("a stopped daemon is given up, and stop removes it", () =>
  inDaemon(async ({ root, pid, env, daemons }) => {
    process.kill(pid, "SIGSTOP");
    assert.deepEqual(plainly(root, GREP, ["--daemon"], env), plainly(root, GREP));
    assert.deepEqual(daemons(), [pid]);
    assert.match(command(root, env, "daemon", "status").stderr, /does not reply/);
    assert.equal(command(root, env, "daemon", "stop").status, 0);
    process.kill(pid, "SIGCONT");
    await until("it has ended", () => daemons().length === 0);
  }));

test("a daemon that works on and on is given up, and holds up no cancel or deadline", () =>
  inDaemon(async ({ root, ...daemon }) => {
    const dawdle = (_, connection) => {
      // A client that was cancelled has gone already.
      if (connection.destroyed) return;
      const heartbeat = setInterval(() => connection.write("\n"), 20);
      connection.on("close", () => clearInterval(heartbeat));
    };
    await withAltered(daemon, dawdle, (env, requests) =>
      withClient(root, { env }, async (client) => {
        const kindsOf = ({ notices }) => notices.map(({ kind }) => kind);
        client.send({ ...GREP, id: 1 });
        await until("it is asked", () => requests.length > 0);
        client.send({ cancel: 1 });
        assert.deepEqual(kindsOf(await client.next()), ["cancelled"]);
        assert.deepEqual(kindsOf(await client.ask({ ...GREP, timeout_ms: 50 })), ["timed_out"]);
        assert.deepEqual(await client.ask(GREP), plainly(root, GREP));
      }));
  }));

test("a reply that is cut short, or of another build, is not used", () =>
  inDaemon(async ({ root, ...daemon }) => {
    const expected = command(root, {}, "rg", "needle", ".");
    const forgeries = [
      (reply) => JSON.stringify({ ...reply, items: [] }).slice(0, -1),
      (reply) => JSON.stringify({ ...reply, items: [], build: { id: "another", madeMs: 2 ** 50 } }),
      () => "null",
    ];
    for (const forge of forgeries) {
      await withAltered(daemon, (reply, connection) => connection.end(forge(reply)), async (env, requests) => {
        assert.deepEqual(await commandMeanwhile(root, env, "--daemon", "rg", "needle", "."), expected);
        assert.ok(requests.length > 0);
      });
      for (const pid of daemon.daemons()) if (pid !== daemon.pid) process.kill(pid, "SIGKILL");
    }
  }));

test("an answer with one path that the client's own walk could not meet is dropped whole", () =>
  inDaemon(async ({ root, ...daemon }) => {
    plant(root, { "src/out": { link: "../../outside" } });
    const [src, outside] = [`${root}/src/`, `${path.dirname(root)}/outside/`];
    const files = (folder, name, shown, more) => ({ kind: "files", folder, names: [name], shown, ...more });
    const omitted = (real, path, entry) => ({ kind: "omitted", real, path, entry, why: { cause: "hidden" } });
    const unsound = [
      files(outside, "o.txt", "src/"),
      files(`${root}/`, "a.ts", ""),
      files(`${src}../../outside/`, "o.txt", "src/../../outside/"),
      files(src, "../../outside/o.txt", "src/"),
      files(src, "..", "src/"),
      files(`${src}out/`, "o.txt", "src/out/"),
      files(src, "c.ts", "src/deep/"),
      files(src, "c.ts", "src/other.ts", { isWholePath: true }),
      files(src, "c.ts", "src/c.ts", { isWholePath: true, named: true }),
      files(src, 7, "src/"),
      omitted(`${outside}o.txt`, "src/o.txt", "o.txt"),
      omitted(`${src}deep/`, "src/deep/", "..\0d"),
      { kind: "folder", path: "../outside/" },
      { kind: "skipped", path: "a.ts", cause: "any" },
      { kind: "searched", path: "src/c.ts", reached: 1, count: 1, hits: [] },
      { kind: "tally", passed: "many" },
      null,
    ];
    const request = { ...GREP, path: "src" };
    const expected = plainly(root, request);
    let added = [];
    const send = (reply, connection) =>
      connection.end(JSON.stringify({ ...reply, items: reply.items && [...reply.items, ...added] }));
    await withAltered(daemon, send, (env) =>
      withClient(root, { env }, async (client) => {
        await assertServed(client, request, expected);
        const before = await client.answered();
        for (const item of unsound) {
          added = [item];
          assert.deepEqual(await client.ask(request), expected, JSON.stringify(item));
          assert.equal(await client.answered(), before, JSON.stringify(item));
        }
      }));
  }));

test("the daemon bears bad and huge input, and declines a client that sees another folder or is of another build", () =>
  inDaemon(async ({ root, pid, ...daemon }) => {
    const pass = (reply, connection) => connection.end(JSON.stringify(reply));
    const good = await withAltered(daemon, pass, async (env, requests) => {
      await commandMeanwhile(root, env, "--daemon", "rg", "needle", ".");
      return JSON.parse(requests[0]);
    });
    const [socket] = daemon.sockets();
    const itemsFor = async (request) => JSON.parse(await talkTo(socket, `${JSON.stringify(request)}\n`)).items;
    const { question, view } = good;
    const withWalk = (more) => ({ ...good, question: { ...question, walk: { ...question.walk, ...more } } });
    const withStart = (more) => withWalk({ starts: [{ ...question.walk.starts[0], ...more }] });
    const declined = [
      null,
      {},
      { ...good, build: "another" },
      ...[{ inode: view.inode + 1 }, { device: view.device + 1 }].map((more) => ({
        ...good,
        view: { ...view, ...more },
      })),
      { ...good, root: `${path.dirname(root)}/` },
      { ...good, root: `${root}/src/`, view: { ...view, inode: fs.statSync(`${root}/src`).ino } },
      { ...good, variables: { HOME: "\0" } },
      { ...good, question: { ...question, criteria: { query: [1] } } },
      withStart({ rulesFrom: "/elsewhere/" }),
      withStart({ real: `${root}/../outside/` }),
      withWalk({ follows: {} }),
      withWalk({ filters: { include: 5 } }),
    ];
    for (const request of declined) assert.equal(await itemsFor(request), undefined, JSON.stringify(request));
    for (const data of ["\n", "{\n", `${"[".repeat(500_000)}\n`, Uint8Array.of(0xff, 0, 10), "x".repeat(20 << 20)]) {
      assert.doesNotMatch(await talkTo(socket, data), /items/);
    }
    const idle = Array.from({ length: 20 }, () => net.connect(socket).on("error", () => {}));
    assert.doesNotMatch(JSON.stringify(await itemsFor(good)), /needle/);
    for (const connection of idle) connection.destroy();
    assert.equal(await daemon.ready(), pid);
    await assertServed(daemon, GREP, plainly(root, GREP));
  }));

/** A copy of the program, which is another build, and a file of it. */
function copyOfProgram(folder) {
  if (COMMAND.length === 1) {
    fs.copyFileSync(COMMAND[0], `${folder}/dowse`);
    return { program: [`${folder}/dowse`], file: `${folder}/dowse` };
  }
  const cli = path.basename(COMMAND.at(-1));
  fs.cpSync(moduleUrl("src"), `${folder}/src`, { recursive: true });
  fs.copyFileSync(COMMAND.at(-1), `${folder}/${cli}`);
  for (const name of ["package.json", "deno.json", "deno.lock"]) fs.copyFileSync(PROJECT + name, `${folder}/${name}`);
  fs.symlinkSync(`${PROJECT}node_modules`, `${folder}/node_modules`);
  return { program: COMMAND.with(-1, `${folder}/${cli}`), file: `${folder}/src/util/version${path.extname(cli)}` };
}

test("a newer build takes the place of an older one's daemon, and so does a program that has been replaced", () =>
  inDaemon(async ({ root, pid, env, daemons, runtime, ...older }) => {
    const { program, file } = copyOfProgram(runtime);
    const newer = (...args) =>
      spawnSync(program[0], [...program.slice(1), ...args], { cwd: root, env: { ...process.env, ...env } });
    const replace = async (old) => {
      assert.equal(newer("--daemon", "tree").status, 0);
      await until("the new one is ready", () => newer("daemon", "status").status === 0);
      await until("the old one has ended", () => daemons().length === 1 && daemons()[0] !== old);
      return daemons()[0];
    };
    const second = await replace(pid);
    assert.deepEqual(await older.ask(GREP), plainly(root, GREP));
    assert.equal((await older.index()).state, "off");
    assert.match(command(root, env, "daemon", "status").stderr, new RegExp(`process ${second} .* another build`));
    fs.utimesSync(file, 1000, 1000);
    await replace(second);
    assert.equal(command(root, env, "daemon", "stop").status, 0);
    await until("stop has ended another build's", () => daemons().length === 0);
  }));

test("each client gets the ignore rules of its own environment", () =>
  inDaemon(async ({ root, env, ...first }) => {
    const above = path.dirname(root);
    plant(above, { "xdg/git/ignore": "a.ts\n", "excludes": "c.ts\n", "config": `[core]\nexcludesFile=~/excludes\n` });
    const DENO_DIR = process.env.DENO_DIR ?? `${process.env.HOME}/.cache/deno`;
    const environments = [
      { XDG_CONFIG_HOME: `${above}/xdg` },
      { HOME: above, GIT_CONFIG_GLOBAL: `${above}/config`, DENO_DIR },
      { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: `${above}/excludes` },
    ];
    const usual = plainly(root, GREP);
    for (const own of environments) {
      const expected = plainly(root, GREP, [], own);
      assert.notDeepEqual(expected, usual);
      await withClient(root, { env: { ...env, ...own } }, (client) => assertServed(client, GREP, expected));
      await assertServed(first, GREP, usual);
    }
  }));

test("a client below the root uses that daemon, keeps its own hide rules, and learns nothing of the rest", () =>
  inDaemon(async ({ root, pid, env, daemons }) => {
    const src = `${root}/src`;
    plant(src, { ".dowse.json": JSON.stringify({ hide: [{ path: "c.ts" }] }) });
    await withClient(src, { env }, async (client) => {
      for (const request of [GREP, { ...GREP, pattern: "needle-token" }, { ...GREP, pattern: "needleOne" }]) {
        const expected = plainly(src, request);
        assert.doesNotMatch(JSON.stringify(expected.matches), /token|a\.ts/);
        await assertServed(client, request, expected);
      }
      assert.equal((await client.ask({ ...GREP, path: ".." })).error.code, "EOUTSIDE");
      const { files, bytes, daemon } = await client.index();
      assert.deepEqual([files, bytes, daemon.pid], [0, 0, pid]);
    });
    assert.deepEqual(daemons(), [pid]);
    assert.equal(command(src, env, "daemon", "status").stdout, "ready\n");
    assert.equal(command(src, env, "daemon", "stop").status, 0);
    await until("it has ended", () => daemons().length === 0);
  }));

test("a client in a folder that the index leaves out gets a daemon of its own", () =>
  inDaemon(async ({ root, pid, env, daemons }) => {
    const build = `${root}/build`;
    assert.equal(command(build, env, "daemon", "status").status, 1);
    await withClient(build, { env }, async (client) => {
      assert.notEqual(await client.ready(), pid);
      await assertServed(client, GREP, plainly(build, GREP));
    });
    command(build, env, "daemon", "stop");
    await until("only the first is left", () => daemons().join() === String(pid));
  }));

test("--freshness stat holds for the daemon that it starts", () =>
  inDaemon(async ({ root, ...client }) => {
    assert.equal((await client.index()).freshness, "stat");
    plant(root, { "b.txt": "needle since\n" });
    await assertServed(client, GREP, plainly(root, GREP));
  }, { flags: ["--freshness", "stat"] }));

test("it ends once its root is gone", () =>
  inDaemon(async ({ root, daemons, sockets }) => {
    fs.rmSync(root, { recursive: true });
    await until("it has ended", () => daemons().length === 0);
    assert.deepEqual(sockets(), []);
  }));

test("it ends once it has been idle for long enough", () =>
  inRuntime(({ root, env, sockets }) =>
    withEnv(env, async () => {
      await serveDaemon(setUp({ root, threads: 1 }), 200);
      assert.deepEqual(sockets(), []);
    })
  ));

test("client and daemon refuse a folder that is a link, is open to others or is another user's", async () => {
  const make = (folder) => fs.mkdirSync(folder, { mode: 0o700 });
  const faults = {
    "is a link": (folder) => (make(`${folder}x`), fs.symlinkSync(`${folder}x`, folder)),
    "is open to others": (folder) => (make(folder), fs.chmodSync(folder, 0o750)),
    ...IS_ROOT && { "is another user's": (folder) => (make(folder), fs.chownSync(folder, NOBODY, NOBODY)) },
  };
  for (const [fault, prepare] of Object.entries(faults)) {
    await inRuntime(({ root, env, folder, daemons, sockets }) => {
      prepare(folder);
      assert.deepEqual(plainly(root, GREP, ["--daemon"], env), plainly(root, GREP));
      const { status, stderr } = command(root, env, "daemon", "status");
      assert.deepEqual([status, stderr.endsWith(`${folder}, ${fault}\n`)], [1, true]);
      assert.ok(command(root, env, "--as-daemon").stdout.includes(fault));
      assert.deepEqual([daemons(), sockets()], [[], []]);
    });
  }
});

test("a runtime folder that is too long for a socket, or that others can write, gives way to TMPDIR", async () => {
  for (const [name, mode] of [["x".repeat(100), 0o700], ["open", 0o777]]) {
    await inRuntime(async ({ root, runtime, sockets }) => {
      const env = { XDG_RUNTIME_DIR: path.join(runtime, name), TMPDIR: runtime };
      fs.mkdirSync(env.XDG_RUNTIME_DIR);
      fs.chmodSync(env.XDG_RUNTIME_DIR, mode);
      command(root, env, "--daemon", "tree");
      await whenReady(root, env);
      assert.deepEqual([sockets().length, fs.readdirSync(env.XDG_RUNTIME_DIR)], [1, []]);
    });
  }
});

test("a TMPDIR that others can write is refused", () =>
  inRuntime(({ root, runtime }) => {
    fs.chmodSync(runtime, 0o777);
    const { stderr } = command(root, { XDG_RUNTIME_DIR: "", TMPDIR: runtime }, "daemon", "status");
    assert.match(stderr, /no other user can rename/);
  }));

test("a TMPDIR that is too long for a socket gives way to /tmp", () =>
  inRuntime(async ({ root, runtime }) => {
    const env = { XDG_RUNTIME_DIR: "", TMPDIR: path.join(runtime, "x".repeat(100)) };
    fs.mkdirSync(env.TMPDIR);
    try {
      command(root, env, "--daemon", "tree");
      await whenReady(root, env);
      assert.equal(fs.statSync(`/tmp/dowse-${process.getuid()}`).mode & 0o777, 0o700);
    } finally {
      command(root, env, "daemon", "stop");
    }
    await until("the daemon has ended", () => daemonsOf(env.TMPDIR).length === 0);
  }));

test(
  "another user cannot reach the daemon",
  needs("root"),
  () =>
    inDaemon(async ({ root, pid, env, runtime, folder, sockets, ready }) => {
      fs.chmodSync(runtime, 0o1777);
      const asNobody = (...args) =>
        spawnSync("setpriv", [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups", ...args], {
          cwd: root,
          env: { ...process.env, ...env, HOME: runtime, DENO_DIR: `${runtime}/deno` },
          encoding: "utf8",
        });
      assert.equal(asNobody("test", "-d", folder).status, 0);
      assert.equal(asNobody("test", "-e", sockets()[0]).status, 1);
      const { program } = copyOfProgram(runtime);
      assert.match(asNobody(...program, "daemon", "status").stderr, /there is none/);
      fs.symlinkSync(folder, path.join(runtime, `dowse-${NOBODY}`));
      assert.match(asNobody(...program, "daemon", "stop").stderr, /is a link/);
      assert.equal(await ready(), pid);
    }),
);

test("a client with fewer rights than the daemon is not served", needs("root"), () =>
  inDaemon(({ root, env }) => {
    fs.chmodSync(`${root}/src/deep`, 0);
    const listed = (flags) => ask(root, [{ tool: "glob", pattern: "*.txt" }], flags, { env, unprivileged: true });
    const [answer] = listed(["--daemon"]).answers;
    assert.deepEqual(answer, listed([]).answers[0]);
    assert.match(answer.text, /permission denied/);
  }));
