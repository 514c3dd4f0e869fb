import type { VNode } from "preact";
import type { BlindItem } from "../labelling.ts";
import { Layout } from "./layout.tsx";
import { Letter } from "./letter.tsx";
import { Card, PostForm } from "./parts.tsx";
import { Conversation, Evidence } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

function Question({ id, request }: BlindItem): VNode {
  const { say } = useVisit();
  return (
    <>
      <div class="columns">
        <div>
          <Conversation request={request} />
          <Card title={say("label.reply")}>
            <Letter class="draft" text={request?.draft_reply ?? ""} />
          </Card>
        </div>
        <div>
          <Evidence request={request} isOpen />
        </div>
      </div>
      <PostForm action={`/review/labels/${id}`} class="actions">
        <div class="bar">
          <button type="submit" name="good" value="true" data-key="KeyA" data-arms>
            {say("label.fit")} <kbd>A</kbd>
          </button>
          <button type="submit" name="good" value="false" data-key="KeyX" data-arms>
            {say("label.not_fit")} <kbd>X</kbd>
          </button>
        </div>
      </PostForm>
    </>
  );
}

interface LabelProps {
  item: BlindItem | null;
  wasTaken: boolean;
  /** The id of the draft that has just been labelled. */
  labelled?: string;
}

export function LabelPage({ item, wasTaken, labelled }: LabelProps): VNode {
  const { say } = useVisit();
  const title = say("label.blind_labelling");
  return (
    <Layout title={title} current="labels">
      <header class="head">
        <h1>{title}</h1>
        <p class="facts">{say("label.hint")}</p>
        {labelled && (
          <PostForm action={`/review/labels/${encodeURIComponent(labelled)}/undo`} class="steps">
            <button type="submit" data-key="KeyZ">
              {say("label.undo")} <kbd>Z</kbd>
            </button>
          </PostForm>
        )}
      </header>
      {wasTaken && <p class="notice">{say("label.taken")}</p>}
      {item ? <Question {...item} /> : <p class="empty">{say("label.none_waiting")}</p>}
    </Layout>
  );
}
