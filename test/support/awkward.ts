// Requests within the limits that cost far more than a usual one. Each takes a scale, where 1 is its full size.
const WORDS =
  "order parcel refund delivery courier warehouse invoice payment account address return label weight".split(" ");

const times = (count, make) => Array.from({ length: Math.round(count) }, (_, i) => make(i));
const word = (i) => WORDS[(i * i + 3 * i + (i >> 4)) % WORDS.length];
const figures = (count) => times(count, (i) => `The ${word(i)} costs $${i + 3}.`).join(" ");
const fields = (count, value) => Object.fromEntries(times(count, (i) => [`${word(i)}_${i}`, value(i)]));
const prose = (count) => times(count, (i) => `A ${word(i)} takes ${i % 90} days and its ${word(i + 1)} costs $${i}.`);

const usual = {
  customer_message: "When will my order arrive, and what does delivery cost?",
  draft_reply: "Your order is not late. Delivery takes 3 days and costs $5. We do not charge for a return label.",
};
const withSource = (text) => ({ ...usual, retrieved_sources: [{ source_id: "kb", text }] });

export const AWKWARD = {
  "400 claims over a context of 200 KB": (scale) => ({
    ...usual,
    draft_reply: figures(400 * scale),
    customer_context: fields(6000 * scale, (i) => `${word(i + 1)} of $${i + 1000}`),
  }),
  "a source of 540 KB with no full stop": (scale) =>
    withSource(times(75_000 * scale, (i) => (i % 9 === 0 ? "not" : i % 7 === 0 ? `${i},` : word(i))).join(" ")),
  "a log of 1.8 MB as a source": (scale) =>
    withSource(
      times(
        22_000 * scale,
        (i) => `2026-03-05T10:${10 + (i % 50)}:07Z INFO ${word(i)} id=${i} took ${i % 900} ms at 10.0.${i % 200}.7`,
      ).join("\n"),
    ),
  "a context with 55,000 keys": (scale) => ({ ...usual, customer_context: fields(55_000 * scale, (i) => i) }),
  "1,500 claims over 200 sources": (scale) => ({
    ...usual,
    draft_reply: figures(1500 * scale),
    retrieved_sources: times(200 * scale, (i) => ({ source_id: `kb_${i}`, text: `${i}. ${prose(60).join(" ")}` })),
  }),
  "300 statuses over 5,000 orders": (scale) => ({
    ...usual,
    draft_reply: times(300 * scale, (i) => `Order ${i} was delivered, and we have refunded $${i} and changed it.`).join(
      " ",
    ),
    customer_context: {
      orders: times(5000 * scale, (i) => ({ id: i, status: "delivered", refund: { status: "failed", amount: i } })),
    },
  }),
  "200 prices over a table of 10,000 rows": (scale) => ({
    ...withSource(`| Plan | Price |\n|---|---|\n${times(10_000 * scale, (i) => `| ${word(i)} | $${i} |`).join("\n")}`),
    draft_reply: figures(200 * scale),
  }),
  "a history of 2,000 turns": (scale) => ({
    ...usual,
    history: times(2000 * scale, (i) => ({
      role: i % 2 ? "agent" : "customer",
      text: `Hi ${i}, ${prose(8).join(" ")}`,
    })),
  }),
  "a message of 1 MB on one line": (scale) => ({
    ...usual,
    customer_message: `${times(140_000 * scale, word).join(" ")}?`,
  }),
  "a draft of 50,000 characters with no full stop": (scale) => ({
    ...withSource(prose(200 * scale).join(" ")),
    draft_reply: times(4000 * scale, (i) => `${word(i)} $${i % 700}`)
      .join(" ")
      .slice(0, 50_000),
  }),
};
