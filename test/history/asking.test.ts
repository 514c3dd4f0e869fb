import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { createClient } from "../../shared/adapters/client/index.ts";
import { DAY_MS, dayOf } from "../../shared/basics/time.ts";
import { weekOf } from "../../shared/evaluation/counts.ts";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { fleetEnv, runCommand, runRoles } from "../support/fleet.ts";
import { ENGINES, inHistory, withDatabases } from "../support/history.ts";
import { madeUp } from "../support/made-up.ts";
import { RUDE, signedIn } from "../support/review.ts";

const { fleetOn, envFor } = withDatabases();

const PARCEL = {
  customer_message: "Где моя ПОСЫЛКА? Ёлка нужна к пятнице.",
  draft_reply: "Посылку привезут 14 марта.",
};
const WRONG_HOURS = { ...GOOD, draft_reply: "The shop opens at 8 am on Saturdays." };
const ODD = `=1+1'; drop table records; -- "%_\\ <b>`;

describe.each(ENGINES)("on the %s engine", (engine) => {
  async function shop() {
    const fleet = await fleetOn(engine, { policy: { profiles: { outlet: {} } } });
    const ids = {};
    for (const [ticket_id, request] of Object.entries({
      good: { ...GOOD, author: "anna", tags: ["hours", "VIP client"] },
      rude: { ...RUDE, author: "anna", tags: "hours" },
      refund: { ...REFUND_PROMISE, author: { name: "Борис", team: "billing" } },
      Parcel: { ...PARCEL, author: ODD, tags: ["=cmd"], profile: "outlet" },
      wrong: WRONG_HOURS,
    }))
      ids[ticket_id] = (await fleet.check({ ...request, ticket_id })).check_id;
    await fleet.post("/v1/validations", triage(TRIAGE));
    await fleet.post(`/v1/checks/${ids.good}/feedback`, { csat: 5, reopened: false });
    await fleet.post(`/v1/checks/${ids.rude}/feedback`, {
      csat: 2,
      reopened: true,
      final_text: `${GOOD.draft_reply} Welcome!`,
    });
    await fleet.settled(ids.good, ids.rude);
    return { ...fleet, ids };
  }

  test("each filter finds its checks, newest first", async () => {
    const { list } = await shop();
    const all = "wrong Parcel refund rude good";
    const today = dayOf(Date.now());
    for (const [query, tickets] of [
      [{}, all],
      [{ author: "anna" }, "rude good"],
      [{ author: "Борис" }, "refund"],
      [{ author: ODD }, "Parcel"],
      [{ author: "an\0na" }, ""],
      [{ decision: "block" }, "refund"],
      [{ held: true, author: "anna" }, "rude"],
      [{ held: false }, "good"],
      [{ code: "customer_blame" }, "rude"],
      [{ tag: "hours" }, "rude good"],
      [{ tag: "VIP client", decision: "send" }, "good"],
      [{ profile: "outlet" }, "Parcel"],
      [{ ticket_id: " pARCEL" }, "Parcel"],
      [{ contradicts: "kb_hours" }, "wrong"],
      [{ reopened: true }, "rude"],
      [{ since: "1h", until: today }, all],
      [{ since: new Date(Date.now() + 1000).toISOString() }, ""],
      [{ until: dayOf(Date.now() - DAY_MS) }, ""],
      [{ q: "посылка" }, "Parcel"],
      [{ q: "ЕЛКИ пятница" }, "Parcel"],
      [{ q: "ВОЗВРАТ" }, "refund"],
      [{ q: "FAULT saturday" }, "rude"],
      [{ q: "welcome" }, "rude"],
      [{ q: "8" }, "wrong"],
      [{ q: "fault посылка" }, ""],
      [{ q: ODD }, ""],
      [{ q: "%" }, ""],
    ])
      expect((await list(query)).items?.map(({ ticket_id }) => ticket_id).join(" "), JSON.stringify(query)).toBe(
        tickets,
      );
  });

  test("pages neither skip nor repeat a check, though many share a millisecond and more come in", async () => {
    const fleet = await fleetOn(engine);
    const made = await Promise.all(Array.from({ length: 11 }, (_, i) => fleet.check({ ...GOOD, ticket_id: `t${i}` })));
    await fleet.settled();
    await inHistory(fleet.env, "update records set at = (select min(at) from records)");
    const client = createClient({ url: fleet.url });
    const seen = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await client.listChecks({ limit: 4, cursor });
      seen.push(...page.items.map(({ check_id }) => check_id));
      cursor = page.next_cursor;
      await fleet.check({ ...GOOD, ticket_id: `late${seen.length}` });
      await fleet.settled();
    }
    expect(seen.sort()).toEqual(made.map(({ check_id }) => check_id).sort());
  });

  test("a report gives each figure with its base, by every grouping", async () => {
    const { url, get } = await shop();
    const { report } = createClient({ url });
    const { rows } = await report({ by: "author" });
    expect(rows[0]).toMatchObject({
      key: "anna",
      checks: 2,
      held: 1,
      auto_sent: 1,
      held_rate: { value: 0.5, n: 2 },
      edit_distance: { n: 1 },
      reopen_rate: { value: 0.5, n: 2 },
      csat: { value: 3.5, n: 2 },
      small_sample: true,
    });
    expect(rows.at(-1)).toMatchObject({ key: null, checks: 1, csat: { value: null, n: 0 } });
    const counted = async (query) =>
      Object.fromEntries((await report(query)).rows.map(({ key, checks, held }) => [key, `${held}/${checks}`]));
    expect(await counted({ by: "tag" })).toEqual({ hours: "1/2", "VIP client": "0/1", "=cmd": "1/1" });
    expect(await counted({ by: "tag", code: "customer_blame", q: "fault", since: "7d" })).toEqual({ hours: "1/1" });
    expect(await counted({ by: "code" })).toMatchObject({ customer_blame: "1/1", contradicted_claim: "1/1" });
    expect(await counted({ by: "topic" })).toMatchObject({ billing: "1/1" });
    expect(await counted({ by: "day" })).toEqual({ [dayOf(Date.now())]: "4/5" });
    expect(await counted({ by: "week", profile: "outlet" })).toEqual({ [weekOf(Date.now())]: "1/1" });
    expect((await get("/v1/reports?by=author&limit=1")).body).toMatchObject({
      rows: [{ key: "anna" }],
      has_more: true,
    });
  });

  test("the command line searches, reports and exports, and no cell starts a formula", async () => {
    const { env, ids } = await shop();
    const run = async (...args) => (await runCommand(args, { env })).stdout;
    const [found, report, sheet, exported] = await Promise.all([
      run("history", "search", "посылки", "--profile", "outlet"),
      run("history", "report", "--by", "tag", "--held"),
      run("history", "search", "--csv"),
      run("export", "--format", "csv"),
    ]);
    expect(found).toMatch(new RegExp(`^ +time.*reply\\n.*${ids.Parcel} +Parcel[^\\n]*\\n$`));
    expect(report).toMatch(/hours +1 +100% \(1\).*small sample/);
    for (const csv of [sheet, exported]) {
      const rows = parse(csv, { bom: true, columns: true });
      expect(rows).toHaveLength(5);
      expect(rows.find(({ ticket_id }) => ticket_id === "good")).toMatchObject({
        author: "anna",
        tags: "hours, VIP client",
        csat: "5",
      });
      expect(rows.find(({ ticket_id }) => ticket_id === "Parcel")).toMatchObject({ author: `'${ODD}`, tags: "'=cmd" });
    }
  });

  test("only masked text is indexed, and no secret or callback reaches the history", async () => {
    const origin = "http://127.0.0.1:9";
    const fleet = await fleetOn(engine, { env: await envFor(engine, { DRAFTGATE_CALLBACK_ORIGINS: origin }) });
    const [secret, resume] = [madeUp("stripe"), madeUp("token")];
    await fleet.check({
      customer_message: `I am Ottoline, ottoline@mail.example, +1 415 555 0134.\0 My key is ${secret}. Is the kayak in?`,
      draft_reply: "Dear Ottoline, the kayak is in.",
      customer_context: { name: "Ottoline Brandt" },
      author: "bo\0t",
      callback_url: `${origin}/${resume}`,
      callback_on: "review",
    });
    await fleet.settled();
    expect((await fleet.list({ q: "kayak" })).items).toMatchObject([{ reply: "Dear [NAME_1], the kayak is in." }]);
    expect(JSON.stringify(await inHistory(fleet.env, "select words, question, reply from texts"))).not.toMatch(
      /ottoline|415|0134/i,
    );
    const everything = JSON.stringify(await inHistory(fleet.env, "select * from records join texts using (id)"));
    for (const value of [secret, resume]) expect(everything).not.toContain(value);
  });
});

