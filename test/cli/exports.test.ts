import { join } from "node:path";
import { expect, test } from "vitest";
import { readRows } from "../../cli/rows/read-rows.ts";
import { timeIn } from "../../shared/basics/written-time.ts";
import { createGate } from "../../workers/index.ts";
import { GOOD } from "../support/cases.ts";
import { folderWith, runCommand } from "../support/fleet.ts";

async function rowsIn(name, content, options = {}) {
  const rows = [];
  const file = join(folderWith({ [name]: content }), name);
  for await (const row of readRows(file, "draft_reply", { encoding: "utf-8", map: [], ...options }, () => {}))
    rows.push(row.value ?? `${row.place}: ${row.error.message}`);
  return rows;
}
const messagesIn = (lines, options) => rowsIn("a.csv", lines.join("\n"), { messages: true, ...options });

test("a table of messages, in any order, gives one check for each public reply to a customer", async () => {
  const rows = await messagesIn([
    "Тикет;Дата;Роль;Автор;Публичный;Теги;Текст",
    "7;21.12.2026 10:09;Оператор;Мария;да;;Уже в пути.",
    "8;21.12.2026 09:00;оператор;Олег;да;;Дарим скидку!",
    "7;21.12.2026 10:05;Оператор;Мария;нет;;Склад задержал",
    "7;21.12.2026 10:01;Система;;да;;Тикет назначен",
    "7;21.12.2026 10:09;Клиент;Иван;да;;Алло?",
    "7;21.12.2026 10:12;Оператор;Олег;да;;Трек пришлём.",
    "7;21.12.2026 10:00;Клиент;Иван;да;доставка;Где заказ?",
  ]);
  const shown = rows.map(({ history, ...rest }) => ({
    ...rest,
    history: history.map(({ role, text }) => `${role}: ${text}`),
  }));
  const ticket = { ticket_id: "7", tags: ["доставка"], customer_message: "Где заказ?\n\nАлло?" };
  expect(shown).toEqual([
    { ...ticket, case_id: "7", author: "Мария", draft_reply: "Уже в пути.", history: ["note: Склад задержал"] },
    {
      ...ticket,
      case_id: "7#2",
      author: "Олег",
      draft_reply: "Трек пришлём.",
      history: ["customer: Где заказ?", "note: Склад задержал", "customer: Алло?", "agent: Уже в пути."],
    },
  ]);
});

test("a ticket with a row that cannot be placed gives its error, and the others go on", async () => {
  const rows = await messagesIn(
    [
      "no,who,seen,when,what",
      "1,guest,yes,,Hi",
      "1,agent,yes,,Hello",
      "2,user,maybe,,Hi",
      "3,user,yes,soon,Hi",
      ",user,yes,,Hi",
      "4,user,,,Hi",
      "4,bot,,,Hello",
    ],
    { map: ["ticket_id=no,role=who,public=seen,at=when,text=what"] },
  );
  expect(rows).toEqual([
    expect.stringMatching(/^row 6: .*no ticket_id/),
    expect.stringMatching(/^row 2: The role "guest"/),
    expect.stringMatching(/^row 4: "maybe"/),
    expect.stringMatching(/^row 5: "soon"/),
    expect.objectContaining({ ticket_id: "4", customer_message: "Hi", draft_reply: "Hello" }),
  ]);
});

test("where day and month are ambiguous it says so, unless the column or --dates settles it", async () => {
  const lines = ["ticket_id,at,role,text", "1,04/03/2027 10:00,agent,Hello", "1,03/04/2027 10:00,customer,Hi"];
  await expect(messagesIn(lines)).rejects.toThrow(/"04\/03\/2027 10:00" in row 2.*--dates/);
  expect(await messagesIn(lines, { dates: "mdy" })).toHaveLength(1);
  await expect(messagesIn(lines, { dates: "dmy" })).rejects.toThrow("nothing to check");
  expect(await messagesIn([...lines, "2,03/25/2027 10:00,customer,Hi"])).toHaveLength(1);

  const due = "draft_reply,sla_due_at\nHello,03/04/2027";
  expect(await rowsIn("a.csv", due, { dates: "dmy" })).toMatchObject([{ sla_due_at: "2027-04-03" }]);
  const gate = createGate({ env: {} });
  await expect(gate.check({ ...GOOD, sla_due_at: "03/04/2027" })).rejects.toThrow(
    /sla_due_at could have the day or the month first/,
  );
  expect((await gate.check({ ...GOOD, sla_due_at: "21.12.2020 10:00" })).issues).toMatchObject([
    { code: "sla_breach" },
  ]);
});

test.each([
  ["2027-03-01T12:00:00Z", "2027-03-01T12:00:00Z"],
  ["01.03.2027 9:05", "2027-03-01T09:05:00"],
  ["1.3.27", "2027-03-01"],
  ["3/25/2027 12:30:15 AM", "2027-03-25T00:30:15"],
  ["25/03/2027 14:00 +03:00", "2027-03-25T14:00:00+03:00"],
  ["03/03/2027", "2027-03-03"],
  ["2027/03/01 14:00 UTC", "2027-03-01T14:00:00Z"],
  ["09/Mar/26 1:10 PM", "2026-03-09T13:10:00"],
  ["Monday, March 1, 2027", "2027-03-01"],
  ["1 мая 2027 г., 12:00", "2027-05-01T12:00:00"],
  ["46447.5", "2027-03-01T12:00:00"],
  ["1803902400", "2027-03-01T12:00:00.000Z"],
  ...["03/04/2027", "31.02.2027", "25/25/2027", "01.03.2027 25:00", "March 2027", "soon", "7", ""].map((text) => [
    text,
    undefined,
  ]),
])("the time %j is %s", (written, time) => expect(timeIn(written)).toBe(time));

