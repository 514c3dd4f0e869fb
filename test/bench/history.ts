// What archiving costs, and how asking scales, on a real PostgreSQL. CHECKS is the month's size.
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../../shared/basics/time.ts";
import { CHECKING_ROLES, ROLES } from "../../shared/domain/topology.ts";
import { readCases } from "../support/cases.ts";
import { query, startPostgres } from "../support/postgres.ts";
import { inParallel, secondsOf } from "./load.ts";
import { percentile, report } from "./measure.ts";
import { nextCase, post, withRig } from "./rig.ts";

const [ROUND, ROUNDS, MONTH] = [1500, 4, Number(process.env.CHECKS ?? 100_000)];

const server = await startPostgres();
let sent = 0;
const labelled = (request) => ({
  ...request,
  ticket_id: `T-${++sent}`,
  author: `agent${sent % 40}`,
  tags: [`tag${sent % 12}`],
});

async function caughtUp(fleet) {
  while ((await fleet.metric("draftgate_archive_waiting")) > 0) await sleep(200);
}

/** Two fleets take turns, so that a change in the machine's speed falls on both. */
async function costOfArchiving(rig, DATABASE_URL) {
  const fleets = [
    await rig.start(CHECKING_ROLES, { DRAFTGATE_PREFIX: "plain" }),
    await rig.start(ROLES, { DATABASE_URL }),
  ];
  const spent = [[], []];
  for (let round = -2; round < ROUNDS; round++)
    for (const [i, fleet] of fleets.entries()) {
      const cpu = async () => [await fleet.cpuSeconds(), await rig.redisCpuSeconds(), server.cpuSeconds?.() ?? 0];
      const before = await cpu();
      await inParallel(ROUND, 32, () => post(`${fleet.url}/v1/checks`, labelled(nextCase())));
      await caughtUp(fleet);
      if (round >= 0) spent[i].push((await cpu()).map((seconds, part) => seconds - before[part]));
    }
  await fleets[0].stop();
  const ms = (i, ...parts) =>
    (spent[i].flatMap((round) => parts.map((part) => round[part])).reduce((a, b) => a + b) * 1000) / (ROUND * ROUNDS);
  report("CPU of a check in Node and Redis, with no history", ms(0, 0, 1), "ms");
  report("  what archiving adds there", (ms(1, 0, 1) / ms(0, 0, 1) - 1) * 100, "%", 15);
  report("  with PostgreSQL's own CPU too", (ms(1, 0, 1, 2) / ms(0, 0, 1) - 1) * 100, "%", 15);
  return fleets[1];
}

async function bytesOfOne(url, what) {
  await query(url, "vacuum full");
  const [{ figures, texts }] = await query(
    url,
    `select (pg_total_relation_size('records') + pg_total_relation_size('labels')) / count(*) as figures,
      pg_total_relation_size('texts') / count(*) as texts from records`,
  );
  report(`Bytes in PostgreSQL for ${what}: figures and indexes`, Number(figures), "B");
  report("  texts and their index", Number(texts), "B");
}

/** Adds copies of the archived checks, evenly from `from` to `to` days ago. Those of the last 14 days keep their texts. */
async function addCopies(url, count, from, to) {
  const now = Date.now();
  await query(
    url,
    `create temporary table copies as
      select 'chk_' || md5(n || '-${from}') as id, seeds.id as seed, (${now} - ${from * DAY_MS} + n::bigint * ${(from - to) * DAY_MS} / ${count}) as at
      from generate_series(0, ${count - 1}) as n join seeds on seeds.place = n % (select count(*) from seeds);
    insert into records select copies.id, version, copies.at, kept_until, md5(copies.id), md5(copies.id), null, null, 0, audit, decision, profile,
      topic, author, score, is_auto_sent, is_unsourced, edit_distance, edit_share, reopened, csat
      from copies join records on records.id = seed order by copies.at;
    insert into labels select copies.id, kind, value, copies.at from copies join labels on labels.id = seed order by copies.at;
    insert into texts select copies.id, copies.at, kept_until, ticket_id, record, question, reply, words
      from copies join texts on texts.id = seed where copies.at > ${now - 14 * DAY_MS};`,
  );
  await query(url, "vacuum analyze");
}

const QUESTIONS = [
  "checks?author=agent7&decision=block",
  "checks?code=customer_blame",
  "checks?code=unsupported_claim&tag=tag3",
  "checks?q=refund&since=30d",
  "checks?q=nowhere",
  "checks?ticket_id=T-9000",
  ...["author", "tag", "code", "day"].map((by) => `reports?by=${by}&since=30d`),
];

/** Two common labels that no check has together. To say that there is none, every month must be read. */
const UNFILLED = "checks?code=customer_blame&tag=tag3";

/** The median time on each gateway. They take turns. */
async function timesOf(gateways, question) {
  const runs = gateways.map(() => []);
  for (let run = 0; run < 15; run++)
    for (const [i, { url }] of gateways.entries())
      runs[i].push(
        await secondsOf(async () => {
          const response = await fetch(`${url}/v1/${question}`);
          const answer = await response.json();
          if (!response.ok) throw new Error(answer.detail);
        }),
      );
  return runs.map((times) => percentile(times.slice(4), 0.5) * 1000);
}

try {
  await withRig([], async (rig) => {
    const url = await server.newDatabase();
    const fleet = await costOfArchiving(rig, url);
    await bytesOfOne(url, "a short check");

    const longUrl = await server.newDatabase();
    const long = await rig.start(ROLES, { DATABASE_URL: longUrl, DRAFTGATE_PREFIX: "long" });
    const tickets = readCases("more-tickets");
    await inParallel(3 * tickets.length, 8, (i) =>
      post(`${long.url}/v1/checks`, labelled(tickets[i % tickets.length].request)),
    );
    await caughtUp(long);
    await long.stop();
    await bytesOfOne(longUrl, "a full-length ticket");

    await query(url, "create table seeds as select id, row_number() over (order by id) - 1 as place from records");
    await addCopies(url, MONTH - (ROUNDS + 2) * ROUND, 29, 0);
    await fleet.stop();
    const monthUrl = await server.newDatabase(url);
    await addCopies(url, 9 * MONTH, 300, 31);
    const gatewayOn = (DATABASE_URL) => rig.start(["gateway"], { DATABASE_URL, DRAFTGATE_PREFIX: "reader" });
    const gateways = [await gatewayOn(monthUrl), await gatewayOn(url)];
    for (const question of [...QUESTIONS, UNFILLED]) {
      const [month, all] = await timesOf(gateways, question);
      report(`${question}, with one month`, month, "ms");
      report("  with nine more months before it", all / month, "×", question === UNFILLED ? undefined : 2);
    }
  });
} finally {
  await server.stop();
}
