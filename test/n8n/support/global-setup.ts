import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../../scripts/find-redis.ts";
import { installN8n, installNode } from "./install.ts";

/** All that would make n8n call out. */
const OFFLINE = {
  N8N_DISABLED_MODULES: "mcp-registry,instance-ai,agents,workflow-builder,otel,quick-connect",
  ...Object.fromEntries(
    [
      "DIAGNOSTICS_ENABLED",
      "VERSION_NOTIFICATIONS_ENABLED",
      "VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED",
      "TEMPLATES_ENABLED",
      "DYNAMIC_BANNERS_ENABLED",
      "PERSONALIZATION_ENABLED",
      "HIRING_BANNER_ENABLED",
      "LICENSE_AUTO_RENEW_ENABLED",
      "LICENSE_DETACH_FLOATING_ON_SHUTDOWN",
      "AI_GATEWAY_ENABLED",
      "VERIFIED_PACKAGES_ENABLED",
      "UNVERIFIED_PACKAGES_ENABLED",
      "MCP_COMMUNITY_NODE_DISCOVERY_ENABLED",
    ].map((name) => [`N8N_${name}`, "false"]),
  ),
};

/** Makes the owner's account. Gives its session cookie, and a key for the public API. */
async function signUp(url) {
  const call = async (path, cookie = "", body) => {
    const response = await fetch(`${url}/rest/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", cookie },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`n8n refused ${path}: ${await response.text()}`);
    return { data: (await response.json()).data, cookie: response.headers.get("set-cookie")?.split(";")[0] };
  };
  const owner = { email: "owner@example.com", firstName: "Test", lastName: "Owner", password: `A1${randomUUID()}` };
  const { cookie } = await call("owner/setup", "", owner);
  const scopes = (await call("api-keys/scopes", cookie)).data;
  const { rawApiKey } = (await call("api-keys", cookie, { label: "tests", expiresAt: null, scopes })).data;
  return { cookie, apiKey: rawApiKey };
}

/** One real n8n on loopback, with an empty database and the packed node. */
export default async function setup({ provide }) {
  const { bin, PATH } = installN8n();
  const folder = mkdtempSync(join(tmpdir(), "draftgate-test-n8n-"));
  installNode(folder);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...OFFLINE,
    PATH,
    HOME: folder,
    N8N_USER_FOLDER: folder,
    N8N_LISTEN_ADDRESS: "127.0.0.1",
    N8N_HOST: "127.0.0.1",
    N8N_PORT: port,
    N8N_RUNNERS_BROKER_PORT: await freePort(),
    N8N_SECURE_COOKIE: "false",
  };
  const child = spawn("node", [bin, "start"], { env, cwd: folder });
  const exited = once(child, "exit");
  let log = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      log += chunk;
    });
  const stop = async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    for (const end = Date.now() + 600_000; !log.includes("Editor is now accessible"); await sleep(250))
      if (child.exitCode !== null || Date.now() > end) throw new Error(`n8n did not start:\n${log}`);
    provide("n8n", { url, ...(await signUp(url)) });
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
