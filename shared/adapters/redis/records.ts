import { hashOf } from "../../basics/hash.ts";
import { DAY_MS, MINUTE_MS } from "../../basics/time.ts";
import { InputError } from "../../domain/input-error.ts";
import type { Records } from "../../domain/ports/records.ts";
import { BacklogFull } from "../../domain/ports/records.ts";
import type { ReviewItem } from "../../domain/review.ts";
import type { Submission } from "../../domain/submission.ts";
import { isValidationId } from "../../domain/submission.ts";
import { caselessKey, ticketKey } from "../../domain/ticket-key.ts";
import { STAGES } from "../../domain/topology.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { controlsOf } from "./controls.ts";
import { checkRecordOf, checkResultOf, named } from "./fields.ts";
import { laterFormat, outcomeToStore, storedOutcomes, storedSubmission, submissionToStore } from "./formats.ts";
import { listingOf } from "./items.ts";
import {
  BEGIN,
  CLAIM,
  CLAIM_ATTEMPT,
  COUNT_REQUEST,
  FINISH,
  NOTE_JOB,
  READ,
  TAKE_DUE,
  WRITE_OUTCOME,
} from "./record-scripts.ts";
import { asJson, fromJson, orUnavailable, scriptsOn } from "./script.ts";

/** How soon a check is looked at for a lost job, and again after a sweeper took it. */
const LOOK_AGAIN_MS = 3000;

/** Bulk checks wait for minutes as a matter of course, and each look at a whole backlog takes CPU from draining it. */
const FIRST_BULK_LOOK_MS = 5 * MINUTE_MS;

/** Bulk work may fill only this much of the backlog, so that it never shuts live checks out. */
const BULK_SHARE = 0.9;

const firstLookAt = ({ received_at, deadline_at }: Submission<unknown>, isBulk = false): number =>
  Math.min(deadline_at, received_at + (isBulk ? FIRST_BULK_LOOK_MS : LOOK_AGAIN_MS));

export const doneChannel = (prefix: string): string => `${prefix}:done`;

const stagesIn = (list: string): string[] => list.split(",").slice(0, -1);

