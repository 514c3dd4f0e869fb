import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, runCommand } from "../support/fleet.ts";
import { startChatwoot, startZendesk } from "../support/helpdesks.ts";
import { serve } from "../support/servers.ts";

const importing = (kind, { url, env }, out) =>
  runCommand(["import", kind, "--url", url, "--out", out, ...(kind === "chatwoot" ? ["--account", "3"] : [])], { env });

const casesIn = (out) =>
  readFileSync(join(out, "cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test.each([
  ["zendesk", startZendesk, 6, ["en-us-1-hours-when-we-open.md", "en-us-3-for-agents.md", "macros.json"]],
  ["chatwoot", startChatwoot, 10, ["help-1-hours.md", "macros.json"]],
])(
  "%s is read page by page, within its rate limit, into cases that its own articles bear out",
  async (kind, start, count, files) => {
    const limited = [];
    const helpdesk = await start((path, response) => {
      if (!/comments|messages/.test(path) || limited.push(Date.now()) > 1) return false;
      return response.writeHead(429, { "retry-after": "1" }).end();
    });
    const out = folderWith();
    const { status, stdout, stderr } = await importing(kind, helpdesk, out);
    expect([status, stderr]).toEqual([0, expect.stringContaining("answered 429. Waiting 1 s.")]);
    expect(limited[1] - limited[0]).toBeGreaterThanOrEqual(990);
    expect(helpdesk.requests.filter(({ method, url }) => method !== "GET" && url !== "/oauth/tokens")).toEqual([]);
    expect(stdout + stderr + readFileSync(join(out, "progress.json"))).not.toContain(
      Object.values(helpdesk.env).at(-1),
    );
    expect(readdirSync(join(out, "knowledge"))).toEqual(files);
    expect(casesIn(out)[0]).toMatchObject({
      ticket_id: "1",
      author: "Emma",
      tags: ["hours"],
      history: [{ role: "note", text: "A regular" }],
    });

    const DRAFTGATE_CONFIG = folderWith({
      "policy.yaml": JSON.stringify({ context: { knowledge_base: join(out, "knowledge") } }),
    });
    const { lines } = await runCommand(["check", join(out, "cases.jsonl"), "--json"], { env: { DRAFTGATE_CONFIG } });
    expect(lines.map(({ decision }) => decision)).toEqual(Array(count).fill("send"));
    if (kind === "zendesk") expect(readFileSync(join(out, "knowledge", files[1]), "utf8")).toContain("internal: true");
  },
);

test("an import that stops, even in the middle of a line, goes on with no ticket lost, repeated or fetched again", async () => {
  let isBroken = true;
  const zendesk = await startZendesk(
    (path, response) => isBroken && path.includes("/tickets/6/") && response.writeHead(403).end(),
  );
  const out = folderWith();
  expect(await importing("zendesk", zendesk, out)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("answered 403"),
  });
  appendFileSync(join(out, "cases.jsonl"), '{"case_id":"6","tick');
  isBroken = false;
  zendesk.requests.length = 0;
  expect((await importing("zendesk", zendesk, out)).stderr).toContain("Going on from 5 replies");
  expect(casesIn(out).map(({ case_id }) => case_id)).toEqual([..."123456"]);
  expect(zendesk.requests.filter(({ url }) => /tickets\/[1-5]\/|help_center/.test(url))).toEqual([]);
});

test("wrong credentials, a redirect, a page that is no API and a folder in use each say what to do", async () => {
  const elsewhere = await serve((_, response) => response.end());
  const [zendesk, moved, page] = await Promise.all([
    startZendesk(),
    startChatwoot((_, response) => response.writeHead(302, { location: elsewhere.url }).end()),
    startChatwoot((_, response) => response.end("<html>Sign in</html>")),
  ]);
  const runs = await Promise.all([
    importing("zendesk", { ...zendesk, env: {} }, folderWith()),
    importing("zendesk", { ...zendesk, env: { ...zendesk.env, ZENDESK_CLIENT_SECRET: "wrong" } }, folderWith()),
    importing("chatwoot", moved, folderWith()),
    importing("chatwoot", page, folderWith()),
    importing("zendesk", zendesk, folderWith({ "cases.jsonl": "mine" })),
  ]);
  expect(runs).toMatchObject(
    [
      /Set ZENDESK_CLIENT_ID/,
      /no token \(401\)/,
      /answered 302/,
      /not as the helpdesk's docs/,
      /holds other files/,
    ].map((said) => ({
      status: 2,
      stderr: expect.stringMatching(said),
    })),
  );
  expect(elsewhere.requests).toEqual([]);
});
