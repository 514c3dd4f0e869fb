import { expect, test } from "vitest";
import { createGate } from "../../workers/index.ts";
// The model runs in a thread, which can load only built code.
import { GOOD } from "../support/cases.ts";
import { fleetEnv, folderWith, runProcess } from "../support/fleet.ts";

const { DRAFTGATE_LOCAL_MODEL } = process.env;
if (!DRAFTGATE_LOCAL_MODEL) throw new Error("Set DRAFTGATE_LOCAL_MODEL, as docs/grounding.md shows.");

const [builtIn, withModel] = [{}, { DRAFTGATE_LOCAL_MODEL }].map((env) => createGate({ env }));
const request = (text, draft_reply, customer_message = "Could you tell me how this works?") => ({
  customer_message,
  draft_reply,
  retrieved_sources: [{ source_id: "kb", text }],
});
const riskOf = async (gate, ...parts) => (await gate.check(request(...parts))).grounding.risk;

const PAIRS = [
  [
    "The buyer pays for return shipping, and the seller pays for the repair.",
    "Sending it back is at the buyer's expense.",
    "The seller pays for return shipping.",
  ],
  [
    "Only the workspace owner can delete a project. Members can archive a project.",
    "Removing a project is something the workspace owner does.",
    "Members can delete a project.",
  ],
  [
    "Обратную доставку оплачивает покупатель, а ремонт оплачивает продавец.",
    "Пересылка обратно идёт за счёт покупателя.",
    "Обратную доставку оплачивает продавец.",
  ],
];

test.each(PAIRS)("over %j, it tells a paraphrase from a swap of the same words", async (source, right, wrong) => {
  const gap = async (gate) => (await riskOf(gate, source, wrong)) - (await riskOf(gate, source, right));
  expect(await gap(withModel)).toBeGreaterThan(Math.max(0, await gap(builtIn)));
});

test("a claim is still read when its source is far longer than the model's window", async () => {
  const [source, , wrong] = PAIRS[1];
  const filler = Array.from({ length: 400 }, (_, i) => `Theme number ${i} changes the colour of the sidebar.`).join(
    " ",
  );
  expect(await riskOf(withModel, `${filler} ${source}`, wrong)).toBeGreaterThan(
    await riskOf(builtIn, `${filler} ${source}`, wrong),
  );
});

test("a model that cannot be loaded gives review, and says why", async () => {
  const errors = [];
  const gate = createGate({ env: { DRAFTGATE_LOCAL_MODEL: folderWith() }, onError: (_, error) => errors.push(error) });
  const verdict = await gate.check(request(...PAIRS[0].slice(0, 2)));
  expect([verdict.decision, Object.keys(verdict.audit.failed_stages)]).toEqual(["review", ["grounding"]]);
  expect(String(errors[0])).toMatch(/The local model .* failed/);
});

test("the fleet gives the library's verdicts, and stops cleanly", async () => {
  const fleet = await runProcess(fleetEnv({ DRAFTGATE_LOCAL_MODEL }), "up");
  for (const each of [GOOD, ...PAIRS.map(([source, , wrong]) => request(source, wrong))]) {
    const { decision, grounding } = await withModel.check(each);
    expect(await fleet.check(each)).toMatchObject({ decision, grounding });
  }
  expect(await fleet.kill("SIGTERM")).toBe(0);
});
