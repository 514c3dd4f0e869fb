// What a person would work out, with no model.
import { expect, test } from "vitest";
import { createGate } from "../../../workers/index.ts";

const gate = createGate({ env: {} });

async function failedFigures(draft_reply, text, context = {}) {
  const { issues } = await gate.check({
    customer_message: "Could you work it out for me?",
    draft_reply,
    customer_context: { today: "2026-06-05", ...context },
    retrieved_sources: [{ source_id: "kb", text }],
  });
  return issues.flatMap(({ message }) => /^["«](.+?)\.?["»]/.exec(message)?.[1] ?? []);
}

const TABLE = "| Service | Price |\n|---|---|\n| Standard | £3.95 |\n| Express | £6.95 |";
const COLUMNS = "| | Basic | Team |\n|---|---|---|\n| Storage | 10 GB | 50 GB |";

test.each([
  [
    "$73",
    "$79",
    "With 3 seats at $8 and the $49 plan, the price is X.",
    "The plan's price is $49. Seats are $8 each.",
    { seats: 3 },
  ],
  [
    "£455",
    "£465",
    "You get X: half of the £840 price, plus the £35 fee.",
    "Half of the price comes back, and extras in full.",
    { price: 840, fee: 35 },
  ],
  [
    "290 ₽",
    "310 ₽",
    "Заказ на 870 ₽ делится на три платежа по X.",
    "Заказ можно разделить на три платежа.",
    { total: 870 },
  ],
  [
    "5 July",
    "7 July",
    "You have 30 days to return it, so until X.",
    "You have 30 days from delivery to return an item.",
    { delivered: "2026-06-05" },
  ],
  ["10 June", "8 June", "It takes 3 working days, so it is due by X.", "Delivery takes 3 working days.", {}],
  [
    "5 декабря",
    "9 декабря",
    "Гарантия действует 6 месяцев, до X.",
    "Гарантия действует 6 месяцев с покупки.",
    { bought: "2026-06-05" },
  ],
  [
    "8 June",
    "9 June",
    "Skip the box by Monday X.",
    "Skip a box by the Monday before its delivery.",
    { delivery: "2026-06-11" },
  ],
  [
    "4 pm",
    "3 pm",
    "Your class is at 6 pm, so cancel by X.",
    "Cancel at least 2 hours before the class.",
    { class_at: "18:00" },
  ],
  [
    "3 hours 40 minutes",
    "3 hours 20 minutes",
    "We were X late.",
    "Sorry if we are late.",
    { due: "14:00", came: "17:40" },
  ],
  ["1 час 30 минут", "1 час 45 минут", "Занятие длится X.", "Занятие длится 90 минут.", {}],
  ["£3.95", "£6.95", "Standard delivery is X.", TABLE, {}],
  ["£3.95", "£6.95", "Your delivery is X.", TABLE, { service: "standard" }],
  ["10 GB", "50 GB", "The Basic plan has X of storage.", COLUMNS, {}],
])("%s holds and %s does not, in %j", async (right, wrong, draft, source, context) => {
  expect(await failedFigures(draft.replace("X", right), source, context)).toEqual([]);
  expect(await failedFigures(draft.replace("X", wrong), source, context)).toEqual([wrong]);
});

test.each([
  ["Basic suits your 4 designers.", false],
  ["Basic includes 4 projects.", true],
])("whether the customer's count in %j is taken for another row's is %s", async (draft_reply, isTaken) => {
  const { issues } = await gate.check({
    customer_message: "There are 4 of us. Will the cheap plan do?",
    draft_reply,
    retrieved_sources: [{ source_id: "kb", text: "| Plan | Projects |\n|---|---|\n| Basic | 2 |\n| Team | 4 |" }],
  });
  expect(issues.some(({ code }) => code === "contradicted_claim")).toBe(isTaken);
});

test("a draft may compare two rows", async () => {
  expect(await failedFigures("Standard delivery is £3.95, and the faster one is £6.95.", TABLE)).toEqual([]);
});

test.each([
  ["Open Settings > Billing.", []],
  ["Open Settings > Wallet.", ["Wallet"]],
  ["Open Settings and choose PDF2.", ["PDF2"]],
  ["Tap Instant Unlock in Settings.", ["Instant Unlock"]],
  ["Our **Friendly Promise** is that billing is in Settings.", []],
])("the buttons and menus of %j that no source has are %j", async (draft, unknown) => {
  expect(await failedFigures(draft, "Open Settings and choose Billing.")).toEqual(unknown);
});
