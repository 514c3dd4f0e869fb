import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Flow } from "../core/flow.ts";
import { isBlank, isSameText } from "../core/helpdesk.ts";
import { approvedTextOf } from "../core/standing.ts";
import type { PanelState } from "../core/state.ts";
import { Issues } from "./issues.tsx";
import { findingsOf, statusOf } from "./status.ts";
import { hasGap, type Words } from "./words.ts";

export interface PanelProps {
  flow: Flow;
  words: Words;
}

/** A whole text that one click puts in the box. */
interface Offer {
  title: "approved_text" | "own_text" | "revision";
  action: "use_text" | "put_back";
  text: string;
}

function offerOf({ reply, check }: PanelState): Offer | undefined {
  if (!check || reply.isNote) return undefined;
  const approved = check.verdict && approvedTextOf(check.verdict);
  if (approved)
    return isSameText(approved, reply.text)
      ? undefined
      : { title: "approved_text", action: "use_text", text: approved };
  if (isBlank(reply.text)) return { title: "own_text", action: "put_back", text: check.text };
  const revision = check.text === reply.text && check.verdict?.decision !== "send" && check.verdict?.suggested_revision;
  return revision && !hasGap(revision) && !isSameText(revision, reply.text)
    ? { title: "revision", action: "use_text", text: revision }
    : undefined;
}

export function usePanelState({ store }: Flow): PanelState {
  const [, setState] = useState(store.get());
  useLayoutEffect(() => store.subscribe(() => setState(store.get())), [store]);
  return store.get();
}

export function Panel({ flow, words }: PanelProps): JSX.Element {
  const state = usePanelState(flow);
  const { reply, notice, undo } = state;
  const { say } = words;
  const { tone, headline, lines } = statusOf(state, words);
  const findings = findingsOf(state);
  const questions = findings?.verdict.missing_information ?? [];
  const offer = offerOf(state);
  return (
    <div class="panel" lang={words.language}>
      <div role="status" class={`status ${tone}`}>
        <strong>{headline}</strong>
        {lines.filter(Boolean).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
      {notice?.kind === "confirm" && (
        <button type="button" onClick={flow.confirmUnchecked}>
          {say(flow.canSend ? "confirm.send" : "confirm.allow")}
        </button>
      )}
      {undo?.text === reply.text && (
        <button type="button" onClick={(event) => event.detail <= 1 && flow.undo()}>
          {say("undo")}
        </button>
      )}
      {findings && findings.verdict.issues.length > 0 && (
        <Issues findings={findings} isStale={findings.text !== reply.text} flow={flow} words={words} />
      )}
      {questions.length > 0 && (
        <section>
          <h3>{say("ask")}</h3>
          {questions.map((question) => (
            <p key={question}>{question}</p>
          ))}
        </section>
      )}
      {offer && (
        <section>
          <h3>{say(offer.title)}</h3>
          <blockquote dir="auto">{offer.text}</blockquote>
          <button type="button" onClick={(event) => event.detail <= 1 && flow.replace(reply.text, offer.text)}>
            {say(offer.action)}
          </button>
        </section>
      )}
    </div>
  );
}
