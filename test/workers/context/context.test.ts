import { describe, expect, test } from "vitest";
import { toPlain, toSubmitted } from "../../../shared/reading/text/plain.ts";
import { ownSentences, readSentences } from "../../../shared/reading/text/sentences.ts";
import { createGate } from "../../../workers/index.ts";
import { codesOf, GOOD } from "../../support/cases.ts";
import { never } from "../../support/provider.ts";
import { sendJson, serve } from "../../support/servers.ts";

describe("the normaliser", () => {
  test.each([
    [
      "a quoted thread",
      "Yes.\n\nOn Tue, 9 Feb 2027 at 08:12, Derek <d@post.example>\nwrote:\n> Old.\n> Older.",
      ["Yes."],
    ],
    ["an answer between quotes", "> First?\nYes.\n> Second?\nNo.", ["Yes.", "No."]],
    ["Gmail in Russian", "Да.\n\nпн, 8 февр. 2027 г. в 10:15, Иван <i@post.example>:\nСтарое.", ["Да."]],
    ["Yandex", 'Да.\n\n08.02.2027, 10:15, "Иван" <i@post.example>:\n> Старое.', ["Да."]],
    ["Mail.ru", "Да.\n\nПонедельник, 8 февраля 2027, 10:15 +03:00 от Иван <i@post.example>:\nСтарое.", ["Да."]],
    ["Apple Mail in Russian", "Да.\n\n8 февр. 2027 г., в 10:15, Иван написал(а):\nСтарое.", ["Да."]],
    ["Outlook in Russian", "Да.\n\nОт: Иван\nОтправлено: 8 февраля\n\nСтарое.", ["Да."]],
    ["a divider", "Да.\n-----Исходное сообщение-----\nСтарое.", ["Да."]],
    [
      "HTML",
      '<p>Yes&nbsp;&amp; no.</p><div class="gmail_quote">Old.</div><span style="display:none">Hidden.</span>',
      ["Yes & no."],
    ],
    ["a signature, but not its postscript", "Да.\n\nС уважением,\nОльга\nP.S. Ждём вас.", ["Да.", "P.S. Ждём вас."]],
    [
      "Markdown",
      "## Steps\n1. Open **the\u200b app**.\n- See [help](https://a.example).",
      ["Steps", "Open the app.", "See help (https://a.example)."],
    ],
    [
      "abbreviations",
      "Адрес: ул. Мира, д. 5. Цена 5 тыс. руб. в месяц. Ask Dr. Lee.",
      ["Адрес: ул. Мира, д. 5.", "Цена 5 тыс. руб. в месяц.", "Ask Dr. Lee."],
    ],
  ])("%s", (_, text, own) => {
    expect(ownSentences(readSentences(text)).map((sentence) => sentence.text)).toEqual(own);
  });

  test("spans lead back to the text as submitted", () => {
    const submitted = "<p>😀 4&nbsp;900&#8381; **now**</p>";
    const plain = toPlain(submitted);
    const start = plain.text.indexOf("4");
    expect(submitted.slice(...toSubmitted(plain, [start, start + 6]))).toBe("4&nbsp;900&#8381;");
  });
});

describe("the risk classifier", () => {
  const gate = createGate({ env: {} });
  test.each([
    ["Подам на вас в суд.", "legal", "high", "legal"],
    ["Please erase all my personal data.", "legal", "high", "legal"],
    ["Мой аккаунт взломали.", "security", "high", "security"],
    ["С меня дважды списали деньги.", "billing", "high", "billing"],
    ["I asked my bank to pull the money back.", "billing", "high", "billing"],
    ["Production is down.", "technical", "high", "technical"],
    ["Сколько стоит тариф?", "billing", "low", null],
    ["How do I reset my password?", "security", "medium", null],
    ["What happens if I'm charged twice?", "billing", "low", null],
    ["I'm not going to sue anyone, I only want the opening hours.", "low_risk", "low", null],
    ["Как защитить аккаунт, чтобы не взломали?", "security", "high", null],
  ])("%s", async (customer_message, topic, tier, team) => {
    const { risk, route } = await gate.check({ customer_message, draft_reply: "Could you say more?" });
    expect([risk.topic, risk.tier, route.action === "escalate" ? route.team : null]).toEqual([topic, tier, team]);
  });

  test("reads the history, and a profile's topic words", async () => {
    expect(
      (await gate.check({ ...GOOD, history: [{ role: "customer", text: "You charged me twice." }] })).decision,
    ).toBe("escalate");
    const request = { customer_message: "Где настройки агента?", draft_reply: "Уточню." };
    expect([
      (await gate.check(request)).risk.topic,
      (await gate.check({ ...request, profile: "n8n" })).risk.topic,
    ]).toEqual(["low_risk", "technical"]);
  });
});

