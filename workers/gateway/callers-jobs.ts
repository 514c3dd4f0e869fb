import { z } from "zod";
import { InputError } from "../../shared/domain/input-error.ts";
import type { CallersJob } from "../../shared/domain/ports/queues.ts";
import { LATER } from "../../shared/domain/ports/queues.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import type { Intake } from "./intake.ts";

/** What takes the place of a job's request once it is claimed, so that its raw text is kept only in the record. */
const Claimed = z.strictObject({ claimed: z.object({ id: z.string(), replayed: z.boolean() }) });

const WAIT_MS = 2000;

/** A job named `validate` holds a validation request, and any other a check request. The job's result is the answer. */
export async function handleCallersJob(job: CallersJob, intake: Intake, noteJob: Records["noteJob"]): Promise<unknown> {
  let receipt = Claimed.safeParse(job.data).data?.claimed;
  if (!receipt) {
    const { id, replayed } = await intake
      .submit(job.name === "validate" ? "validations" : "checks", job.data)
      .catch(async (error) => {
        if (error instanceof InputError) await job.replaceData({});
        throw error;
      });
    receipt = { id, replayed };
    await noteJob(id, job.id);
    await job.replaceData({ claimed: receipt });
  }
  const answer = await intake.answer(receipt, WAIT_MS);
  if (!answer) throw new InputError("invalid_request", "The job's check is no longer stored. Add the request again.");
  return answer.status === "pending" ? LATER : answer;
}
