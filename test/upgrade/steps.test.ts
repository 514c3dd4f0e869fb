// The manual's steps for an upgrade from the first release, on a config folder that its `init` wrote.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { folderWith } from "../support/fleet.ts";
import { withDatabases } from "../support/history.ts";
import { PASSWORD, RUDE } from "../support/review.ts";
import { commandOf, OLD_ROLES, workerOf } from "./releases.ts";

const { envFor } = withDatabases();

const SAMPLE = Array.from({ length: 12 }, (_, i) =>
  JSON.stringify({ ...GOOD, customer_message: `${GOOD.customer_message} Shopper ${i}.`, expected_decision: "send" }),
).join("\n");

function configOfFirstRelease() {
  const folder = join(folderWith(), "config");
  expect(commandOf("old", {}, ["init", folder]).status).toBe(0);
  const edit = (name, change) => writeFileSync(join(folder, name), change(readFileSync(join(folder, name), "utf8")));
  edit("policy.yaml", (text) => text.replace(/scored_by: \[primary\]/, "scored_by: [builtin]"));
  edit("prompts/scorer.yaml", (text) => text.replace(/^system: .*\n/m, "$&  Our shop sells tents.\n"));
  return folder;
}

test("a certified fleet is replaced under traffic, certified again, and carried over to PostgreSQL", async () => {
  const env = await envFor("postgres", { DRAFTGATE_CONFIG: configOfFirstRelease() });
  const certify = (release) => commandOf(release, env, ["certify", "-", "--max-false-allow", "0.25"], SAMPLE);
  expect(certify("old")).toMatchObject({ status: 0 });
  expect(commandOf("old", env, ["user", "add", "anna", "--password-stdin"], PASSWORD).status).toBe(0);
  const old = await workerOf("old", env, OLD_ROLES);
  let tickets = 0;
  const next = (draft = GOOD) => ({ ...draft, ticket_id: `t${tickets++}` });
  const [sent, open] = [await old.check(next()), await old.check(next(RUDE))];
  expect([sent.safe_to_send, open.decision]).toEqual([true, "edit"]);

  const fresh = await workerOf("new", env, ROLES);
  const burst = (gateway) =>
    Promise.all(
      Array.from({ length: 50 }, async () => (await gateway.post("/v1/checks?wait=0", next())).body.check_id),
    );
  const ids = (await Promise.all([burst(old), burst(fresh)])).flat();
  const archived = async () =>
    (await fresh.get("/v1/checks?limit=200")).body.items.map(({ ticket_id }) => ticket_id).sort();
  expect(await archived()).toEqual([]);
  ids.push(...(await burst(old)));
  await old.kill("SIGTERM");
  for (const id of ids) expect((await fresh.get(`/v1/checks/${id}?wait=120`)).body.status).toBe("done");

  const { stdout, status } = commandOf("new", env, ["doctor"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/scorer\.yaml is a retired prompt/)]);
  expect(stdout).not.toContain("grounding.yaml");

  expect(await fresh.check(next())).toMatchObject({ decision: "send", safe_to_send: false });
  expect(certify("new")).toMatchObject({ status: 0 });
  expect(await fresh.check(next())).toMatchObject({ safe_to_send: true });

  const { token } = (await fresh.post("/v1/sessions", { name: "anna", password: PASSWORD })).body;
  const headers = { authorization: `Bearer ${token}` };
  const { body } = await fresh.post(`/v1/reviews/${open.check_id}`, { action: "approve" }, headers);
  expect(body.safe_to_send).toBe(true);
  await expect.poll(archived).toEqual(Array.from({ length: tickets }, (_, i) => `t${i}`).sort());
});
