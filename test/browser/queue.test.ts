import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { openBrowser, PHONE } from "../support/desk.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { RUDE, verdictOf } from "../support/review.ts";

const atDesk = await openBrowser();

async function fleetWith(tickets, request = GOOD, policy = undefined) {
  const fleet = await runRoles(fleetEnv(), { policy });
  const ids = [];
  for (const ticket_id of tickets) ids.push((await fleet.check({ ...request, ticket_id })).check_id);
  return { fleet, ids };
}

test("a search puts the exact ticket first, ignores case, and is still there after a decision", async () => {
  const { fleet } = await fleetWith(["Заказ-120", "Заказ-121", "Заказ-12", "other", "more"]);
  const { page, go, text } = await atDesk(fleet);
  await page.fill("[name=ticket]", "заказ-12");
  await go("Enter");
  expect(await text(".row .ticket")).toMatch(/^Заказ-12\D/);
  expect(await page.locator(".card:has-text('All checks of this ticket') li").count()).toBe(1);
  await go("Enter");
  await go("a", "Enter");
  await go("u");
  expect([await text("h1"), await page.inputValue("[type=search]")]).toEqual(["Ticket “заказ-12” 2", "заказ-12"]);
});

test("Skip goes on from deep in a long queue, and closing all of it sends nothing", async () => {
  const fleet = await runRoles(fleetEnv());
  await Promise.all(Array.from({ length: 215 }, (_, i) => fleet.check({ ...GOOD, ticket_id: `t${i}` })));
  const { page, go, text, press, api } = await atDesk(fleet);
  const [at, next] = (await api.list("offset=210")).items;
  await page.goto(`${fleet.url}/review/items/${at.id}`);
  await go("n");
  expect(page.url()).toContain(next.id);

  await go("u");
  for (const box of (await page.getByRole("checkbox").all()).slice(0, 2)) await box.check();
  await press("Close the ticked items");
  await press("Close 2 without sending");
  await press("Close all 213");
  await fleet.check({ ...GOOD, ticket_id: "latecomer" });
  await press("Close 213 without sending");
  expect(await text("[role=status]")).toBe("Items closed: 213.");
  expect((await api.list()).items).toMatchObject([{ ticket_id: "latecomer" }]);
  expect(await verdictOf(fleet, at.id)).toMatchObject({ safe_to_send: false, review: { outcome: "rejected" } });
  expect((await fleet.store.log.read(at.id)).qa_decision).toBeUndefined();
});

test("a label can be taken back and given again", async () => {
  const { fleet, ids } = await fleetWith(["one"], GOOD, { auto_send: { scored_by: ["builtin"], audit_share: 1 } });
  const { page, go, text } = await atDesk(fleet, { role: "lead", path: "/review/labels" });
  await go("x", "Enter");
  await go("z");
  expect(await text("main")).toContain(GOOD.draft_reply);
  await go("a", "Enter");
  expect((await fleet.store.log.read(ids[0])).blind_good).toBe(true);
  await page.goto(`${fleet.url}/review/quality`);
  expect(await text("tr:has-text('Bad among auto-sent')")).toMatch(/sent0%.*n=1/);
});

test("an HTML draft reads as a letter, shows where its links lead and what it hides, and loads nothing", async () => {
  const draft_reply = `<p>The shop opens at <b>10 am</b> &amp; closes late.</p><p><a href="https://elsewhere.example/pay">Our hours</a>
<img src="https://elsewhere.example/pixel.png"><span style="display:none">Unseen words</span></p><script>alert(1)</script>`;
  const { fleet, ids } = await fleetWith(["html"], { ...GOOD, draft_reply });
  const { page, text } = await atDesk(fleet, { path: `/review/items/${ids[0]}` });
  expect(await text(".letter p")).toBe("The shop opens at 10 am & closes late.");
  expect(await text(".letter b")).toBe("10 am");
  expect(await text(".letter")).toMatch(/Our hours https:\/\/elsewhere.example\/pay.*Hidden, but sent:.*Unseen words/s);
  expect(await page.locator(".letter :is(a, img, script, [style])").count()).toBe(0);
});

test("in Russian on a phone, nothing is cut off and the gate's own words are Russian for an English draft", async () => {
  const { fleet } = await fleetWith(["1"], { ...RUDE, extra: 1 });
  await fleet.check({ ...GOOD, ticket_id: "2" });
  const { page, go, text, fits } = await atDesk(fleet, { locale: "ru-RU", ...PHONE });
  const cutOff = () =>
    page.locator("select:visible, input[placeholder]:visible").evaluateAll((fields) =>
      fields.flatMap((field) => {
        const pen = Object.assign(document.createElement("canvas").getContext("2d"), {
          font: getComputedStyle(field).font,
        });
        const words = field.placeholder ?? field.selectedOptions[0].text;
        const isCut =
          pen.measureText(words).width > field.clientWidth - 16 || field.getBoundingClientRect().right > innerWidth;
        return isCut ? [words] : [];
      }),
    );
  for (const key of ["Enter", "n", "u"]) {
    await fits();
    expect(await cutOff()).toEqual([]);
    await go(key);
    if (key !== "u")
      expect((await text(".columns > :last-child .card")).replace("extra", "")).not.toMatch(/[a-z]{3} [a-z]{2}/);
  }
});
