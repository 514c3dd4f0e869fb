import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort } from "../../scripts/find-redis.ts";

const DEBIAN = "/usr/lib/postgresql";
const folders = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []).reverse(),
  ...process.env.PATH.split(delimiter),
];
const bin = folders.find((folder) => ["initdb", "postgres"].every((name) => existsSync(join(folder, name))));
const hasDocker = spawnSync("docker", ["info"], { stdio: "ignore", timeout: 10_000 }).status === 0;

/** Without one, the tests run on the embedded engine alone. */
export const hasPostgres = !process.env.NO_POSTGRES && (hasDocker || bin !== undefined);

export async function query(url, text, values) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

async function untilReady(url) {
  for (let tries = 0; !(await query(url, "select 1").catch(() => false)); tries++) {
    if (tries > 600) throw new Error("PostgreSQL did not start.");
    await sleep(100);
  }
}

async function inDocker(port) {
  const { GenericContainer } = await import("testcontainers");
  const container = await new GenericContainer("postgres:17-alpine")
    .withEnvironment({ POSTGRES_HOST_AUTH_METHOD: "trust" })
    .withExposedPorts({ container: 5432, host: port })
    .start();
  const docker = (command) => () => execFileSync("docker", [command, container.getId()]);
  return { host: container.getHost(), kill: docker("kill"), start: docker("start"), stop: () => container.stop() };
}

function fromSystem(port) {
  const folder = mkdtempSync(join(tmpdir(), "draftgate-postgres-"));
  // PostgreSQL refuses to run as root. The C locale knows no letter case outside ASCII, which is the hardest case.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, stdio: "ignore" };
  execFileSync(
    join(bin, "initdb"),
    ["-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"],
    options,
  );
  let server = null;
  const start = () => {
    server = spawn(join(bin, "postgres"), ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", folder], options);
  };
  // This signal ends every process of the server with no checkpoint, as a crash does.
  const kill = async () => server.exitCode === null && server.kill("SIGQUIT") && once(server, "exit");
  start();
  return {
    host: "127.0.0.1",
    start,
    kill,
    stop: () => kill().then(() => rmSync(folder, { recursive: true, force: true })),
    /** On Linux, of the server and of all its processes, ended ones too. */
    cpuSeconds() {
      const children = readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, "utf8").trim().split(" ");
      const ticks = [server.pid, ...children].flatMap((pid) =>
        readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15),
      );
      return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
    },
  };
}

/** A real server: a container where there is Docker, and the system's own otherwise. */
export async function startPostgres() {
  const port = await freePort();
  const server = await (hasDocker ? inDocker(port) : fromSystem(port));
  const urlOf = (name) => `postgres://postgres@${server.host}:${port}/${name}`;
  await untilReady(urlOf("postgres"));
  return {
    ...server,
    async start() {
      server.start();
      await untilReady(urlOf("postgres"));
    },
    /** Gives the URL of a new database, which is empty or a copy of another. */
    async newDatabase(copied = urlOf("template1")) {
      const name = `test_${randomBytes(6).toString("hex")}`;
      await query(urlOf("postgres"), `create database ${name} template ${new URL(copied).pathname.slice(1)}`);
      return urlOf(name);
    },
  };
}
