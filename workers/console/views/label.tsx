import type { VNode } from "preact";
import type { BlindItem } from "../labelling.ts";
import { Layout } from "./layout.tsx";
import { Card, PostForm } from "./parts.tsx";
import { Highlighted } from "./texts.tsx";
import { Conversation, Evidence } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

function Question({ id, request }: BlindItem): VNode {
  const { say } = useVisit();
  return (
    <>
      <div class="columns">
        <div>
          <Conversation request={request} />
          <Card title={say("Reply", "Ответ")}>
            <Highlighted text={request?.draft_reply ?? ""} issues={[]} />
          </Card>
        </div>
        <div>
          <Evidence request={request} isOpen />
        </div>
      </div>
      <PostForm action={`/review/labels/${id}`} class="actions">
        <div class="bar">
          <button type="submit" name="good" value="true" data-key="KeyA" data-arms>
            {say("Fit to send as it is", "Можно отправить как есть")} <kbd>A</kbd>
          </button>
          <button type="submit" name="good" value="false" data-key="KeyX" data-arms>
            {say("Not fit, or not sure", "Нельзя или есть сомнения")} <kbd>X</kbd>
          </button>
        </div>
      </PostForm>
    </>
  );
}

export function LabelPage({ item, wasTaken }: { item: BlindItem | null; wasTaken: boolean }): VNode {
  const { say } = useVisit();
  const title = say("Blind labelling", "Слепая оценка");
  return (
    <Layout title={title} current="labels">
      <header class="head">
        <h1>{title}</h1>
        <p class="facts">
          {say(
            "Drawn at random. The gate's verdict is hidden, and your answer sends nothing.",
            "Ответ выбран случайно. Вердикт скрыт, а ваша оценка ничего не отправляет.",
          )}
        </p>
      </header>
      {wasTaken && (
        <p class="notice">
          {say("Someone else labelled the last one first.", "Предыдущий ответ уже оценил кто-то другой.")}
        </p>
      )}
      {item ? (
        <Question {...item} />
      ) : (
        <p class="empty">{say("Nothing waits for a label.", "Оценивать пока нечего.")}</p>
      )}
    </Layout>
  );
}
