import { valueAt } from "../../shared/basics/json.ts";
import type { Source } from "../../shared/domain/check-request.ts";
import { type Fault, pathOf } from "../../shared/domain/fault.ts";
import { findQuote } from "../../shared/reading/text/quotes.ts";
import type { Contract } from "./contract.ts";

export const fieldOf = (value: unknown, pointer: string): unknown => valueAt(value, pathOf(pointer));

/** A status that the contract lists under neither goes to a person. */
export function standingOf({ status }: Contract, value: unknown): "ok" | "no_data" | "person" {
  if (!status) return "ok";
  const given = String(fieldOf(value, status.field));
  return status.ok.includes(given) ? "ok" : status.no_data.includes(given) ? "no_data" : "person";
}

/** A letter or two can be found in any text. */
const SHORTEST_QUOTE = 3;

function evidenceFaults(
  { evidence }: Contract,
  value: unknown,
  sources: readonly Source[],
  isNeeded: boolean,
): Fault[] {
  if (!evidence) return [];
  const items = [fieldOf(value, evidence.field) ?? []].flat();
  if (items.length === 0)
    return isNeeded
      ? [
          {
            code: "missing_evidence",
            path: evidence.field,
            message: "An automatic action needs evidence from the sources.",
          },
        ]
      : [];
  return items.flatMap((item, i): Fault[] => {
    const path = `${evidence.field}/${i}`;
    const id = typeof item === "string" ? item : valueAt(item, [evidence.source_key]);
    const named = sources.filter(({ source_id }) => source_id === id);
    if (named.length === 0)
      return [
        {
          code: "hallucinated_source",
          path: typeof item === "string" ? path : `${path}/${evidence.source_key}`,
          message: "The request has no source with this id.",
        },
      ];
    const quote = valueAt(item, [evidence.quote_key]);
    const isReal = (text: string): boolean =>
      typeof quote === "string" &&
      quote.trim().length >= Math.min(SHORTEST_QUOTE, text.trim().length) &&
      findQuote(text, quote) !== undefined;
    return quote === undefined || named.some(({ text }) => isReal(text))
      ? []
      : [
          {
            code: "quote_not_found",
            path: `${path}/${evidence.quote_key}`,
            message: "The quote is not in the source that it names.",
          },
        ];
  });
}

/** The second layer: confidence, business rules and evidence. The value has passed the schema. */
export function meaningFaults(contract: Contract, value: unknown, sources: readonly Source[]): Fault[] {
  const wantsAction = standingOf(contract, value) === "ok";
  const { confidence } = contract;
  const isSure = !confidence || Number(fieldOf(value, confidence.field) ?? Number.NaN) >= confidence.threshold;
  const broken = contract.rules.filter(
    (rule) => rule.when.check(value).faults.length === 0 && rule.require.check(value).faults.length > 0,
  );
  return [
    ...(wantsAction && !isSure
      ? [
          {
            code: "low_confidence_for_auto_action",
            path: confidence.field,
            message: `An automatic action needs a confidence of ${confidence.threshold} or more.`,
          },
        ]
      : []),
    ...broken.map(({ code, path = "", message }) => ({ code, path, message })),
    ...evidenceFaults(contract, value, sources, wantsAction),
  ];
}
