import { MINUTE_MS } from "../../shared/basics/time.ts";
import type { LogEntry } from "../../shared/domain/log-entry.ts";
import type { Watch } from "../../shared/domain/ports/quality.ts";
import type { Store } from "../../shared/domain/ports/store.ts";
import { notFound, Refusal } from "../../shared/domain/refusal.ts";
import type { User } from "../../shared/domain/review.ts";
import { deliveriesFor } from "../../shared/domain/review-routing.ts";
import type { Stored } from "../../shared/domain/stage-outputs.ts";
import { isCheckId } from "../../shared/domain/submission.ts";
import { sequentialTest } from "../../shared/evaluation/certification.ts";
import type { Config } from "../../shared/policy/config.ts";
import { storedRequest } from "../../shared/reading/ticket/stored-request.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";

export interface LabellingPorts extends Pick<Store, "samples" | "log" | "quality" | "controls"> {
  config: Config;
  logger: Logger;
}

/** A draft with its ticket, and nothing that tells what the gate made of it, who wrote it or why it was drawn. */
export interface BlindItem extends Pick<Stored, "request"> {
  id: string;
}

export interface Labelling {
  /** `wanted` is shown in place of a random one, if it waits for a label. */
  next(wanted?: string): Promise<BlindItem | null>;
  /** Throws a Refusal when the draft waits for no label. */
  label(id: string, isGood: boolean, user: User): Promise<void>;
  /** Takes back a label that this user has just given. Throws a Refusal for any other. */
  undo(id: string, user: User): Promise<void>;
}

/** An undo mends a slip of the hand. A later one could rest on what the labeller has since learned of the verdict. */
const UNDO_MS = 5 * MINUTE_MS;

export function createLabelling({ config, samples, log, quality, controls, logger }: LabellingPorts): Labelling {
  /** Only a random audit of a reply that went out under the present certificate counts against it. */
  async function watchOf({ profile, sampled_for, certificate_id }: LogEntry): Promise<Watch | undefined> {
    const certificate = (await controls.read()).certificates.get(profile)?.certificate;
    if (sampled_for !== "audit" || !certificate_id || certificate?.id !== certificate_id) return undefined;
    const onRevoke = deliveriesFor("revoked", { decision: "send", team: null, profile }, config);
    return { profile, certificate_id, onRevoke, ...sequentialTest(certificate) };
  }

  const entryOf = async (id = ""): Promise<LogEntry | undefined> => (isCheckId(id) ? log.read(id) : undefined);

  return {
    async next(wanted) {
      const entry = await entryOf(wanted);
      const id = entry?.sampled_for && entry.blind_good === undefined ? entry.check_id : await samples.next();
      const texts = id && (await log.texts(id));
      if (!texts) return null;
      const { channel, customer_message, history, customer_context, retrieved_sources, actions, draft_reply } =
        storedRequest(texts.stored) ?? {};
      return {
        id,
        request: { channel, customer_message, history, customer_context, retrieved_sources, actions, draft_reply },
      };
    },

    async label(id, isGood, { name }) {
      const entry = await entryOf(id);
      if (!entry) throw notFound();
      const outcome = await samples.label(
        id,
        { blind_good: isGood, blind_by: name, blind_at: Date.now() },
        await watchOf(entry),
      );
      if (outcome === "revoked")
        logger.warn({ profile: entry.profile, certificate_id: entry.certificate_id }, "auto-send revoked");
      await quality.recount(id);
      if (outcome === "taken")
        throw new Refusal(409, "already_labelled", "This draft waits for no label. Take the next one.");
    },

    async undo(id, { name }) {
      const entry = await entryOf(id);
      if (!entry) throw notFound();
      const { revocation } = (await controls.read()).certificates.get(entry.profile) ?? {};
      const { blind_by, blind_at = 0 } = entry;
      const mayUndo = blind_by === name && Date.now() - blind_at < UNDO_MS && (revocation?.at ?? 0) < blind_at;
      if (!mayUndo || !(await samples.unlabel(id, await watchOf(entry))))
        throw new Refusal(
          409,
          "too_late_to_undo",
          "You can take back your own label for five minutes, unless auto-send has been revoked since.",
        );
      await quality.recount(id);
    },
  };
}