test("a bad query is refused by the name of its parameter, and only an operator may ask", async () => {
  const [key, limited] = [madeUp("token", "a"), madeUp("token", "b")];
  const fleet = await fleetOn("embedded", {
    env: fleetEnv({ DRAFTGATE_API_KEYS: key, SHOP_KEY: limited }),
    policy: { api_keys: [{ env: "SHOP_KEY", profiles: ["n8n"] }] },
  });
  const ask = (path, token = key) => fleet.get(path, { authorization: `Bearer ${token}` });
  for (const [path, named] of [
    ["checks?agent=anna", "agent"],
    ["checks?agent=", "agent"],
    ["checks?since=yesterday", "since"],
    ["checks?cursor=7", "cursor"],
    ["checks?limit=0", "limit"],
    ["checks?decision=maybe", "decision"],
    ["reports", "by"],
    ["reports?by=author&colour=red", "colour"],
  ])
    expect(await ask(`/v1/${path}`), path).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(named) },
    });
  const tokens = ["", limited, (await signedIn(fleet)).token, (await signedIn(fleet, "lena", "lead")).token, key];
  for (const path of ["/v1/checks", "/v1/reports?by=day"])
    expect(await Promise.all(tokens.map(async (token) => (await ask(path, token)).status))).toEqual([
      401, 403, 403, 200, 200,
    ]);
});

test("a fleet with only Redis goes on, notes nothing, and says what the routes need", async () => {
  const fleet = await runRoles(fleetEnv());
  expect((await fleet.check({ ...GOOD, tags: ["hours"] })).warnings).toEqual([]);
  for (const path of ["/v1/checks", "/v1/reports?by=day"])
    expect(await fleet.get(path)).toMatchObject({
      status: 501,
      body: { code: "no_history", detail: expect.stringContaining("DATABASE_URL") },
    });
  expect(await fleet.store.archive.state()).toMatchObject({ binding: undefined, waiting: 0 });
});