export function createRecords(connections: Connections, config: Config): Records {
  const { DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL, DRAFTGATE_LOCAL_MODEL, DRAFTGATE_MAX_BACKLOG } =
    config.environment;
  const script = scriptsOn(connections, config);
  const claim = script<[id: string, hash: string] | "backlog_full" | "no_policy">("claim", CLAIM);
  const claimAttempt = script<number>("claimAttempt", CLAIM_ATTEMPT);
  const noteJob = script<number>("noteJob", NOTE_JOB);
  const begin = script<[number, (string | null)[], string[], number] | string | null>("begin", BEGIN);
  const writeOutcome = script<[number, string] | null>("writeOutcome", WRITE_OUTCOME);
  const countRequest = script<number>("countRequest", COUNT_REQUEST);
  const finish = script<number>("finish", FINISH);
  const read = script<[(string | null)[], number, number, string[], string | null]>("read", READ);
  const takeDue = script<[string, string, string, string][]>("takeDue", TAKE_DUE);

  async function readWith(id: string, more: string[]): Promise<Parameters<typeof checkResultOf>> {
    const fields = ["format", "result", "review", "approved_text", "withdrawn", ...more];
    const [values, superseded, held, controls, item] = await read({ id, fields });
    const surroundings = {
      item: fromJson<ReviewItem>(item),
      isSuperseded: !isValidationId(id) && superseded === 1,
      isTicketHeld: held === 1,
      controls: controlsOf(controls),
    };
    return [named(fields, values), surroundings];
  }

  return {
    async claim(submission, { policy, key, ticket_id, space, profile = "default", supersedes, covers, owner, isBulk }) {
      const { id, input_hash, policy_version, received_at, deadline_at } = submission;
      const kind = id.split("_")[0];
      const sameness =
        key === undefined
          ? [kind, input_hash, policy_version, DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL, DRAFTGATE_LOCAL_MODEL]
          : [kind, key, ...(space === undefined ? [] : [space])];
      const terms = {
        id,
        hash: input_hash,
        received_at,
        deadline_at,
        supersedes,
        time: new Date().toISOString(),
        bulk: Number(Boolean(isBulk)),
        max_backlog: DRAFTGATE_MAX_BACKLOG * (isBulk ? BULK_SHARE : 1),
        key: hashOf(owner === undefined ? sameness : [...sameness, { owner }]),
        key_ms: key === undefined ? DAY_MS : undefined,
        ticket: ticket_id ? ticketKey({ id: ticket_id, space }) : undefined,
        caseless: ticket_id ? caselessKey({ id: ticket_id, space }) : undefined,
        profile,
        covers: covers?.join(),
        policy: policy_version,
        policy_ms: DAY_MS + config.environment.DRAFTGATE_DEADLINE_MS,
        first_look: firstLookAt(submission, isBulk),
      };
      const texts = asJson({ submission: submissionToStore(submission) });
      const first = await claim(terms, texts);
      const held = first === "no_policy" ? await claim(terms, { ...texts, policy: policy() }) : first;
      if (typeof held === "string") throw new BacklogFull();
      const [heldId, heldHash] = held;
      if (heldHash !== input_hash)
        throw new InputError(
          "idempotency_conflict",
          "idempotency_key was already used with another body. Use a new key for each new request, and send it in the body: a header loses letters that are not Latin.",
        );
      return heldId;
    },

    async claimAttempt(attempt, isBulk) {
      const { id, revises: original, received_at } = attempt;
      const terms = { id, original, received_at, first_look: firstLookAt(attempt, isBulk) };
      return (await claimAttempt(terms, asJson({ submission: submissionToStore(attempt) }))) === 1;
    },

    noteJob: async (id, jobId) => (await noteJob({ id }, { job: jobId })) === 1,

    async begin(id, stage) {
      const begun = await begin({ id, stage, seals: stage === "router" || stage === "sweeper" });
      if (typeof begun === "string") throw laterFormat(begun);
      if (!begun) return undefined;
      const [starts, [submission, bulk, ...outcomes], controls, held] = begun;
      return {
        submission: storedSubmission(JSON.parse(submission as string)),
        ...storedOutcomes(STAGES.flatMap((name, i) => (outcomes[i] ? [[name, JSON.parse(outcomes[i])]] : []))),
        size: (submission as string).length,
        starts,
        isBulk: bulk === "1",
        isTicketHeld: held === 1,
        controls: controlsOf(controls),
      };
    },

    policy: async (version) =>
      (await orUnavailable(connections.store.get(`${connections.prefix}:policy:${version}`))) ?? undefined,

    async writeOutcome(id, stage, outcome, stamp) {
      const written = await writeOutcome(
        { id, stage, next: STAGES[STAGES.indexOf(stage) + 1] ?? "" },
        asJson({ outcome: { ...outcomeToStore(stage, outcome), stamp } }),
      );
      return written ? { isFirst: written[0] === 1, finished: stagesIn(written[1]) } : undefined;
    },

    countRequest: (id, stage) => countRequest({ id, stage }),

    async finish(
      id,
      { result, stored, audit, keepsKey, quality, followUp: { item, onFinish, onClose, callback_url } },
    ) {
      const terms = {
        id,
        time: new Date().toISOString(),
        is_check: !isValidationId(id),
        ...quality,
        keeps_key: keepsKey,
        on_finish: onFinish.join(),
        opening: item && listingOf(item, onClose),
      };
      return (await finish(terms, { ...asJson({ result, stored, audit, item }), callback: callback_url })) === 1;
    },

    async read(id) {
      const [fields, surroundings] = await readWith(id, ["submission"]);
      const { submission } = fields;
      return checkResultOf(fields, surroundings) ?? (submission ? { submission: JSON.parse(submission) } : undefined);
    },

    readRecord: async (id) => checkRecordOf(...(await readWith(id, ["stored", "callback", "on_close"]))),

    async takeDue(most) {
      const now = Date.now();
      return (await takeDue({ now, most, lease_ms: LOOK_AGAIN_MS })).map(([id, deadline_at, bulk, finished]) => ({
        id,
        isOverdue: Number(deadline_at) <= now,
        isBulk: bulk === "1",
        finishedStages: stagesIn(finished),
      }));
    },
  };
}
