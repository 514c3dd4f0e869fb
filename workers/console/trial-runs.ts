import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inOrder } from "../../shared/basics/in-order.ts";
import { isObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Counts } from "../../shared/domain/ports/quality.ts";
import type { Trial, TrialRow } from "../../shared/domain/ports/trials.ts";
import type { SheetContent, UploadedFile } from "../../shared/domain/ports/uploads.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import type { User } from "../../shared/domain/review.ts";
import type { Decision } from "../../shared/domain/verdict.ts";
import { addCounts, checkCounts, labelCounts } from "../../shared/evaluation/counts.ts";
import { evalCaseOf, withoutLabels } from "../../shared/evaluation/eval-case.ts";
import type { Row } from "../../shared/files/row.ts";
import { fileFault } from "../../shared/files/row.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import { toPlain } from "../../shared/reading/text/plain.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import { pastDraftOf } from "./policy-preview.ts";
import type { ServicePorts } from "./services.ts";

/** Runs trials in this process, one at a time in the whole fleet. Each method throws a Refusal or an InputError. */
export interface TrialRuns {
  /** A trial whose process has ended comes as failed. */
  get(id: string): Promise<Trial>;
  /** Reads a sheet, and gives the id of a trial that waits for its columns to be confirmed. */
  upload(file: UploadedFile, encoding: string, user: User): Promise<string>;
  contentOf(id: string): Promise<SheetContent>;
  /** Gives way as soon as the run has begun. */
  start(id: string, profile: string, rows: Row[]): Promise<void>;
  /** Starts a new trial of the same rows under the policy as it is now, and gives its id. */
  repeat(id: string, user: User): Promise<string>;
  rowsOf(id: string): AsyncGenerator<TrialRow>;
}

/** A running trial writes at least this often, and one that has been silent for three times as long has lost its process. */
const BEAT_MS = 5000;
const WRITE_EVERY_MS = 300;
const MOST_STORED_CHARACTERS = 60_000_000;
const PART = 50;

/** A row to check, or one that stays as it was. */
type Job = (Row & { before?: Decision }) | { kept: TrialRow };

const gone = (): Refusal =>
  new Refusal(404, "trial_gone", "This trial is gone. An upload is kept for an hour, and a report for a day.");

const newTrial = (name: string, { name: by }: User): Trial => ({
  id: randomBytes(12).toString("hex"),
  name: name.slice(0, 200),
  by,
  at: Date.now(),
  state: "uploaded",
  profile: "default",
  total: 0,
  counts: {},
  beat_at: Date.now(),
});

function countsOf({ line, checked }: TrialRow): Counts {
  if (!checked) return { rows: 1, errors: 1 };
  const { verdict, accepts } = checked;
  const judged = { ...verdict.audit, ...verdict, route: verdict.route.action, issue_codes: line.codes };
  return {
    ...checkCounts(judged),
    ...(accepts.length > 0 && labelCounts(judged, { accepts })),
    rows: 1,
    moved: Number((line.before ?? line.decision) !== line.decision),
    without_sources: Number(line.codes.includes("unsupported_claim") && verdict.audit.sources.length === 0),
  };
}

