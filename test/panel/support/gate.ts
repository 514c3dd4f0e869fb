import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import { fleetEnv, folderWith, runCommand, runRoles } from "../../support/fleet.ts";
import { signedIn } from "../../support/review.ts";
import { serve } from "../../support/servers.ts";

export const QUESTION = "What time does the shop open on Saturday?";
export const GOOD = "The shop opens at 10 am on Saturdays.";
export const BLAME = "It is your own fault that you did not check.";
export const RUDE = `${GOOD} ${BLAME}`;

const KNOWLEDGE = {
  "knowledge/hours.md": `# Opening hours\n\n${GOOD} It is closed on Sundays.`,
  "knowledge/returns.md": "# Returns\n\nItems can be returned within 14 days of delivery.",
  "knowledge/vozvrat.md": "# Возврат\n\nТовар можно вернуть в течение 14 дней после доставки.",
};

/**
 * A real fleet with a panel key, behind a proxy. A test sets `gate.meddle` to hold a call back or to answer it itself.
 * When that function gives true, the call is not passed on.
 */
export async function startGate(profile = {}) {
  const [key, strongKey] = [randomBytes(16).toString("hex"), randomBytes(16).toString("hex")];
  const policy = {
    context: { knowledge_base: "knowledge" },
    profiles: { agents: profile },
    api_keys: [{ env: "PANEL_KEY", profiles: ["agents"], panel: true }],
  };
  const env = fleetEnv({
    DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(policy), ...KNOWLEDGE }),
    PANEL_KEY: key,
    DRAFTGATE_API_KEYS: strongKey,
  });
  const fleet = await runRoles(env);
  const reviewer = await signedIn(fleet);
  const front = await serve(async (call, response) => {
    if (call.method !== "OPTIONS" && (await gate.meddle?.(call, response))) return;
    const { host: _host, connection: _connection, "content-length": _length, ...headers } = call.headers;
    const answer = await fleet
      .call(call.url, { method: call.method, headers, body: call.text || undefined })
      .catch(() => undefined);
    if (!answer) return response.destroy();
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(answer.raw);
  });
  const bodiesOf = (path) =>
    front.requests
      .filter(({ method, url }) => method === "POST" && url.split("?")[0].endsWith(path))
      .map(({ text }) => JSON.parse(text));

  const gate = {
    url: front.url,
    key,
    strongKey,
    fleet,
    meddle: undefined,
    checks: () => bodiesOf("/checks"),
    previews: () => bodiesOf("/previews"),
    reports: () => bodiesOf("/feedback"),
    openItems: async () => (await reviewer.list()).items,
    /** A reviewer acts on the one open item. */
    async review(action) {
      await expect.poll(gate.openItems).toHaveLength(1);
      const { status, raw } = await reviewer.act((await gate.openItems())[0].id, action);
      expect(status, raw).toBe(200);
    },
    /** Each check's decision and final text, as `draftgate export` gives them. */
    async log() {
      const { stdout } = await runCommand(["export"], { env });
      const rows = stdout.split("\n").filter(Boolean);
      return rows.map((row) => JSON.parse(row)).map(({ decision, final_text }) => [decision, final_text]);
    },
    goDown() {
      gate.meddle = (_call, response) => Boolean(response.destroy());
    },
    /** Holds back calls to a path until the function that it gives is called. */
    holdBack(path) {
      let release = (_value) => {};
      const released = new Promise((resolve) => {
        release = resolve;
      });
      gate.meddle = (call) => call.url.includes(path) && released;
      return () => release(false);
    },
  };
  return gate;
}

/** Answers as the gateway would, with a status of the test's choice. */
export const answerWith = (response, status, body, headers = {}) =>
  Boolean(
    response
      .writeHead(status, {
        "content-type": "application/json",
        "access-control-allow-origin": "*",
        "access-control-expose-headers": "retry-after",
        ...headers,
      })
      .end(JSON.stringify(body)),
  );

/** What an agent sees of the panel, and does with it. */
export const handsOn = (panel) => ({
  panel,
  says: (text) => expect.poll(() => panel.getByRole("status").innerText()).toContain(text),
  press: (name) => panel.getByRole("button", { name }).first().click(),
});

/** With PICTURES=1, the tests write the manual's pictures. */
export const picture = (page, name, options) =>
  process.env.PICTURES && page.screenshot({ path: join("docs/images", `panel-${name}.png`), ...options });
