import type { Counts } from "../../shared/domain/ports/quality.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { addCounts } from "../../shared/evaluation/counts.ts";
import { showTable } from "../output/lists.ts";

/** What was found in a whole file of drafts. */
export interface Overview {
  add(verdict: Verdict): void;
  lines(): string[];
}

const has = ({ issues }: Verdict, wanted: string): boolean => issues.some(({ code }) => code === wanted);

/** Hints for drafts that were held because of the file or the setup, and not because of their text. */
const HINTS: [applies: (verdict: Verdict) => boolean, hint: string][] = [
  [
    (verdict) => has(verdict, "missing_context"),
    "With no customer's message: COUNT. Name its column with --map customer_message=COLUMN.",
  ],
  [
    (verdict) => has(verdict, "unsupported_claim") && verdict.audit.sources.length === 0,
    "With facts and no source to check them by: COUNT. Give a column retrieved_sources, or set context.knowledge_base. To judge all but the facts, add --skip-facts.",
  ],
  [
    ({ issues }) => issues.some(({ code, severity }) => code === "pii_leak" && severity === "high"),
    "With a contact that is not known: COUNT. List your own under allow.contacts. To quiet the rest and still block card numbers, set severities: { pii_leak: { below_critical: medium } }.",
  ],
  [({ audit }) => audit.fallback_reason !== null, "With no answer from the model: COUNT. `draftgate doctor` says why."],
];

export function createOverview(): Overview {
  const codes: Counts = {};
  const hints: Counts = {};
  return {
    add(verdict) {
      addCounts(codes, Object.fromEntries(verdict.issues.map(({ code }) => [code, 1])));
      addCounts(hints, Object.fromEntries(HINTS.flatMap(([applies, hint]) => (applies(verdict) ? [[hint, 1]] : []))));
    },
    lines() {
      const found = Object.entries(codes).sort((a, b) => b[1] - a[1]);
      return [
        ...(found.length > 0 ? ["Drafts by issue:", showTable(["issue", "drafts"], found)] : []),
        ...Object.entries(hints).map(([hint, count]) => hint.replace("COUNT", String(count))),
      ];
    },
  };
}
