import { deflateSync } from "node:zlib";
import { writeXlsx } from "hucre/xlsx";
import { expect, test } from "vitest";
import { codesOf, GOOD } from "../support/cases.ts";
import { openBrowser, PHONE } from "../support/desk.ts";
import { dump, fleetEnv, metric, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { never, startProvider } from "../support/provider.ts";
import { PASSWORD, startReceiver } from "../support/review.ts";

const atDesk = await openBrowser();
const asLead = (fleet, path, options) => atDesk(fleet, { role: "lead", path: `/review/${path}`, ...options });
const HOSTILE = "<img src=x onerror=alert(1)>";

test("each profile has its own uploads, which a worker in another process uses until they are removed", async () => {
  const [env, policy] = [fleetEnv(), { profiles: { outlet: {} } }];
  const fleet = await runRoles(env, { roles: ["gateway"], policy });
  await runRoles(env, { policy });
  const { page, upload, follow, press, text } = await asLead(fleet, "knowledge");
  const found = async (profile) => codesOf(await fleet.check({ ...GOOD, retrieved_sources: undefined, profile }));
  await upload([`${HOSTILE}.html`, "<h1>Hours</h1><p>The shop opens at 10 am on Saturdays.</p>"]);
  expect([await found("default"), await found("outlet")]).toEqual([[], []]);
  await follow(HOSTILE);
  expect(await text(".text")).toContain("# Hours");

  await page.goto(`${fleet.url}/review/knowledge?profile=outlet`);
  await upload(["часы.txt", "The shop opens at 8 am on Saturdays."]);
  expect([await found("default"), await found("outlet")]).toEqual([[], ["contradicted_claim"]]);
  await press("Remove часы.txt");
  expect(await found("outlet")).toEqual([]);
});

/** A small PDF whose one page unpacks to 600 MB. */
function packedPdf() {
  const packed = deflateSync(Buffer.alloc(600_000_000, " "), { level: 1 });
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/Contents 4 0 R>>",
  ];
  const head = `%PDF-1.4\n${objects.map((each, i) => `${i + 1} 0 obj${each}endobj\n`).join("")}4 0 obj<</Filter/FlateDecode/Length ${packed.length}>>stream\n`;
  return Buffer.concat([Buffer.from(head), packed, Buffer.from("\nendstream endobj\ntrailer<</Root 1 0 R>>")]);
}

test("a file that is broken, empty or too large is named with the reason, and harms neither the others nor a check", async () => {
  const fleet = await runRoles(fleetEnv());
  const { page, upload, text } = await asLead(fleet, "knowledge");
  const files = [
    ["broken.docx", "not a document", /damaged/],
    ["empty.html", "<p> </p>", /empty/],
    ["prices.xlsx", "x", /Save it as one of/],
    ["huge.txt", Buffer.alloc(10_000_001, "a"), /over 10 MB/],
    ["packed.pdf", packedPdf(), /too much time or memory/],
  ];
  const [, verdict] = await Promise.all([upload(...files, ["good.txt", "We open at ten."]), fleet.check(GOOD)]);
  expect(await page.locator("[role=alert]").allTextContents()).toEqual(
    files.map(([name, , why]) => expect.stringMatching(new RegExp(`^${name}.*${why.source}`))),
  );
  expect([verdict.decision, await text("[role=status]")]).toEqual(["send", expect.stringContaining("Files added: 1.")]);

  await upload(...Array.from({ length: 6 }, (_, i) => [`${i}.txt`, Buffer.alloc(8_500_000, "a")]));
  expect(await text("[role=alert]")).toContain("One upload may have 50 MB");
  expect((await fleet.store.policies.version()).edits.uploads.default).toMatchObject([{ name: "good.txt" }]);
});

test("a sheet's faults are told in the lead's language, and its columns can be corrected", async () => {
  const fleet = await runRoles(fleetEnv());
  const { page, upload, press, text, fits } = await asLead(fleet, "try", { locale: "ru-RU", ...PHONE });
  const inWindows1251 = Buffer.from([0xce, 0xf2, 0xe2, 0xe5, 0xf2, 0x0a, 0xc4, 0xe0]);
  for (const [file, said] of [
    [["a.xlsx", "nonsense"], "не книга XLSX"],
    [["a.csv", inWindows1251], "Выберите его кодировку"],
    [["a.csv", ""], "ни одного ответа"],
    [["a.csv", `reply\n${"Hi\n".repeat(20_000)}`], "больше 20000 строк"],
  ]) {
    await upload(file);
    expect(await text("[role=alert]")).toContain(said);
  }
  await upload([
    "week.csv",
    `Отчёт\nЧто спросили;Что сказали;Итог\nСпасибо!;Пожалуйста!;хорошо\nВерните деньги;Возврат уже сделали. ${HOSTILE};плохо\nАлло;;хорошо`,
  ]);
  await fits();
  await press("Проверить ответы");
  expect(await text("[role=alert]")).toContain("выберите столбец с текстом ответа");
  for (const [i, field] of ["customer_message", "draft_reply", "expected_decision"].entries())
    await page.selectOption(`[name=column_${i}]`, field);
  await press("Проверить ответы");
  await page.waitForSelector(".tiles");
  await fits();
  expect(await text("main")).toMatch(/Строк не удалось прочитать: 1.*100%.*n=1/s);
});

