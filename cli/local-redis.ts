import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { InputError } from "../shared/domain/input-error.ts";

export interface LocalRedis {
  /** A socket's path, or a URL. */
  address: string;
  stop(): Promise<void>;
}

export const INSTALL_HINT = "Install Redis (apt install redis-server, or brew install redis), or set REDIS_URL.";

/** Starts redis-server from PATH on loopback, and waits until it has loaded its data. */
export async function spawnRedis(
  settings: string[],
  env: NodeJS.ProcessEnv = process.env,
): Promise<LocalRedis["stop"]> {
  // Detached, so that Ctrl-C reaches the workers first and they can end their jobs.
  const server = spawn(
    "redis-server",
    ["--bind", "127.0.0.1", "--save", "", "--maxmemory-policy", "noeviction", ...settings],
    { env, detached: true, stdio: ["ignore", "pipe", "pipe"] },
  );
  await new Promise<void>((resolve, reject) => {
    let log = "";
    const read = (chunk: Buffer): void => {
      log = (log + chunk).slice(-2000);
      if (/ready to accept connections/i.test(log)) resolve();
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("error", () =>
      reject(
        new InputError("invalid_config", `REDIS_URL is not set, and redis-server is not on PATH. ${INSTALL_HINT}`),
      ),
    );
    server.on("close", () =>
      reject(new InputError("invalid_config", `redis-server did not start: ${log.trim().split("\n").at(-1)}`)),
    );
  });
  process.once("exit", () => server.kill());
  return async () => {
    if (server.exitCode === null && server.kill()) await once(server, "exit");
  };
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A Redis that only this user can reach, with its data in the folder. If one already serves the folder, that one is used. */
export async function startLocalRedis(folder: string): Promise<LocalRedis> {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    throw new InputError(
      "invalid_config",
      `Cannot make the folder ${folder}. Set DRAFTGATE_DATA to one that can be written.`,
    );
  }
  const note = join(folder, "socket-path");
  const earlier = existsSync(note) ? readFileSync(note, "utf8") : undefined;
  if (earlier && (await isListening(earlier))) return { address: earlier, stop: async () => {} };
  // The socket is not in the data folder, since a socket's path may have only about a hundred characters.
  const address = join(mkdtempSync(join(tmpdir(), "draftgate-")), "redis.sock");
  const stop = await spawnRedis([
    "--port",
    "0",
    "--unixsocket",
    address,
    "--dir",
    folder,
    "--appendonly",
    "yes",
    "--appendfsync",
    "always",
  ]);
  writeFileSync(note, address);
  return {
    address,
    async stop() {
      await stop();
      for (const path of [note, dirname(address)]) rmSync(path, { recursive: true, force: true });
    },
  };
}
