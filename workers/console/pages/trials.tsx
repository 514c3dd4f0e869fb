import { Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import type { VNode } from "preact";
import { FOR_EXCEL } from "../../../shared/basics/csv.ts";
import type { JsonObject } from "../../../shared/basics/json.ts";
import { isObject, parseJson } from "../../../shared/basics/json.ts";
import { RESULT_COLUMNS, resultRowOf } from "../../../shared/evaluation/result-sheet.ts";
import { nameOf } from "../../../shared/files/table.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import type { Services } from "../services.ts";
import { columnsOf, rowsOfSheet } from "../trial-sheet.ts";
import { ColumnsPage } from "../views/columns.tsx";
import { noteIn } from "../views/reasons.ts";
import { TrialPage, TrialRowPage, trialReport } from "../views/trial.tsx";
import type { TryProps } from "../views/try.tsx";
import { ENCODINGS, TryPage } from "../views/try.tsx";
import { countIn, type Form, linesIn } from "./forms.ts";
import { refusalToShow, type Site } from "./site.ts";

/** Each line of "name: value" is one field of the ticket's records. */
function recordsIn(facts: string | undefined): JsonObject | undefined {
  const whole = parseJson(facts ?? "");
  if (isObject(whole)) return whole;
  const pairs = linesIn(facts).map(
    (line, i) => /^([^:]{1,60}):\s*(.+)/.exec(line)?.slice(1) ?? [`note_${i + 1}`, line],
  );
  return pairs.length > 0 ? Object.fromEntries(pairs.map(([name, value]) => [nameOf(name), value])) : undefined;
}

const pastedIn = ({ customer_message, draft_reply, facts, source, profile }: Form): JsonObject => ({
  customer_message,
  draft_reply: draft_reply?.replace(/\r\n/g, "\n"),
  customer_context: recordsIn(facts),
  retrieved_sources: source ? [{ source_id: "source", text: source }] : undefined,
  profile,
});

export function addTrialPages(site: Site, { trials, runs, pipeline, currentConfig, config }: Services): void {
  const profiles = config.profileNames;
  const tryPage = async (more: Partial<TryProps> = {}): Promise<VNode> => (
    <TryPage profiles={profiles} trials={await trials.list()} {...more} />
  );

  site.for("lead", "GET", "/try", async () => ({ page: await tryPage() }));

  site.for("lead", "POST", "/try/draft", async ({ form }) => ({
    page: await tryPage({
      typed: form,
      tried: await pipeline.tryOut(pastedIn(form), await currentConfig()).catch(refusalToShow),
    }),
  }));

  site.upload("/try", async ({ files: [file], form, user }) => {
    if (!file) return { redirect: "/review/try" };
    const encoding = ENCODINGS.find((each) => each === form.encoding) ?? "utf-8";
    const id = await runs.upload(file, encoding, user).catch(refusalToShow);
    return typeof id === "string"
      ? { redirect: `/review/try/${id}` }
      : { status: id.status, page: await tryPage({ failed: { name: file.name, refusal: id } }) };
  });

  site.for("lead", "GET", "/try/:id", async ({ id, form }) => {
    const trial = await runs.get(id);
    if (trial.state === "uploaded" || form.columns) {
      const content = await runs.contentOf(id);
      const sheets = "table" in content ? content.sheets : undefined;
      return {
        page: <ColumnsPage trial={trial} profiles={profiles} columns={columnsOf(content)} sheets={sheets} typed={{}} />,
      };
    }
    const [row] = form.row ? await trials.rows(id, countIn(form.row) ?? 0, 1) : [];
    if (row?.checked)
      return { page: <TrialRowPage trial={trial} index={countIn(form.row) ?? 0} line={row.line} {...row.checked} /> };
    const isOutdated = trial.policy_version !== (await currentConfig()).version;
    const lines = trial.state === "running" ? [] : await trials.lines(id);
    return {
      page: (
        <TrialPage
          trial={trial}
          lines={lines}
          show={form.show}
          from={countIn(form.from) ?? 0}
          isOutdated={isOutdated}
        />
      ),
    };
  });

  site.for("lead", "POST", "/try/:id", async ({ id, form }) => {
    const content = await runs.contentOf(id);
    const columns = columnsOf(content).map((column, i) => ({
      ...column,
      field: form[`column_${i}`] ?? "",
    }));
    const dates = (["dmy", "mdy"] as const).find((order) => order === form.dates);
    const refusal = await rowsOfSheet(content, columns, dates)
      .then((rows) => runs.start(id, form.profile ?? "default", rows))
      .catch(refusalToShow);
    return refusal
      ? {
          status: refusal.status,
          page: (
            <ColumnsPage
              trial={await runs.get(id)}
              profiles={profiles}
              columns={columns}
              typed={form}
              refusal={refusal}
            />
          ),
        }
      : { redirect: `/review/try/${id}` };
  });

  site.for("lead", "POST", "/try/:id/again", async ({ id, user }) => ({
    redirect: `/review/try/${await runs.repeat(id, user)}`,
  }));

  site.for("lead", "POST", "/try/:id/delete", async ({ id }) => {
    await trials.remove((await runs.get(id)).id);
    return { redirect: "/review/try" };
  });

  async function* sheetOf(id: string, language: Language): AsyncGenerator<string> {
    const options = { ...FOR_EXCEL, columns: RESULT_COLUMNS };
    yield stringify([], options);
    for await (const { line, checked } of runs.rowsOf(id)) {
      const row = checked
        ? resultRowOf(checked, language)
        : { decision: "error", issues: noteIn(language, line.error ?? "") };
      yield stringify([{ ...row, place: line.place }], { ...options, header: false, bom: false });
    }
  }

  site.for("lead", "GET", "/try/:id/report.csv", async ({ id, language }) => ({
    download: Readable.from(sheetOf((await runs.get(id)).id, language)),
    name: "draftgate-report.csv",
    type: "text/csv; charset=utf-8",
  }));

  site.for("lead", "GET", "/try/:id/report.html", async ({ id, language }) => ({
    download: Readable.from(trialReport(await runs.get(id), runs.rowsOf(id), language)),
    name: "draftgate-report.html",
    type: "text/html; charset=utf-8",
  }));
}
