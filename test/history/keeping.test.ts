import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Kysely, sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { erasePrefix } from "../../shared/adapters/redis/erase.ts";
import { MIGRATIONS, migrate } from "../../shared/adapters/sql/schema.ts";
import { DAY_MS } from "../../shared/basics/time.ts";
import { CHECKING_ROLES } from "../../shared/domain/topology.ts";
import { bindingFor } from "../../workers/archiver/archiver.ts";
import { indexOf } from "../../workers/archiver/check-index.ts";
import { GOOD } from "../support/cases.ts";
import { openRedis, runCommand, runRoles } from "../support/fleet.ts";
import { ENGINES, engineOf, inHistory, withDatabases } from "../support/history.ts";
import { RUDE, signedIn, verdictOf } from "../support/review.ts";

const { fleetOn, envFor } = withDatabases();
const wipe = ({ REDIS_URL, DRAFTGATE_PREFIX }) => erasePrefix(REDIS_URL, DRAFTGATE_PREFIX);
const ticketsIn = async (fleet, query) => (await fleet.list(query)).items.map(({ ticket_id }) => ticket_id);

describe.each(ENGINES)("on the %s engine", (engine) => {
  /** A fleet whose archiver is played by the test, one step at a time. */
  async function byHand() {
    const fleet = await fleetOn(engine, { roles: CHECKING_ROLES });
    const { archive } = fleet.store;
    const binding = await archive.bind(await bindingFor(fleet.history));
    while (await archive.carryOver());
    const take = async () =>
      (await archive.take(binding, 10)).map(({ copy, read }) => ({
        ...copy,
        entry: read().entry,
        index: read().texts && indexOf(read().texts),
      }));
    const write = (rows) => fleet.history.write(rows).then(() => archive.settle(binding, rows));
    return { ...fleet, take, write, evict: () => archive.evict(binding, 0) };
  }

  test("a copy that is written late does not replace a newer one, and a change during a write is not missed", async () => {
    const { check, post, take, write, list, store } = await byHand();
    const { check_id } = await check(GOOD);
    const first = await take();
    expect(await take()).toEqual([]);
    await post(`/v1/checks/${check_id}/feedback`, { csat: 2 });
    await write(first);
    expect((await store.archive.state()).waiting).toBe(1);
    await write(await take());
    await write(first);
    expect((await list()).items).toMatchObject([{ check_id, csat: 2 }]);
    expect((await store.archive.state()).waiting).toBe(0);
  });

  test("a late write cannot bring an erased ticket back, and its id can be used again", async () => {
    const { check, call, take, write, list } = await byHand();
    await check({ ...GOOD, ticket_id: "T-1" });
    const inHand = await take();
    expect((await call("/v1/tickets/T-1", { method: "DELETE" })).body).toEqual({ erased: 1 });
    const { check_id } = await check({ ...RUDE, ticket_id: "T-1" });
    await write(await take());
    await write(inHand);
    expect((await list()).items).toMatchObject([{ check_id }]);
  });

  test("nor can a late write of a check whose texts have expired", async () => {
    const { check, call, take, write, list, env } = await byHand();
    const { check_id } = await check({ ...GOOD, ticket_id: "T-1" });
    await openRedis().del(`{${env.DRAFTGATE_PREFIX}}:record:${check_id}`);
    const inHand = await take();
    await call("/v1/tickets/T-1", { method: "DELETE" });
    await write(inHand);
    expect([inHand.length, (await list()).items]).toEqual([1, []]);
  });

  test("a record leaves Redis only once PostgreSQL has its last change, and never for the embedded file", async () => {
    const { check, post, take, write, evict, env } = await byHand();
    const { check_id } = await check(GOOD);
    const stays = () => evict().then(() => openRedis().exists(`{${env.DRAFTGATE_PREFIX}}:record:${check_id}`));
    await write(await take());
    await post(`/v1/checks/${check_id}/feedback`, { csat: 2 });
    expect(await stays()).toBe(1);
    await write(await take());
    expect(await stays()).toBe(engine === "postgres" ? 0 : 1);
  });

  test("a change does not put a ticket back in Redis while its erasure is on the way to the history", async () => {
    const { check, take, write, store, history, env } = await byHand();
    const { check_id } = await check({ ...GOOD, ticket_id: "T-1" });
    await write(await take());
    const { DATABASE_URL: _, ...without } = env;
    await (await runRoles(without, { roles: ["gateway"] })).call("/v1/tickets/T-1", { method: "DELETE" });
    expect(await history.copyOf(check_id)).toBeDefined();
    expect(await store.log.note(check_id, { labels: { csat: 1 } })).toBe(false);
  });

  test("a damaged record stays noted, and holds up no other", async () => {
    const { check, env } = await byHand();
    const ids = [];
    for (const ticket_id of "abcde") ids.push((await check({ ...GOOD, ticket_id })).check_id);
    const keyOf = (name) => `{${env.DRAFTGATE_PREFIX}}:${name}`;
    const audit = JSON.parse(await openRedis().hget(keyOf(`audit:${ids[3]}`), "audit"));
    await openRedis().hset(keyOf(`record:${ids[1]}`), "result", "{");
    await openRedis().hset(keyOf(`audit:${ids[3]}`), "audit", JSON.stringify({ ...audit, issue_codes: 7 }));
    const fleet = await fleetOn(engine, { env });
    await expect.poll(() => ticketsIn(fleet), { timeout: 10_000 }).toEqual(["e", "c", "a"]);
    await expect.poll(async () => (await fleet.store.archive.state()).waiting).toBe(2);
  });

  test("after Redis is wiped the history still answers, less what was erased", async () => {
    const fleet = await fleetOn(engine);
    const kept = await fleet.check({ ...RUDE, ticket_id: "kept" });
    const erased = await fleet.check({
      ...GOOD,
      ticket_id: "erased",
      customer_message: "When is the zeppelin shop open?",
    });
    await (await signedIn(fleet)).act(kept.check_id, { action: "edit", text: GOOD.draft_reply });
    await fleet.settled(kept.check_id, erased.check_id);
    const before = await verdictOf(fleet, kept.check_id);
    expect((await fleet.call("/v1/tickets/erased", { method: "DELETE" })).body).toEqual({ erased: 1 });
    await wipe(fleet.env);

    expect((await fleet.list()).items).toMatchObject([
      { ticket_id: "kept", review_outcome: "approved", reviewer: "anna" },
    ]);
    expect(await verdictOf(fleet, kept.check_id)).toEqual(before);
    expect((await fleet.get(`/v1/checks/${erased.check_id}`)).status).toBe(404);
    const folder = fleet.env.DRAFTGATE_DATA;
    for (const name of readdirSync(folder))
      expect(readFileSync(join(folder, name), "latin1"), name).not.toContain("zeppelin");

    await fleet.post(`/v1/checks/${kept.check_id}/feedback`, { csat: 4 });
    await fleet.check({ ...GOOD, ticket_id: "new" });
    await fleet.settled();
    expect((await fleet.list()).items).toMatchObject([{ ticket_id: "new" }, { ticket_id: "kept", csat: 4 }]);
  });

  test("an erase from a process with no history reaches it through the archiver", async () => {
    const fleet = await fleetOn(engine);
    const { check_id } = await fleet.check({ ...GOOD, ticket_id: "T-1" });
    await fleet.settled(check_id);
    const { DATABASE_URL: _, ...env } = fleet.env;
    const { stdout } = await runCommand(["erase", "T-1"], {
      env: { ...env, DRAFTGATE_DATA: join(env.DRAFTGATE_DATA, "other") },
    });
    expect(stdout).toContain("The archiver will erase");
    expect((await fleet.get(`/v1/checks/${check_id}`)).status).toBe(404);
    await expect.poll(() => ticketsIn(fleet), { timeout: 20_000 }).toEqual([]);
  });

  test("texts go when their time is up, also from the index, and the figures stay until theirs is", async () => {
    const fleet = await fleetOn(engine, { policy: { retention_days: { texts: 2, labelled: 5, audit: 10 } } });
    const ids = [];
    for (const ticket_id of ["plain", "labelled"])
      ids.push((await fleet.check({ ...GOOD, ticket_id, author: "anna", tags: ["hours"] })).check_id);
    await fleet.settled(...ids);
    await fleet.post(`/v1/checks/${ids[1]}/feedback`, { qa_decision: "send" });
    await fleet.settled(...ids);
    const after = async (days) => {
      await fleet.history.expire(Date.now() + days * DAY_MS);
      return [await ticketsIn(fleet, { q: "shop" }), await ticketsIn(fleet, { tag: "hours", author: "anna" })];
    };
    expect(await after(1.9)).toEqual([
      ["labelled", "plain"],
      ["labelled", "plain"],
    ]);
    expect(await after(2.1)).toEqual([["labelled"], ["labelled", null]]);
    expect(await after(5.1)).toEqual([[], [null, null]]);
    if (engine === "embedded") expect(await inHistory(fleet.env, "select rowid from text_words('shop')")).toEqual([]);
    expect((await fleet.get("/v1/reports?by=author")).body.rows).toMatchObject([{ key: "anna", checks: 2 }]);
    expect((await fleet.call("/v1/tickets/plain", { method: "DELETE" })).body).toEqual({ erased: 1 });
    expect(await after(9.9)).toEqual([[], [null]]);
    expect(await after(10.1)).toEqual([[], []]);
    expect(await inHistory(fleet.env, "select * from labels")).toEqual([]);
  });

  test("what the first release stored is carried over whole, also a check whose texts have expired", async () => {
    const { commands, ids, verdict } = JSON.parse(readFileSync("test/fixtures/stored-format-1.json", "utf8"));
    const [env, redis] = [await envFor(engine), openRedis()];
    const keyOf = (name) => `{${env.DRAFTGATE_PREFIX}}:${name}`;
    for (const [command, key, ...values] of commands) await redis[command](keyOf(key), ...values);
    const { ticket_id } = JSON.parse(await redis.hget(keyOf(`record:${ids.undelivered}`), "result"));
    await redis.del(keyOf(`record:${ids.undelivered}`));
    const plain = await fleetOn(engine, { env, roles: CHECKING_ROLES });
    await verdictOf(plain, ids.pending);
    const read = (fleet) =>
      Promise.all(
        [`checks/${verdict.check_id}`, `checks/${ids.open}`, `validations/${ids.validation}`].map(
          async (path) => (await fleet.get(`/v1/${path}`)).body,
        ),
      );
    const exported = async () => (await runCommand(["export"], { env })).stdout.trim().split("\n").sort();
    const before = [await read(plain), await exported()];

    const fleet = await fleetOn(engine, { env });
    await fleet.settled(verdict.check_id, ids.validation, ids.undelivered);
    await Promise.all([plain.stop(), wipe(env)]);
    expect([await read(fleet), await exported()]).toEqual(before);
    expect((await fleet.list()).items).toHaveLength(before[1].length);
    expect((await fleet.list({ ticket_id })).items).toMatchObject([{ check_id: ids.undelivered, reply: null }]);
    expect((await fleet.call(`/v1/tickets/${ticket_id}`, { method: "DELETE" })).body).toEqual({ erased: 1 });
  });

  test("a history of version 1 opens whole", async () => {
    const { statements, tables, verdict } = JSON.parse(readFileSync("test/fixtures/history-1.json", "utf8"));
    const env = await envFor(engine);
    const db = new Kysely({ dialect: engineOf(env).dialect() });
    for (const statement of statements[engine]) await sql.raw(statement).execute(db);
    for (const [table, rows] of Object.entries(tables)) await db.insertInto(table).values(rows).execute();
    await db.destroy();
    const fleet = await fleetOn(engine, { env });
    expect(await verdictOf(fleet, verdict.check_id)).toMatchObject(verdict);
    expect((await fleet.list({ q: "fault", tag: "hours", ticket_id: "t-1" })).items).toMatchObject([
      { author: "anna", csat: 4 },
    ]);
    expect((await fleet.get("/v1/reports?by=code")).body.rows).toMatchObject([{ key: "customer_blame", checks: 1 }]);
  });

  test("migrations run once when many processes start together, whole or not at all, and a later version is refused", async () => {
    const own = engineOf(await envFor(engine));
    const databases = Array.from({ length: 4 }, () => new Kysely({ dialect: own.dialect() }));
    onTestFinished(() => Promise.all(databases.map((db) => db.destroy())));
    const together = (migrations) => Promise.all(databases.map((db) => migrate(db, own, migrations)));
    const [id, ...others] = await together(MIGRATIONS);
    expect(others).toEqual([id, id, id]);

    const next = "alter table records add column later text";
    await expect(migrate(databases[0], own, [...MIGRATIONS, () => [next, "nonsense"]])).rejects.toThrow();
    expect(await together([...MIGRATIONS, () => [next]])).toEqual([id, id, id, id]);
    await expect(migrate(databases[0], own)).rejects.toMatchObject({ code: "later_format" });
  });

  test("a process with another history goes on checking, archives nothing and says why, until it is bound", async () => {
    const first = await fleetOn(engine, { policy: { history: { keep_in_redis_minutes: 60 } } });
    await first.settled();
    const { DRAFTGATE_DATA, DATABASE_URL } = await envFor(engine);
    const env = { ...first.env, DRAFTGATE_DATA, ...(DATABASE_URL && { DATABASE_URL }) };
    const second = await fleetOn(engine, { env });
    await Promise.all(
      Array.from({ length: 20 }, (_, i) => [first, second][i % 2].check({ ...GOOD, ticket_id: `t${i}` })),
    );
    await first.settled();
    expect(await ticketsIn(first)).toHaveLength(20);
    expect(await second.list()).toMatchObject({
      status: 409,
      code: "other_history",
      detail: expect.stringContaining("history bind"),
    });
    expect(await inHistory(env, "select id from records")).toEqual([]);
    expect((await runCommand(["doctor"], { env })).stdout).toMatch(/warn +history +This Redis is bound to another/);

    expect((await runCommand(["history", "bind"], { env })).status).toBe(0);
    await second.settled();
    expect(await ticketsIn(second)).toHaveLength(20);
    expect((await first.list()).code).toBe("other_history");
  });
});

test("an embedded file that cannot be opened stops no check", async () => {
  const env = await envFor("embedded", { DRAFTGATE_DATA: "package.json" });
  const fleet = await fleetOn("embedded", { env });
  expect((await fleet.check({ ...GOOD, ticket_id: "T-1" })).safe_to_send).toBe(true);
  expect((await fleet.list()).code).toBe("history_unavailable");
  expect((await fleet.get(`/v1/checks/chk_${"0".repeat(32)}`)).status).toBe(404);
});