export function createTrialRuns({
  trials,
  pipeline,
  currentConfig,
  readUpload,
  signal,
  logger,
}: ServicePorts): TrialRuns {
  async function get(id: string): Promise<Trial> {
    const trial = await trials.get(id);
    if (!trial) throw gone();
    const isLost = trial.state === "running" && Date.now() - trial.beat_at > 3 * BEAT_MS;
    return isLost ? { ...trial, state: "failed" } : trial;
  }

  async function contentOf(id: string): Promise<SheetContent> {
    const json = await trials.upload((await get(id)).id);
    if (!json) throw gone();
    return JSON.parse(json);
  }

  async function* rowsOf(id: string): AsyncGenerator<TrialRow> {
    for (
      let from = 0, part = await trials.rows(id, 0, PART);
      part.length > 0;
      part = await trials.rows(id, from, PART)
    ) {
      yield* part;
      from += PART;
    }
  }

  async function check(job: Job, profile: string, config: Config): Promise<TrialRow> {
    if ("kept" in job) return job.kept;
    const { place, before } = job;
    // Real checks go on between two rows.
    await nextTurn();
    try {
      if ("error" in job) throw job.error;
      const isLabelled = isObject(job.value) && String(job.value.expected_decision ?? "") !== "";
      const { accepts = [], request = withoutLabels(job.value) } = isLabelled ? evalCaseOf(job.value) : {};
      const { verdict, stored } = await pipeline.tryOut(isObject(request) ? { ...request, profile } : request, config);
      const { decision, score, issues, ticket_id } = verdict;
      const excerpt = toPlain(stored.request?.draft_reply?.slice(0, 1000) ?? "").text.slice(0, 200);
      const line = {
        place,
        name: ticket_id ?? "",
        excerpt,
        decision,
        score,
        before,
        codes: [...new Set(issues.map(({ code }) => code))],
      };
      return { line, checked: { verdict, stored, accepts } };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { line: { place, name: "", excerpt: "", codes: [], error: scrubbed(error.message) } };
    }
  }

  async function run(trial: Trial, jobs: Job[], config: Config): Promise<void> {
    const waiting: TrialRow[] = [];
    let [isWanted, characters, writing] = [true, 0, Promise.resolve()];
    const write = (): Promise<void> => {
      writing = writing.then(async () => {
        trial.beat_at = Date.now();
        isWanted = await trials.update(trial, waiting.splice(0));
      });
      return writing;
    };
    function* whileWanted(): Generator<Job> {
      for (const job of jobs) if (isWanted && !signal.aborted && characters < MOST_STORED_CHARACTERS) yield job;
    }
    const beat = setInterval(() => write().catch(() => {}), BEAT_MS);
    try {
      await inOrder(
        whileWanted(),
        config.environment.DRAFTGATE_MODEL ? 4 : 1,
        (job) => check(job, trial.profile, config),
        async (row) => {
          addCounts(trial.counts, countsOf(row));
          characters += JSON.stringify(row).length;
          waiting.push(row);
          if (Date.now() - trial.beat_at > WRITE_EVERY_MS) await write();
        },
      );
      trial.state = trial.counts.rows === trial.total ? "done" : "failed";
      if (characters >= MOST_STORED_CHARACTERS) trial.fault = textOf(messageOf("file.too_heavy"));
      await write();
    } finally {
      clearInterval(beat);
    }
  }

  async function begin(given: Trial, profile: string, jobs: Job[]): Promise<void> {
    const config = await currentConfig();
    config.profile(profile);
    const trial: Trial = {
      ...given,
      state: "running",
      profile,
      policy_version: config.version,
      total: jobs.length,
      counts: {},
      beat_at: Date.now(),
      fault: undefined,
    };
    if (!(await trials.begin(trial, Date.now() - 3 * BEAT_MS)))
      throw new Refusal(409, "trial_running", "Another trial is running. Wait until it is done, or delete it.");
    logger.info({ by: trial.by, rows: trial.total }, "trial started");
    run(trial, jobs, config).catch((error) => logger.error({ error: describeError(error) }, "trial failed"));
  }

  return {
    get,
    contentOf,
    rowsOf,

    async upload(file, encoding, user) {
      const content = await readUpload.sheet(file, encoding);
      if ("table" in content ? content.table.length < 2 : content.values.length === 0)
        throw fileFault("file.empty", { field: "draft_reply" });
      const trial = newTrial(file.name, user);
      await trials.create(trial, JSON.stringify(content));
      return trial.id;
    },

    start: async (id, profile, rows) => begin(await get(id), profile, rows),

    async repeat(id, user) {
      const { name, profile } = await get(id);
      const jobs: Job[] = [];
      for await (const { line, checked } of rowsOf(id)) {
        const [draft] = checked ? pastDraftOf("", checked, checked.accepts) : [];
        const value = draft && { ...draft.request, expected_decision: draft.accepts };
        jobs.push(
          value
            ? { place: line.place, value, before: line.decision }
            : { kept: { line: { ...line, before: line.decision }, checked } },
        );
      }
      const trial = newTrial(name, user);
      await trials.create(trial);
      await begin(trial, profile, jobs).catch(async (error) => {
        await trials.remove(trial.id);
        throw error;
      });
      return trial.id;
    },
  };
}
