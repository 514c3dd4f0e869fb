// Previews over HTTP: their time against a queued check's, what a flood of them does to checks, and what a typist sees.
// With SHOW_ALARMS=1 it prints each passing alarm.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHECKING_ROLES } from "../../shared/domain/topology.ts";
import { refundsOf } from "../../shared/reading/ticket/refund-records.ts";
import { ticketOf } from "../../shared/reading/ticket/ticket.ts";
import { readCases } from "../support/cases.ts";
import { madeUp } from "../support/made-up.ts";
import { percentile, report, reportAtLeast } from "./measure.ts";
import { post, withRig } from "./rig.ts";

const REPLIES = 50;

/** Good replies from all over a set. */
function goodIn(name) {
  const good = readCases(name).filter(({ accepts }) => accepts.includes("send"));
  const count = Math.min(REPLIES, good.length);
  return Array.from({ length: count }, (_, i) => {
    const { ticket_id: _id, ...request } = good[Math.floor((i * good.length) / count)].request;
    return request;
  });
}

const SETS = { "full-length": goodIn("tickets"), short: goodIn("replies") };

/** The draft after each of its words. */
const typed = (draft) => Array.from(draft.matchAll(/\S+/g), (word) => draft.slice(0, word.index + word[0].length));

const gravest = ({ issues }) => issues.filter(({ severity }) => ["high", "critical"].includes(severity));

async function msOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

await withRig([], async (rig) => {
  const folder = mkdtempSync(join(tmpdir(), "draftgate-bench-"));
  rig.onEnd(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "policy.yaml"), "previews: { per_minute: 1000000 }");
  const { url, metric } = await rig.start(CHECKING_ROLES, { DRAFTGATE_CONFIG: folder });
  let checks = 0;
  const check = (request) => post(`${url}/v1/checks`, { ...request, idempotency_key: `check ${checks++}` });
  const preview = (request, draft_reply = request.draft_reply) =>
    post(`${url}/v1/previews`, { ...request, draft_reply, partial: true });

  const megabytes = async () => (await metric("process_resident_memory_bytes")) / 2 ** 20;
  await check(SETS.short[0]);
  const before = await megabytes();
  report("The first preview, which starts the thread", await msOf(() => preview(SETS.short[0])), "ms");
  report("  the memory that the thread adds", (await megabytes()) - before, "MB");

  for (const [name, requests] of Object.entries(SETS)) {
    let calm = 0;
    for (const request of requests) {
      const finished = gravest(await check(request));
      const alarms = new Set();
      for (const draft of typed(request.draft_reply))
        for (const { code, evidence } of gravest(await preview(request, draft)))
          if (!finished.some((issue) => issue.code === code)) alarms.add(`${code}: ${evidence}`);
      if (alarms.size === 0) calm++;
      if (process.env.SHOW_ALARMS) for (const alarm of alarms) console.log(`    ${alarm}`);
    }
    const what = `Of ${requests.length} ${name} good replies, typed with no passing alarm`;
    reportAtLeast(what, (100 * calm) / requests.length, "%", 95);

    // The first rounds warm the checks up. Each preview has a draft that no earlier one had, as the whole reply's last word does.
    const times = { preview: [], check: [] };
    for (let round = -3; round < 3; round++)
      for (const request of requests) {
        const draft_reply = request.draft_reply + " ".repeat(round + 4);
        await preview(request, typed(draft_reply).at(-2));
        const pair = [
          await msOf(() => preview(request, draft_reply)),
          await msOf(() => check({ ...request, draft_reply })),
        ];
        if (round >= 0) for (const [i, kind] of Object.keys(times).entries()) times[kind].push(pair[i]);
      }
    const [previewMs, checkMs] = Object.values(times).map((each) => percentile(each, 0.5));
    report(`A partial preview of a ${name} reply, p50`, previewMs, "ms");
    report("  against a queued check of the same", previewMs / checkMs, "×", 0.5);
  }

  const FAULTS = {
    secret_leak: [`Use the key ${madeUp("github")} for now.`],
    pii_leak: [`We charged the card ${madeUp("visa")}.`],
    unsupported_refund_promise: ["We have refunded $987 to your card.", "Мы уже вернули вам 98 765 рублей."],
  };
  const flagged = [];
  for (const request of SETS["full-length"].filter((each) => refundsOf(ticketOf(each)).length === 0))
    for (const [code, sentences] of Object.entries(FAULTS))
      for (const sentence of sentences) {
        const { issues } = await preview(request, `${request.draft_reply.split("\n")[0]}\n${sentence}`);
        flagged.push(issues.some((issue) => issue.code === code));
      }
  const share = (100 * flagged.filter(Boolean).length) / flagged.length;
  reportAtLeast(`Of ${flagged.length} leaks and unrecorded refunds, flagged at their full stop`, share, "%", 100);

  const checkMs = async () => {
    const times = [];
    for (const request of SETS["full-length"]) times.push(await msOf(() => check(request)));
    return percentile(times, 0.5);
  };
  const idle = await checkMs();
  let isFlooding = true;
  const flood = SETS["full-length"].map(async (request) => {
    while (isFlooding) await preview(request);
  });
  report("A check while 50 previews are always waiting, against an idle one", (await checkMs()) / idle, "×");
  isFlooding = false;
  await Promise.all(flood);
});
