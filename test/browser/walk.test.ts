// The walk of docs/lead.md and docs/lead.ru.md. With PICTURES=1 it also takes their pictures.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { parse } from "csv-parse/sync";
import { expect, inject, onTestFinished, test } from "vitest";
import { textOf } from "../../shared/messages/catalog.ts";
import { openBrowser } from "../support/desk.ts";
import { clientFor, folderWith } from "../support/fleet.ts";
import { PASSWORD } from "../support/review.ts";

const atDesk = await openBrowser();
const SHOP = "test/fixtures/shop";

/** What `npm start` runs once it has built, with nothing set but a port and an empty data folder. */
async function freshStart() {
  const env = { PATH: process.env.PATH, ...inject("redisServerEnv"), PORT: "0", DRAFTGATE_DATA: folderWith() };
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/start.ts"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => child.kill() && once(child, "close"));
  for await (const line of createInterface({ input: child.stdout }))
    if (line.includes('"msg":"started"')) {
      child.stdout.resume();
      return clientFor(JSON.parse(line).url);
    }
  throw new Error("npm start did not start.");
}

const WORDS = {
  en: [
    "arrive*, deliver*, with you",
    "estimated",
    "Say that a delivery date is estimated.",
    "When does the van come?",
    "The courier delivers to your street on Friday.",
  ],
  ru: [
    "достав*, привез*, придёт",
    "ориентировочн*",
    "Назовите дату доставки ориентировочной.",
    "Когда приезжает машина?",
    "Доставка в ваш район бывает в пятницу.",
  ],
};

test.each(["en", "ru"])(
  "in %s, a lead goes from a fresh start to a report, a new company rule and a changed verdict",
  { timeout: 120_000 },
  async (language) => {
    const say = (key, values) => textOf({ key, values }, language);
    const [words, exception, message, question, draft] = WORDS[language];
    const fleet = await freshStart();
    const desk = await atDesk(fleet, {
      path: "/",
      hasLogin: false,
      locale: language,
      viewport: { width: 1180, height: 760 },
    });
    const { page, press, follow, upload, saved, text } = desk;
    const picture = (name) => process.env.PICTURES && page.screenshot({ path: `docs/images/${name}.${language}.png` });
    const fill = (key, value) => page.getByLabel(say(key)).first().fill(value);
    const countOf = async (decision) => Number(await text(`.tile:has(a[href*="%3A${decision}"]) strong`));

    await fill("login.name", "lead");
    await fill("login.password", PASSWORD);
    await press(say("login.first_title"));

    await follow(say("knowledge.title"));
    await upload(...readdirSync(`${SHOP}/help-centre`).map((name) => `${SHOP}/help-centre/${name}`));
    expect(await text("[role=status]")).toBe(say("knowledge.added", { count: 16 }));
    await picture("knowledge");

    await follow(say("try.title"));
    await upload(`${SHOP}/messages.csv`);
    expect(await page.locator(".column select").evaluateAll((all) => all.map(({ value }) => value))).toEqual(
      "ticket_id at author role public channel tags draft_reply".split(" "),
    );
    await picture("columns");
    await press(say("try.start"));
    await page.waitForSelector(".tiles", { timeout: 60_000 });
    await picture("report");
    const sent = await countOf("send");
    const rows = parse(await saved(say("history.save")), { bom: true, columns: true });
    expect([rows.length, rows.filter(({ decision }) => decision === "send").length]).toEqual([62, sent]);
    expect(sent).toBeGreaterThan(15);
    expect((await saved(say("trial.save_page"))).match(/<details class="card">/g)).toHaveLength(62 - sent);
    const report = page.url();

    const request = {
      customer_message: question,
      draft_reply: draft,
      retrieved_sources: [{ source_id: "courier", text: draft }],
    };
    expect(await fleet.check(request)).toMatchObject({ decision: "send", issues: [] });
    await follow(say("policy.title"));
    await page.getByText(say("rule_form.add")).click();
    await page.fill('[name="rule.0.id"]', "estimated_dates");
    await fill("rule_form.words", words);
    await page.selectOption('[name="rule.0.when.has"]', "date");
    await page.fill('[name="rule.0.unless.words"]', exception);
    await fill("rule_form.message", message);
    await picture("rule");
    await press(say("policy.preview"));
    expect(await text(".preview .row")).toContain("+ estimated_dates");
    await picture("preview");
    await press(say("policy.save"));
    expect(await text("[role=status]")).toBe(say("policy.saved", { number: 2 }));
    expect(await fleet.check(request)).toMatchObject({
      decision: "edit",
      issues: [{ code: "estimated_dates", message }],
    });

    await page.goto(report);
    await press(say("trial.again"));
    await page.waitForSelector(".tiles", { timeout: 60_000 });
    await follow(/estimated_dates/);
    expect(await text("main")).toContain(message);
    await picture("verdict");

    // Only the two checks that came through the API were traffic.
    expect((await fleet.get("/v1/quality")).body.total.cases).toBe(2);
    await expect.poll(async () => (await fleet.get("/v1/checks")).body.items.length, { timeout: 10_000 }).toBe(2);
    expect((await fleet.get("/v1/changes")).body.changes.map(({ by, kind }) => `${by} ${kind}`)).toEqual([
      "lead settings",
      "lead uploaded",
      "lead first_login",
    ]);
  },
);
