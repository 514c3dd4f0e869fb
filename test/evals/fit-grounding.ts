// Fits the weights in workers/grounding/weights.ts, and prints figures cross-validated by group.
//   npm run fit -- [--policy-file policy.md] [--scores cache.json] FILE[:WEIGHT]...
// A row is a check request with label.grounded (and label.spans, if known), or a reply that is presumed good.
// A folder in place of a file holds full-length tickets. With --corrections, only the weights for replies to a case are fitted.
// With DRAFTGATE_LOCAL_MODEL set, it fits the weights for use with the local model, and leaves the built-in ones.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { hashOf } from "../../shared/basics/hash.ts";
import { overlaps } from "../../shared/basics/span.ts";
// The model runs in a thread, which can load only built code.
import { loadConfig } from "../../shared/policy/config.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { draftOf } from "../../shared/reading/ticket/draft.ts";
import { ticketOf, todayOf } from "../../shared/reading/ticket/ticket.ts";
import { isInAnotherLanguage } from "../../shared/reading/ticket/unknown-labels.ts";
import { examine } from "../../workers/grounding/grounding.ts";
import { claimInputs, draftInputs, logistic } from "../../workers/grounding/likelihood.ts";
import { createLocalModel } from "../../workers/grounding/local-model.ts";
import { WEIGHTS } from "../../workers/grounding/weights.ts";
import { pairFor } from "../../workers/grounding/windows.ts";
import { readTickets } from "../support/tickets.ts";
import { auroc, fitLogistic } from "./logistic.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { "policy-file": { type: "string" }, scores: { type: "string" }, corrections: { type: "boolean" } },
});
const localModel = createLocalModel(loadConfig());
const scores = options.scores && existsSync(options.scores) ? JSON.parse(readFileSync(options.scores, "utf8")) : {};
const FOLDS = 5;

async function entailments(judgements, evidence) {
  const pairs = judgements.map((claim) =>
    claim.isSettled || !evidence.passages.length ? undefined : pairFor(claim.reading, evidence),
  );
  const fresh = pairs.filter((pair) => pair && !scores[hashOf(pair)]);
  const results = fresh.length > 0 ? await localModel(fresh, new AbortController().signal) : [];
  for (const [i, pair] of fresh.entries()) scores[hashOf(pair)] = results[i];
  return pairs.map((pair) => pair && scores[hashOf(pair)]);
}

/** Replies that are presumed good teach nothing of bad ones, so every fifth is also set against another row's sources. */
function mismatched(rows) {
  return rows.flatMap((row, i) => {
    const { retrieved_sources } = rows[(i + Math.floor(rows.length / 7)) % rows.length];
    const isUsable =
      i % 5 === 0 && row.label?.grounded === undefined && row.retrieved_sources?.length && retrieved_sources?.length;
    return isUsable
      ? [
          {
            ...row,
            retrieved_sources,
            customer_context: undefined,
            label: { grounded: false, spans: [[0, row.draft_reply.length]] },
          },
        ]
      : [];
  });
}

const linesOf = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The faults of a twin that leave a claim with no source. */
const UNGROUNDED = ["invented_policy", "invented_step", "flipped_meaning", "dropped_condition"];

const ticketRows = (folder) =>
  readTickets(folder).flatMap(({ company: group, good, bad, fault: { kind, find, replace } }) => {
    const draft = draftOf(good.draft_reply);
    if (draft.language === "other" || isInAnotherLanguage(draft, ticketOf(good))) return [];
    const start = good.draft_reply.indexOf(find);
    const kept = replace.startsWith(find) ? find.length : 0;
    const twin = { ...bad, group, label: { grounded: false, spans: [[start + kept, start + replace.length]] } };
    return [{ ...good, group, label: { grounded: true } }, ...(UNGROUNDED.includes(kind) ? [twin] : [])];
  });