describe("context endpoints", () => {
  const refunded = {
    ticket_id: "a/../b?c=1",
    customer_message: "Any news?",
    draft_reply: "We've refunded your order.",
  };
  async function gateFor(handle, settings) {
    const server = await serve(handle);
    const endpoint = {
      name: "crm",
      url: `${server.url}/tickets/{ticket_id}`,
      headers_from_env: { Authorization: "CRM_TOKEN" },
      fields: { refund_status: "data.refund" },
      ...settings,
    };
    return {
      ...server,
      gate: createGate({ env: { CRM_TOKEN: "Bearer made-up" }, policy: { context: { endpoints: [endpoint] } } }),
    };
  }

  test("fill what the request lacks, with the id escaped and the answer cached", async () => {
    const { gate, requests } = await gateFor((_, response) => sendJson(response, { data: { refund: "succeeded" } }));
    for (let i = 0; i < 2; i++) expect(codesOf(await gate.check(refunded))).not.toContain("unsupported_refund_promise");
    expect((await gate.check({ ...refunded, customer_context: { refund_status: "rejected" } })).decision).toBe("block");
    expect(requests).toMatchObject([
      { url: "/tickets/a%2F..%2Fb%3Fc%3D1", headers: { authorization: "Bearer made-up" } },
    ]);
  });

  test.each([200, 500])("a field that the loader owns overrides the request's, also after a %i", async (status) => {
    const { gate } = await gateFor((_, response) => sendJson(response, { data: { refund: "rejected" } }, status), {
      owns: ["refund_status"],
    });
    expect((await gate.check({ ...refunded, customer_context: { refund_status: "succeeded" } })).decision).toBe(
      "block",
    );
  });

  test("read a history page by page", async () => {
    const pages = {
      "/tickets/7": { items: [{ by: "staff", body: "Hi" }], next: "c2" },
      "/tickets/7?cursor=c2": { items: [{ by: "user", body: "I was hacked." }], next: null },
    };
    const history = {
      items: "items",
      text: "body",
      role: "by",
      roles: { user: "customer", staff: "agent" },
      next_page: "next",
      page_parameter: "cursor",
    };
    const { gate } = await gateFor(({ url }, response) => sendJson(response, pages[url]), { fields: {}, history });
    expect((await gate.check({ ticket_id: "7", draft_reply: "Could you say more?" })).route).toMatchObject({
      action: "escalate",
      team: "security",
    });
  });

  test.each([
    ["an error", (_, response) => sendJson(response, {}, 500), "7", /answered 500/],
    ["a redirect", (_, response) => response.writeHead(302, { location: "/other" }).end(), "7", /answered 302/],
    ["HTML", (_, response) => response.end("<html>"), "7", /not usable JSON/],
    ["silence", never, "7", /in time/],
    ["no ticket id", never, undefined, /no ticket_id/],
    ["an id of dots", never, "..", /not usable in a URL/],
  ])("a required source gives review on %s, and an optional one a warning", async (_, handle, ticket_id, why) => {
    for (const required of [true, false]) {
      const verdict = await (
        await gateFor(handle, { required, timeout_ms: handle === never ? 100 : 10_000 })
      ).gate.check({ ...GOOD, ticket_id });
      expect(verdict).toMatchObject({ decision: required ? "review" : "send", warnings: [expect.stringMatching(why)] });
      expect(verdict.route.reason.includes('"crm"')).toBe(required);
    }
  });
});
