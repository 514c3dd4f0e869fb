import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { readRows } from "../../cli/rows/read-rows.ts";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { folderWith, runCommand } from "../support/fleet.ts";

const fileOf = (name, content) => join(folderWith({ [name]: content }), name);
const lines = (...rows) => rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n");

async function rowsIn(name, content, options = {}) {
  const rows = [];
  for await (const row of readRows(
    fileOf(name, content),
    "draft_reply",
    { encoding: "utf-8", map: [], ...options },
    () => {},
  ))
    rows.push(row.value ?? row.error.message);
  return rows;
}

describe("files as people save them", () => {
  const rows = [
    { customer_message: "Где заказ?", draft_reply: 'Он "в пути"; ждите,\nспасибо' },
    { customer_message: "Hi", draft_reply: "Hello\u2028there" },
  ];
  const csv = (separator) =>
    [["Customer Message", "DRAFT_REPLY"], ...rows.map(Object.values)]
      .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(separator))
      .join("\r\n");

  test.each([
    ["a.jsonl", `\ufeff${lines(rows[0], "", rows[1]).replaceAll("\n", "\r\n")}\r\n`],
    ["a.json", JSON.stringify(rows, null, 2)],
    ["a.json", rows.map((row) => JSON.stringify(row, null, 2)).join("\n")],
    ["a.txt", lines(...rows)],
    ["a.csv", csv(",")],
    ["a.CSV", `\ufeffReplies, last week;\r\n;\r\n${csv(";")}\r\n;\r\n`],
    ["a.csv", csv(", ")],
    ["a.txt", lines(...rows).replace("\n", "\r")],
    ["a.tsv", csv("\t")],
  ])("%s %#", async (name, content) => {
    expect(await rowsIn(name, content)).toEqual(rows);
  });

  test("a workbook with a title above its header", async () => {
    const workbook = await writeExcelFile([
      ["Last week", null],
      [null, null],
      ["Question", "Agent reply"],
      ...rows.map(Object.values),
    ]).toBuffer();
    expect(await rowsIn("a.xlsx", workbook, { map: ["draft_reply=Agent reply", "customer_message=question"] })).toEqual(
      rows,
    );
  });

  test("a stray cell in a workbook's last row and column costs only that row", async () => {
    expect(await rowsIn("a.xlsx", readFileSync("test/fixtures/far-cell.xlsx"))).toEqual([
      { draft_reply: "Yes." },
      expect.stringMatching(/more cells than the header/),
    ]);
  });

  test("a workbook's first sheet with the header is read, and a wrong --sheet lists the others", async () => {
    const workbook = await writeExcelFile([
      { sheet: "Cover", data: [["Last week"]] },
      { sheet: "Replies", data: [["draft_reply"], ["Yes."]] },
    ]).toBuffer();
    expect(await rowsIn("a.xlsx", workbook)).toEqual([{ draft_reply: "Yes." }]);
    await expect(rowsIn("a.xlsx", workbook, { sheet: "Drafts" })).rejects.toThrow(/only "Cover", "Replies"/);
  });

  test("another encoding is named, and then read", async () => {
    const bytes = Buffer.from([...Buffer.from("draft_reply\n"), 0xc4, 0xe0]);
    await expect(rowsIn("a.csv", bytes)).rejects.toThrow(/a\.csv is not UTF-8 text.*--encoding/);
    expect(await rowsIn("a.csv", bytes, { encoding: "windows-1251" })).toEqual([{ draft_reply: "Да" }]);
  });

  test.each([
    ["a.csv", "Question,Reply\na,b", /no draft_reply column, only "Question", "Reply".*--map/],
    ["a.csv", 'draft_reply\n"never closed', /quote that never closes/],
    ["a.csv", "draft_reply,Draft Reply\na,b", /two columns/],
    ["a.json", '[{"draft_reply": "a"}, {"draft_', /from item 2/],
    ["a.xlsx", "not a workbook", /not an XLSX/],
    ["a.json", '```json\n{"draft_reply": "a"}\n```', /Markdown fence/],
    ["a.jsonl", "\n", /holds no requests/],
  ])("%s with %j names its fault", async (name, content, message) => {
    await expect(rowsIn(name, content)).rejects.toThrow(message);
  });
});

