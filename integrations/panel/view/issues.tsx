import type { JSX } from "preact";
import type { Issue } from "../../../shared/domain/issue.ts";
import type { Claim } from "../../../shared/domain/verdict.ts";
import { fixFor } from "../core/fixes.ts";
import type { Flow } from "../core/flow.ts";
import type { Findings } from "../core/state.ts";
import type { Words } from "./words.ts";

interface Props {
  findings: Findings;
  /** The text has changed since, so the fixes wait for the next preview. */
  isStale: boolean;
  flow: Flow;
  words: Words;
}

const contradictionOf = ({ code, span }: Issue, claims: Claim[]): Claim | undefined =>
  code === "contradicted_claim" && span
    ? claims.find((claim) => claim.status === "contradicted" && claim.span[0] < span[1] && span[0] < claim.span[1])
    : undefined;

export function Issues({ findings: { text, verdict }, isStale, flow, words }: Props): JSX.Element {
  const { say, term, reword } = words;
  return (
    <ul class="issues">
      {verdict.issues.map((issue, index) => {
        const fix = fixFor(issue, text);
        const claim = contradictionOf(issue, verdict.grounding.claims);
        return (
          <li key={index} class={issue.severity}>
            <h3 id={`issue-${index}`}>
              {term(issue.code)} <small>{term(issue.severity)}</small>
            </h3>
            {issue.evidence && <blockquote dir="auto">{issue.evidence}</blockquote>}
            <p>{reword(issue.wording?.message, issue.message)}</p>
            {claim?.quote && (
              <blockquote class="source" dir="auto">
                <small>{say("source", { id: claim.source_id ?? "" })}</small>
                {claim.quote}
              </blockquote>
            )}
            <p class="advice">{reword(issue.wording?.fix, issue.fix)}</p>
            {fix && (
              <button
                type="button"
                disabled={isStale}
                aria-describedby={`issue-${index}`}
                onClick={(event) => event.detail <= 1 && flow.replace(text, fix.text)}
              >
                {say(`fix.${fix.kind}`, { words: fix.words })}
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
