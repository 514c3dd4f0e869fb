import type { VNode } from "preact";
import type { Delivery } from "../../../shared/domain/ports/outbox.ts";
import { Layout } from "./layout.tsx";
import { Card, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

interface ControlsProps {
  dead: { total: number; deliveries: Delivery[] };
  replayed?: number;
  erased?: number;
}

function KillSwitch(): VNode {
  const { say, signedIn } = useVisit();
  const isStopped = Boolean(signedIn?.stop);
  return (
    <Card title={say("Auto-send", "Автоотправка")}>
      <p>
        {isStopped
          ? say(
              "Every draft goes to a person. What has gone to the operator stays there when you resume.",
              "Все черновики идут к людям. То, что уже попало к оператору, останется у него и после включения.",
            )
          : say(
              "Drafts go out with no person where the policy allows it. Stopping takes effect at once, across the fleet.",
              "Черновики уходят без человека там, где это разрешено правилами. Остановка действует сразу и везде.",
            )}
      </p>
      <PostForm action="/review/controls/auto-send" class="line">
        {!isStopped && (
          <input
            name="reason"
            maxlength={2000}
            placeholder={say("Reason", "Причина")}
            aria-label={say("Reason", "Причина")}
          />
        )}
        <button type="submit" name="enabled" value={String(isStopped)} class={isStopped ? "primary" : "danger"}>
          {isStopped
            ? say("Resume auto-send", "Включить автоотправку")
            : say("Stop auto-send", "Остановить автоотправку")}
        </button>
      </PostForm>
    </Card>
  );
}

function DeadDeliveries({ dead: { total, deliveries }, replayed }: ControlsProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("Dead deliveries", "Недоставленные события")} aside={total || undefined}>
      {replayed !== undefined && (
        <p role="status">{say(`Put back in the outbox: ${replayed}.`, `Отправлено повторно: ${replayed}.`)}</p>
      )}
      {total === 0 ? (
        <p class="quiet">{say("None.", "Таких нет.")}</p>
      ) : (
        <PostForm action="/review/controls/replay">
          <table>
            <tbody>
              {deliveries.map(({ id, record_id, target, event, failure, at }) => (
                <tr key={id}>
                  <td>
                    <a href={linkTo(`/items/${record_id}`)}>{record_id.slice(0, 12)}</a>
                  </td>
                  <td>
                    {event} → {target}
                  </td>
                  <td lang="en">{failure}</td>
                  <td>
                    <When time={at} />
                  </td>
                  <td>
                    <button type="submit" class="link" name="id" value={id}>
                      {say("Replay", "Повторить")}
                    </button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <button type="submit">{say("Replay all", "Повторить все")}</button>
        </PostForm>
      )}
    </Card>
  );
}

export function ControlsPage(props: ControlsProps): VNode {
  const { say } = useVisit();
  const title = say("Controls", "Управление");
  return (
    <Layout title={title} current="controls">
      <header class="head">
        <h1>{title}</h1>
      </header>
      <KillSwitch />
      <DeadDeliveries {...props} />
      <Card title={say("Erase a ticket", "Удалить данные тикета")}>
        <p>
          {say(
            "Deletes its drafts, verdicts, labels and audit records.",
            "Удаляет черновики, вердикты, оценки и записи аудита.",
          )}
        </p>
        {props.erased !== undefined && (
          <p role="status">{say(`Records erased: ${props.erased}.`, `Удалено записей: ${props.erased}.`)}</p>
        )}
        <PostForm action="/review/controls/erase" class="line">
          <input
            name="ticket_id"
            required
            placeholder={say("Ticket id", "Номер тикета")}
            aria-label={say("Ticket id", "Номер тикета")}
          />
          <label class="tick">
            <input type="checkbox" name="confirm" required /> {say("It cannot be undone", "Это необратимо")}
          </label>
          <button type="submit" class="danger">
            {say("Erase", "Удалить")}
          </button>
        </PostForm>
      </Card>
    </Layout>
  );
}