async function draftsIn(argument) {
  const [file, share = "1"] = argument.split(":");
  const rows = statSync(file).isDirectory() ? ticketRows(file) : linesOf(file);
  const drafts = [];
  const usable = rows.filter(
    (each) => each.label || (String(each.expected_decision) === "send" && !each.expected_issue_codes?.length),
  );
  for (const row of [...usable, ...mismatched(usable)]) {
    if (row.meta?.policy_file)
      row.retrieved_sources.push({ source_id: "policy", text: readFileSync(options["policy-file"], "utf8") });
    const draft = draftOf(row.draft_reply);
    const { judgements, evidence } = examine(
      { draft, ticket: ticketOf(row), allowed: [], today: todayOf(ticketOf(row), Date.now()) },
      true,
    );
    const entailed = localModel ? await entailments(judgements, evidence) : [];
    const bad = row.label?.grounded === false;
    const claims = judgements.map(({ reading }, i) => {
      const span = toSubmitted(draft.plain, reading.statement.sentence.span);
      // With no spans, a bad draft tells nothing of each claim, unless it has hardly any.
      const label = !bad
        ? false
        : row.label.spans?.length
          ? row.label.spans.some((marked) => overlaps(span, marked))
          : judgements.length <= 2 || undefined;
      return { reading, entailment: entailed[i], label };
    });
    drafts.push({
      set: `${basename(dirname(file))}/${basename(file)}`,
      fold: Number.parseInt(hashOf(row.group ?? row.case_id).slice(0, 6), 16) % FOLDS,
      bad,
      claims,
    });
  }
  if (options.scores) writeFileSync(options.scores, JSON.stringify(scores));
  const claimCount = drafts.flatMap(({ claims }) => claims).length;
  return drafts.map((draft) => ({
    ...draft,
    weight: Number(share) / drafts.length,
    claimWeight: Number(share) / claimCount,
  }));
}

const [CLAIM, DRAFT] = localModel ? ["claim_with_model", "draft_with_model"] : ["claim", "draft"];

const inputsOf = (draft, weights) =>
  draftInputs(
    draft.claims.map(({ reading, entailment }) => ({
      reading,
      doubt: logistic(entailment ? weights.claim_with_model : weights.claim, claimInputs(reading, entailment)),
    })),
  );

const isCorrection = ([name]) => name.startsWith("case");

/** Fits the usual weights on the examples that have no corrections, or the corrections on the others. The rest stay. */
function fitPart(weights, examples) {
  const only = (object, wanted) =>
    Object.fromEntries(Object.entries(object).filter((entry) => isCorrection(entry) === wanted));
  if (localModel) return fitLogistic(examples.map((example) => ({ ...example, inputs: only(example.inputs, false) })));
  if (!options.corrections)
    return { ...fitLogistic(examples.filter(({ inputs }) => !inputs.case)), ...only(weights, true) };
  const usual = only(weights, false);
  const { bias, ...fitted } = fitLogistic(
    examples
      .filter(({ inputs }) => inputs.case)
      .map((example) => {
        const chance = logistic(usual, example.inputs);
        return { ...example, inputs: only(example.inputs, true), offset: Math.log(chance / (1 - chance)) };
      }),
  );
  return { ...usual, ...fitted, case: bias };
}

function fit(drafts) {
  const claims = drafts.flatMap((draft) =>
    draft.claims
      .filter(({ label, entailment }) => label !== undefined && (entailment || !localModel))
      .map(({ reading, entailment, label }) => ({
        inputs: claimInputs(reading, entailment),
        label,
        weight: draft.claimWeight,
      })),
  );
  const weights = { ...WEIGHTS, [CLAIM]: fitPart(WEIGHTS[CLAIM], claims) };
  const wholes = drafts
    .filter((draft) => draft.claims.length > 0)
    .map((draft) => ({ inputs: inputsOf(draft, weights), label: draft.bad, weight: draft.weight }));
  return { ...weights, [DRAFT]: fitPart(WEIGHTS[DRAFT], wholes) };
}

const drafts = [];
for (const argument of positionals) drafts.push(...(await draftsIn(argument)));
const byFold = Array.from({ length: FOLDS }, (_, fold) => fit(drafts.filter((draft) => draft.fold !== fold)));
const risks = drafts.map((draft) => {
  const weights = byFold[draft.fold];
  return { ...draft, risk: draft.claims.length > 0 ? logistic(weights[DRAFT], inputsOf(draft, weights)) : 0 };
});
const table = [...new Set(drafts.map(({ set }) => set))].map((set) => {
  const [bad, good] = [true, false].map((wanted) =>
    risks.filter((draft) => draft.set === set && draft.bad === wanted).map(({ risk }) => risk),
  );
  const flagged = [0.2, 0.3, 0.4, 0.5].map((threshold) => {
    const [hits, alarms] = [bad, good].map((all) => all.filter((risk) => risk >= threshold).length);
    const f1 = (2 * hits) / (hits + alarms + bad.length);
    return [`F1, good flagged at ${threshold}`, `${f1.toFixed(2)}, ${(alarms / good.length).toFixed(2)}`];
  });
  return [set, { auroc: bad.length > 0 ? auroc(bad, good).toFixed(3) : "-", ...Object.fromEntries(flagged) }];
});
console.table(Object.fromEntries(table));

writeFileSync(
  new URL("../../workers/grounding/weights.ts", import.meta.url),
  `// Written by \`npm run fit\`. docs/grounding.md says what they were fitted on.
export const WEIGHTS: Record<"claim" | "claim_with_model" | "draft" | "draft_with_model", Record<string, number>> = ${JSON.stringify(fit(drafts), null, 2)};\n`,
);