test("a workbook's unread sheets are named, and a role column makes each row a message, in either language", async () => {
  const { page, upload, press, text } = await asLead(await runRoles(fleetEnv()), "try");
  const rows = [
    ["Ticket", "From", "Body"],
    [1, "customer", "Thanks!"],
    [1, "agent", "You are welcome."],
  ];
  const sheets = ["Week 1", "Week 2"].map((name) => ({ name, rows }));
  await upload(["weeks.xlsx", await writeXlsx({ sheets })]);
  expect(await text(".notice")).toMatch(/Only the sheet "Week 1".*Week 2/);
  await page.selectOption("[name=column_1]", "role");
  await page.selectOption("[name=column_2]", "draft_reply");
  await page.getByText("Русский").click();
  await press("Проверить ответы");
  await page.waitForSelector(".tiles");
  expect(await page.locator(".rows .excerpt").allTextContents()).toEqual(["You are welcome."]);
});

test("a trial stores no check and no secret, counts in no figure, and tells nobody", async () => {
  const receiver = await startReceiver();
  const env = fleetEnv(receiver.env);
  const policy = { delivery: { destinations: [{ name: "crm", kind: "webhook", url: receiver.url }] } };
  const fleet = await runRoles(env, { policy });
  const { page, upload, press, follow, text } = await asLead(fleet, "try");
  const secret = madeUp("stripe");
  await page.fill("[name=customer_message]", "Where is my refund?");
  await page.fill("[name=draft_reply]", "We have refunded your order.");
  for (const [facts, decision] of [
    ["", "Block"],
    ["Refund status: succeeded", "Send"],
  ]) {
    await page.fill("[name=facts]", facts);
    await page.getByRole("button", { name: "Check the draft" }).press("Enter");
    await expect.poll(() => text("#verdict").catch(() => ""), { timeout: 10_000 }).toContain(decision);
  }
  await upload(["a.jsonl", JSON.stringify({ ...GOOD, draft_reply: `Use ${secret}.`, callback_url: receiver.url })]);
  await press("Check the replies");
  await page.waitForSelector(".tiles");
  await press("Check again");
  await page.waitForSelector(".tiles");
  await follow(/Leaked secret/);
  const keys = await dump(env);
  expect(keys.filter(({ key }) => /^(?:record|audit|items|quality|outbox|log$)/.test(key))).toEqual([]);
  expect(JSON.stringify(keys) + (await text("main"))).not.toContain(secret);
  expect([await metric(fleet, "draftgate_checks_total"), receiver.requests]).toEqual([0, []]);
});

test("a trial shows its progress, runs alone, and can be stopped", async () => {
  const provider = await startProvider(() => (provider.calls.length > 2 ? never() : undefined));
  const fleet = await runRoles(fleetEnv(provider.env), { policy: { models: { primary: { timeout_ms: 20_000 } } } });
  const { page, upload, press, follow, text } = await asLead(fleet, "try");
  const start = async () => {
    await follow("Try it");
    await upload(["a.json", JSON.stringify(Array(30).fill(GOOD))]);
    await press("Check the replies");
  };
  await start();
  const running = page.url();
  await page.getByText("Checked 2 of 30").waitFor();
  await start();
  expect(await text("[role=alert]")).toContain("Another trial is running");
  await page.goto(running);
  await press("Stop and delete");
  expect((await fleet.store.trials.list()).map(({ state }) => state)).toEqual(["uploaded"]);
});

test("the first login takes the gateway's own machine or its key, and can be made only once", async () => {
  const key = madeUp("token");
  const [open, keyed] = [await runRoles(fleetEnv()), await runRoles(fleetEnv({ DRAFTGATE_API_KEYS: key }))];
  async function make({ page, press }, fields) {
    for (const [name, value] of Object.entries({ name: "lead", password: PASSWORD, ...fields }))
      await page.fill(`[name=${name}]`, value);
    await press("Make the first login");
  }
  const proxied = await atDesk(open, { hasLogin: false, extraHTTPHeaders: { "x-forwarded-for": "203.0.113.9" } });
  await make(proxied);
  expect([await proxied.text("[role=alert]"), await open.store.users.list()]).toEqual([
    expect.stringContaining("own machine"),
    [],
  ]);

  const [first, second] = [await atDesk(keyed, { hasLogin: false }), await atDesk(keyed, { hasLogin: false })];
  await make(first, { key: "a guess" });
  expect(await keyed.store.users.list()).toEqual([]);
  await make(first, { key });
  await make(second, { key, name: "another" });
  expect(await second.text("[role=alert]")).toContain("There is a login already");
  expect(await keyed.store.users.list()).toEqual([{ name: "lead", role: "lead" }]);
});