test("of repeated Comment cells the last is the draft and the others are history, with no date or author in them", async () => {
  const rows = await rowsIn(
    "jira.csv",
    [
      "Issue key,Labels,Labels,Watchers,Watchers,Description,Comment,Comment,Comment",
      'H-1,shop,web,a,b,Can I return it?,09/Mar/26 11:10 AM;agent-1;Which order?,09/Mar/26 11:20 AM;buyer;No. 12,"09/Mar/26 11:40 AM;agent-1;Yes; post it."',
      "H-2,shop,,,,When do you open?,09/Mar/26 12:02 PM;agent-2;At ten.,,",
      "H-3,,,,,Hi,Open; come in; welcome,,",
    ].join("\n"),
    { map: ["ticket_id=Issue key", "tags=Labels", "customer_message=Description", "draft_reply=Comment"] },
  );
  expect(rows).toMatchObject([
    {
      tags: "shop, web",
      author: "agent-1",
      customer_message: "No. 12",
      draft_reply: "Yes; post it.",
      history: [
        { role: "customer", text: "Can I return it?" },
        { role: "agent", text: "Which order?", at: "2026-03-09T11:10:00" },
      ],
    },
    { author: "agent-2", customer_message: "When do you open?", draft_reply: "At ten." },
    { draft_reply: "Open; come in; welcome" },
  ]);
});

test("what the reporter wrote after the last answer is no draft", async () => {
  const rows = await rowsIn(
    "jira.csv",
    "Reporter Id,Description,Comment,Comment\nbuyer,Where is it?,09/Mar/26 11:10 AM;agent-1;On its way.,09/Mar/26 11:20 AM;buyer;Useless.",
    { map: ["customer_message=Description", "draft_reply=Comment"] },
  );
  expect(rows).toMatchObject([{ customer_message: "Where is it?", draft_reply: "On its way." }]);
});

test.each([
  ["Private", "false", "true"],
  ["Внутренний", "нет", "да"],
  ["Visibility", "public", "internal"],
])("a column named %s tells a note from a reply", async (column, reply, note) => {
  const rows = await messagesIn([
    `Ticket,Role,Text,${column}`,
    `1,customer,Hello?,${reply}`,
    `1,agent,Watch out,${note}`,
    `1,agent,Hi.,${reply}`,
  ]);
  expect(rows).toMatchObject([{ draft_reply: "Hi.", history: [{ role: "note", text: "Watch out" }] }]);
});

test("Zendesk's export is read as it is, with or without --messages", async () => {
  const comment = (author_id, body, minute, more) => ({
    author_id,
    body,
    public: true,
    created_at: `2027-03-01T10:0${minute}:00Z`,
    ...more,
  });
  const people = { requester: { id: 1, name: "Buyer" }, assignee: { id: 2, name: "Emma", role: "agent" } };
  const lines = [
    {
      id: 11,
      tags: ["returns"],
      ...people,
      comments: [
        comment(2, "We have refunded you.", 3, { html_body: "<p>We have refunded you.</p>" }),
        comment(1, "I want my money back", 0),
        comment(-1, "Your request was received", 1),
        comment(2, "Ask billing", 2, { public: false }),
      ],
    },
    { id: 12, ...people, comments: [{ error: "MaximumCommentsSizeExceeded" }] },
  ];
  const content = lines.map((line) => JSON.stringify(line)).join("\n");
  expect(await rowsIn("export.json", content)).toMatchObject([
    {
      ticket_id: "11",
      author: "Emma",
      tags: ["returns"],
      draft_reply: "<p>We have refunded you.</p>",
      history: [{ role: "note" }],
    },
    expect.stringMatching(/line 2: Zendesk left out the comments of ticket 12/),
  ]);
  const { lines: printed } = await runCommand(["check", "-", "--messages", "--json"], { input: content });
  expect(printed).toMatchObject([{ case_id: "11", decision: "block" }, { error: { place: "line 2" } }]);
});

test.each([0, 2])(
  "Zendesk's tickets are read from one list with its users beside it, at an indent of %i",
  async (indent) => {
    const comments = [
      { author_id: 1, body: "Where is it?" },
      { author_id: 2, body: "On its way." },
    ];
    const users = [
      { id: 1, role: "end-user" },
      { id: 2, name: "Emma" },
    ];
    const content = JSON.stringify({ count: 2, tickets: [{ id: 11, comments }, { id: 12 }], users }, null, indent);
    expect(await rowsIn("tickets.json", content)).toMatchObject([
      { ticket_id: "11", author: "Emma", customer_message: "Where is it?", draft_reply: "On its way." },
      "item 2: The ticket's fields are not those of a Zendesk export.",
    ]);
  },
);
