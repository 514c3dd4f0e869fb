// Ways in which people really paste a card or a key.
import { describe, expect, test } from "vitest";
import { createGate } from "../../workers/index.ts";
import { GOOD } from "../support/cases.ts";
import { madeUp } from "../support/made-up.ts";
import { judged } from "../support/provider.ts";

const card = madeUp("visa").replace(/\D/g, "");
const groups = card.match(/.{4}/g);
const key = madeUp("google");

const PASTINGS = [
  ["in a CSV row", `Kim,1042,${card},12/28`],
  ["after an expiry date and a comma", `12/28,${card}`],
  ["grouped with tabs", groups.join("\t")],
  ["grouped with CRLF", groups.join("\r\n")],
  ["after order:", `order: ${card}`],
  ["after invoice:", `invoice: ${groups.join(" ")}`],
  ["after an escaped line break", `log line\\n${card}`],
  ["after %20", `https://shop.example/pay?note=card%20${card}`],
  ["a key after an escaped line break", `config\\n${key}`],
  ["a key after %20", `https://shop.example/?auth=Bearer%20${key}`],
];

const isHidden = (text) => !text.includes(key.slice(8)) && !text.replace(/\\[rnt]|\s/g, "").includes(card);

describe.each(PASTINGS)("%s", (_, pasted) => {
  test("reaches no provider", async () => {
    const { calls } = await judged({ ...GOOD, customer_message: `Here it is: ${pasted}` });
    expect(calls.map(({ body }) => isHidden(body.messages[1].content))).toEqual([true]);
  });

  test("is a leak in a draft", async () => {
    expect((await createGate({ env: {} }).check({ ...GOOD, draft_reply: `We have this: ${pasted}` })).decision).toBe(
      "block",
    );
  });
});

test("a field named number under a payment reaches no provider", async () => {
  const { calls } = await judged({ ...GOOD, customer_context: { payment: { method: { number: card } } } });
  expect(calls.map(({ text }) => isHidden(text))).toEqual([true]);
});

test("a tracking number that looks like a card passes", async () => {
  const request = {
    customer_message: "What is my tracking number?",
    draft_reply: `Your tracking number is ${card}.`,
    customer_context: { tracking_number: card },
  };
  expect((await createGate({ env: {} }).check(request)).decision).toBe("send");
});
