import type { Sample } from "../../domain/ports/meter.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Metrics } from "./metrics.ts";
import { sharedCall } from "./shared-call.ts";

/** The state of the review queues, the outbox and the controls, which gateways report. */
export function watchStore({ watch }: Metrics, { items, outbox, controls }: Store): void {
  const queueCounts = sharedCall(items.counts);
  const byQueue = (field: "open" | "overdue") => async () =>
    Object.entries(await queueCounts()).map(([queue, counts]): Sample => [{ queue }, counts[field]]);
  watch("review_items", "Open review items.", ["queue"], byQueue("open"));
  watch("review_overdue", "Open review items that are past their due time.", ["queue"], byQueue("overdue"));
  watch("deliveries", "Deliveries that wait for a try, or were given up.", ["state"], async () =>
    Object.entries(await outbox.sizes()).map(([state, count]) => [{ state }, count]),
  );
  watch("auto_send_stopped", "1 while a lead's kill switch is on.", [], async () => [
    [{}, (await controls.read()).stop ? 1 : 0],
  ]);
}
