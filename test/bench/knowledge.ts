// A check with a small and a large knowledge base. TICKETS names a folder of companies' articles and tickets, for the recall.
// OTHERS names a JSONL file of requests whose sources make the other passages, in place of the project's own cases.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGate } from "../../workers/index.ts";
import { readCases } from "../support/cases.ts";
import { cpuMicroseconds, report, reportAtLeast } from "./measure.ts";

const { TICKETS, OTHERS } = process.env;
const cases = ["replies", "more-replies", "unseen-replies"].flatMap(readCases).map(({ request }) => request);
const filler = OTHERS
  ? readFileSync(OTHERS, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
  : cases;
const sentences = filler.flatMap(({ retrieved_sources = [] }) =>
  retrieved_sources.map(({ text }) => text.slice(0, 350)),
);
const companies = TICKETS
  ? readdirSync(TICKETS).map((name) => JSON.parse(readFileSync(join(TICKETS, name), "utf8")))
  : [];
const tickets = companies.flatMap((company) => company.tickets);
const requests = TICKETS
  ? tickets.map(({ customer_message, history, customer_context, good }) => ({
      customer_message,
      history,
      customer_context,
      draft_reply: good,
    }))
  : cases.slice(0, 100).map(({ retrieved_sources: _, ...request }) => request);

/** The other passages are made of support articles' sentences, so they compete with the real ones for every word. */
async function measure(others) {
  const folder = mkdtempSync(join(tmpdir(), "draftgate-bench-"));
  mkdirSync(join(folder, "kb"));
  for (const { source_id, title, text } of companies.flatMap(({ articles }) => articles))
    writeFileSync(join(folder, "kb", `${source_id}.md`), `# ${title}\n\n${text}`);
  for (let i = 0; i < others; i++)
    writeFileSync(
      join(folder, "kb", `other-${i}.md`),
      [1, 7, 31]
        .map((step) => sentences[(i * step + Math.floor(i / sentences.length) * step ** 2) % sentences.length])
        .join(" "),
    );
  const gate = createGate({ env: { DRAFTGATE_CONFIG: folder }, policy: { context: { knowledge_base: "kb" } } });
  const verdicts = [];
  for (const request of requests) verdicts.push(await gate.check(request));
  const cpu = await cpuMicroseconds(Array(6).fill(requests).flat(), gate.check);
  rmSync(folder, { recursive: true });
  const found = tickets.flatMap(({ sources }, i) => sources.map((id) => verdicts[i].audit.sources.includes(id)));
  return { cpu, recall: found.filter(Boolean).length / found.length };
}

const [small, large] = [await measure(TICKETS ? 0 : 50), await measure(5000)];
report("A check with 5,000 more passages, against one with 50", large.cpu / small.cpu, "×", 2);
if (TICKETS) reportAtLeast("The tickets' own sources that are found among them", large.recall * 100, "%", 90);