describe("draftgate check", () => {
  test("gives one line for each row, in order, and goes on past a bad one", async () => {
    const input = lines(
      "{broken",
      { case_id: "a", ...GOOD, expected_decision: "send" },
      { case_id: "b" },
      { case_id: "c", ...REFUND_PROMISE },
    );
    const { status, lines: results, stderr } = await runCommand(["check", "-", "--json"], { input });
    expect(results).toMatchObject([
      { error: { code: "invalid_json", place: "line 1" } },
      { case_id: "a", decision: "send", warnings: [] },
      { case_id: "b", error: { code: "invalid_request" } },
      { case_id: "c", decision: "block" },
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("line 3, b: draft_reply is missing")]);
  });

  test("reads JSON, dotted columns and plain sources from cells", async () => {
    const csv =
      'customer_message;draft_reply;customer_context;customer_context.plan;retrieved_sources\nHi;We have refunded you.;"{""refund_status"": ""succeeded""}";pro;Refunds take a week.\n';
    expect((await runCommand(["check", fileOf("a.csv", csv), "--json"])).lines).toMatchObject([
      { decision: "send", warnings: [], audit: { sources: ["source"] } },
    ]);
  });

  test("--fail-on trips on that decision or a stricter one, and the output is safe for a terminal", async () => {
    const run = (request, decision) => runCommand(["check", "-", "--fail-on", decision], { input: lines(request) });
    const [clean, blocked, unknown] = await Promise.all([
      run(GOOD, "edit"),
      run({ ...REFUND_PROMISE, draft_reply: "Деньги вернём \u001b[2Jзавтра." }, "review"),
      run(GOOD, "bad"),
    ]);
    expect([clean.status, blocked.status, unknown.status]).toEqual([0, 1, 2]);
    expect(blocked.stdout).toMatch(/^BLOCK.*unsupported_refund_promise.*> Деньги вернём.*fix: /s);
    expect(blocked.stdout).not.toContain("\u001b");
  });

  describe("on a lead's sheet with no sources", () => {
    const card = ["4111", "1111", "1111", "1111"].join(" ");
    const sheet = `Date;Agent;Question;Reply\n1 May;=Ann;Do you ship?;Delivery takes 3 days.\n2 May;Bob;Which card?;It is ${card}.\n`;
    const map = ["--map", "draft_reply=Reply,customer_message=Question,author=Agent"];

    test("it ends with the issues' counts, the cure, and the columns that it did not read", async () => {
      const { stdout } = await runCommand(["check", fileOf("a.csv", sheet), ...map]);
      expect(stdout).toMatch(/pii_leak +1\n.*--skip-facts.*no such field: date\..*\n1 review, 1 block\n$/s);
      expect(stdout).not.toContain("Unknown field");
    });

    test("--skip-facts and --policy change the decisions, and --csv writes them with no secret or formula", async () => {
      const found = join(folderWith(), "found.csv");
      const decisions = async (...more) => {
        await runCommand(["check", fileOf("a.csv", sheet), ...map, "--skip-facts", "--csv", found, ...more]);
        return parse(readFileSync(found), { bom: true, columns: true });
      };
      expect(await decisions()).toMatchObject([
        { place: "row 2", author: "'=Ann", decision: "send", draft_reply: "Delivery takes 3 days." },
        { decision: "block", issue_codes: "pii_leak" },
      ]);
      expect(readFileSync(found, "utf8")).not.toContain(card);
      const [first] = await decisions("--policy", fileOf("policy.yaml", "forbidden_phrases: [delivery takes]"));
      expect(first).toMatchObject({ decision: "review", issue_codes: "forbidden_phrase" });
    });

    test("--csv never writes over the sheet itself", async () => {
      const file = fileOf("a.csv", sheet);
      expect(await runCommand(["check", file, ...map, "--csv", file])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("Name a new file"),
      });
      expect(readFileSync(file, "utf8")).toBe(sheet);
    });

    test.each([
      [["--map", "draft_reply=Answer"], /no column "answer", which --map names, only "Date", "Agent"/],
      [[...map, "--policy", "config"], /^config is a folder/],
    ])("%j says what is wrong", async (options, message) => {
      expect((await runCommand(["check", fileOf("a.csv", sheet), ...options])).stderr).toMatch(message);
    });
  });

  test("a missing file or a bad setting is exit 2 with the cause", async () => {
    const [missing, setting] = await Promise.all([
      runCommand(["check", "nowhere.csv"]),
      runCommand(["check", "-"], { env: { DRAFTGATE_DEADLINE_MS: "1m" } }),
    ]);
    expect(missing).toMatchObject({ status: 2, stderr: "nowhere.csv does not exist.\n" });
    expect(setting).toMatchObject({ status: 2, stderr: "Environment: DRAFTGATE_DEADLINE_MS must be a number.\n" });
  });
});

test("the shipped examples give the decisions that they are there to show", async () => {
  const decisions = async (command, file) =>
    (await runCommand([command, `config/examples/${file}`, "--json"])).lines.map(({ decision }) => decision);
  expect(await decisions("check", "drafts.jsonl")).toEqual([
    "send",
    "review",
    "block",
    "review",
    "edit",
    "escalate",
    "block",
  ]);
  expect(await decisions("validate", "outputs.jsonl")).toEqual([
    "auto_action",
    "human_review",
    "human_review",
    "clarification",
  ]);
});

test("the library loads neither BullMQ, ioredis nor Fastify", () => {
  const script = `await import("draftgate"); console.log(Object.keys((await import("node:module")).createRequire(process.cwd() + "/").cache).join())`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(loaded).toMatch(/node_modules\/ajv\//);
  expect(loaded).not.toMatch(/node_modules\/(?:bullmq|ioredis|fastify)\//);
});
