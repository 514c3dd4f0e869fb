import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { type LocalRedis, spawnRedis } from "../cli/local-redis.ts";

/** The environment in which `redis-server` can be run. */
type RedisProgram = { how: string; env: NodeJS.ProcessEnv };
type FoundRedis = RedisProgram | (LocalRedis & { how: string });

const runs = (command: string, argument: string, env = process.env): boolean =>
  spawnSync(command, [argument], { env, stdio: "ignore", timeout: 10_000 }).status === 0;

async function inDocker(): Promise<FoundRedis | undefined> {
  if (!runs("docker", "info")) return undefined;
  try {
    const { GenericContainer } = await import("testcontainers");
    const container = await new GenericContainer("redis:7-alpine").withExposedPorts(6379).start();
    return {
      how: "a container, whose data ends with it",
      address: `redis://${container.getHost()}:${container.getMappedPort(6379)}`,
      stop: async () => void (await container.stop()),
    };
  } catch {
    return undefined;
  }
}

const PACKAGES = ["redis-server", "redis-tools", "libjemalloc2", "liblzf1", "libatomic1"];

/** Unpacks Debian's or Ubuntu's Redis under node_modules, which needs no root. */
function fromSystemPackages(): RedisProgram | undefined {
  const folder = resolve("node_modules/.cache/redis");
  const root = join(folder, "root");
  try {
    if (!existsSync(join(root, "usr/bin/redis-server"))) {
      for (const part of ["lists/partial", "cache/archives/partial"])
        mkdirSync(join(folder, part), { recursive: true });
      const own = [`Dir::State::Lists=${folder}/lists`, `Dir::Cache=${folder}/cache`, "Debug::NoLocking=1"].flatMap(
        (setting) => ["-o", setting],
      );
      const run = (command: string, ...rest: string[]): unknown =>
        execFileSync(command, rest, { cwd: folder, stdio: "ignore", timeout: 180_000 });
      run("apt-get", ...own, "update");
      run("apt-get", ...own, "download", ...PACKAGES);
      for (const file of readdirSync(folder)
        .filter((name) => name.endsWith(".deb"))
        .sort())
        run("dpkg", "-x", file, root);
    }
    const libraries = readdirSync(join(root, "usr/lib")).map((name) => join(root, "usr/lib", name));
    const env = {
      ...process.env,
      PATH: `${join(root, "usr/bin")}${delimiter}${process.env.PATH}`,
      LD_LIBRARY_PATH: libraries.join(delimiter),
    };
    return runs("redis-server", "--version", env)
      ? { how: "a private copy from the system's packages", env }
      : undefined;
  } catch {
    return undefined;
  }
}

const onPath = (): RedisProgram | undefined =>
  runs("redis-server", "--version") ? { how: "redis-server on PATH", env: process.env } : undefined;

export const findRedisServer = (): RedisProgram | undefined => onPath() ?? fromSystemPackages();

/** Looks in this order: REDIS_URL, PATH, Docker, the system's packages. */
export async function findRedis(): Promise<FoundRedis | undefined> {
  if (process.env.REDIS_URL) return { how: "REDIS_URL", address: process.env.REDIS_URL, stop: async () => {} };
  return onPath() ?? (await inDocker()) ?? fromSystemPackages();
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A running Redis for the demo or the tests. One that is started here keeps nothing on disk. */
export async function scratchRedis(): Promise<(LocalRedis & { how: string }) | undefined> {
  const found = await findRedis();
  if (!found || "address" in found) return found;
  const port = await freePort();
  return {
    how: found.how,
    address: `redis://127.0.0.1:${port}`,
    stop: await spawnRedis(
      ["--port", String(port), "--dir", tmpdir(), "--dbfilename", `draftgate-${port}.rdb`],
      found.env,
    ),
  };
}
