import type { Verdict } from "../../../shared/domain/verdict.ts";
import { type Answer, type Check, type Gateway, UNREACHABLE } from "./gateway.ts";
import { isSameText, type Memory, type Ticket } from "./helpdesk.ts";
import { approvedTextOf, standingOf } from "./standing.ts";
import type { LastCheck, Store } from "./state.ts";

/** The real checks of the reply that is being written. They are remembered across a reload. */
export interface Checks {
  /** Settles once what was remembered is back in the state. */
  restored: Promise<void>;
  /** The verdict on a text as it stands now. It makes a new check only where the last one does not cover the text. */
  verdictOn(text: string, ticket: Ticket): Promise<Answer<Verdict>>;
  /** Makes a check and does not wait for its verdict. It gives whether Draftgate took it. */
  record(text: string, ticket: Ticket): Promise<boolean>;
  /** Reports what went out for every check of this reply, and starts afresh. */
  close(finalText: string): void;
  stop(): void;
}

interface Remembered {
  ids: string[];
  last: LastCheck;
}

const WAIT_S = 4;
/** The gateway decides a live check within a minute by default. One that is pending past this is stuck. */
const PENDING_LIMIT_MS = 90_000;
const REVIEW_POLL_MS = 4000;
const NOT_FOUND = 404;

/** Counts the turns and does not quote them, since a page's "5 minutes ago" would void every approval. */
const situationOf = ({ history = [], attachments = [] }: Ticket): string =>
  JSON.stringify([history.filter(({ role }) => role !== "note").length, attachments.map(({ name }) => name)]);

/** Whether a check is about this text: as the agent wrote it, or as a reviewer approved it. */
export const isAbout = ({ text: checked, verdict }: LastCheck, text: string): boolean =>
  [checked, verdict && approvedTextOf(verdict)].some((each) => each !== undefined && isSameText(each, text));

const isGone = (answer: Answer<Check>): boolean => answer.kind === "refused" && answer.status === NOT_FOUND;

const isOutdated = (answer: Answer<Verdict>): boolean =>
  isGone(answer) || (answer.kind === "ok" && standingOf(answer.value) === "outdated");

export function startChecks(store: Store, gateway: Gateway, memory: Memory, ticketKey: string): Checks {
  const name = `reply ${ticketKey}`;
  let ids: string[] = [];

  async function reread({ id }: LastCheck, waitS: number): Promise<Answer<Check>> {
    const answer = await gateway.read(id, waitS);
    const { check, notice } = store.get();
    if (check?.id !== id || answer.kind !== "ok" || answer.value.status !== "done") return answer;
    // A reviewer's answer is newer than whatever the panel was saying.
    const isNews = answer.value.review?.at !== check.verdict?.review?.at && notice?.kind !== "checking";
    store.set({ check: { ...check, verdict: answer.value }, notice: isNews ? undefined : notice });
    return answer;
  }

  async function finished(check: LastCheck): Promise<Answer<Verdict>> {
    for (const limit = Date.now() + PENDING_LIMIT_MS; Date.now() < limit; ) {
      const answer = await reread(check, WAIT_S);
      if (answer.kind !== "ok") return answer;
      if (answer.value.status === "done") return { kind: "ok", value: answer.value };
    }
    return UNREACHABLE;
  }

  async function submit(text: string, ticket: Ticket, waitS: number): Promise<Answer<LastCheck>> {
    const answer = await gateway.check({ ...ticket, draft_reply: text }, waitS);
    if (answer.kind !== "ok") return answer;
    const last = { id: answer.value.check_id, text, situation: situationOf(ticket) };
    const check = { ...last, verdict: answer.value.status === "done" ? answer.value : undefined };
    ids = [...new Set([...ids, last.id])];
    store.set({ check });
    await memory.set(name, { ids, last } satisfies Remembered);
    return { kind: "ok", value: check };
  }

  async function newVerdict(text: string, ticket: Ticket): Promise<Answer<Verdict>> {
    const answer = await submit(text, ticket, WAIT_S);
    if (answer.kind !== "ok") return answer;
    return answer.value.verdict ? { kind: "ok", value: answer.value.verdict } : finished(answer.value);
  }

  async function verdictOn(text: string, ticket: Ticket): Promise<Answer<Verdict>> {
    const { check } = store.get();
    if (check && check.situation === situationOf(ticket) && isAbout(check, text)) {
      const answer = await finished(check);
      if (!isOutdated(answer)) return answer;
    }
    const answer = await newVerdict(text, ticket);
    // The same request replays its old check, even one that has left the review queue. A key of its own opens a new one.
    return isOutdated(answer)
      ? newVerdict(text, { ...ticket, idempotency_key: crypto.getRandomValues(new Uint32Array(4)).join("-") })
      : answer;
  }

  async function followReview(): Promise<void> {
    const { check, profile } = store.get();
    if (!check) return;
    const isSettled = check.verdict && ["passed", "rejected", "outdated"].includes(standingOf(check.verdict));
    if (isSettled || (check.verdict && (profile?.reviews === false || profile?.shadow))) return;
    if (isGone(await reread(check, 0)) && store.get().check?.id === check.id) store.set({ check: undefined });
  }

  const timer = setInterval(followReview, REVIEW_POLL_MS);
  return {
    restored: memory.get<Remembered>(name).then((remembered) => {
      ids = remembered?.ids ?? [];
      store.set({ check: remembered?.last });
      return followReview();
    }),
    verdictOn,
    record: async (text, ticket) => (await submit(text, ticket, 0)).kind === "ok",
    close(finalText) {
      if (ids.length > 0) void gateway.report(ids, finalText);
      ids = [];
      void memory.set(name, undefined);
      store.set({ check: undefined });
    },
    stop: () => clearInterval(timer),
  };
}
