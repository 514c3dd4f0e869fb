import type { VNode } from "preact";
import type { Delivery } from "../../../shared/domain/ports/outbox.ts";
import { Layout } from "./layout.tsx";
import { Card, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

interface ControlsProps {
  dead: { total: number; deliveries: Delivery[] };
  replayed?: number;
  erased?: number;
  /** Empty when all profiles share one ticket space. */
  profiles: string[];
}

function KillSwitch(): VNode {
  const { say, signedIn } = useVisit();
  const isStopped = Boolean(signedIn?.stop);
  return (
    <Card title={say("controls.auto_send")}>
      <p>{isStopped ? say("controls.auto_send_is_off") : say("controls.auto_send_is_on")}</p>
      <PostForm action="/review/controls/auto-send" class="line">
        {!isStopped && (
          <input
            name="reason"
            maxlength={2000}
            placeholder={say("actions.reason")}
            aria-label={say("actions.reason")}
          />
        )}
        <button type="submit" name="enabled" value={String(isStopped)} class={isStopped ? "primary" : "danger"}>
          {isStopped ? say("controls.resume_auto_send") : say("controls.stop_auto_send")}
        </button>
      </PostForm>
    </Card>
  );
}

function DeadDeliveries({ dead: { total, deliveries }, replayed }: ControlsProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("controls.dead_deliveries")} aside={total || undefined}>
      {replayed !== undefined && <p role="status">{say("controls.replayed", { replayed })}</p>}
      {total === 0 ? (
        <p class="quiet">{say("controls.none")}</p>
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
                      {say("controls.replay")}
                    </button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <button type="submit">{say("controls.replay_all")}</button>
        </PostForm>
      )}
    </Card>
  );
}

export function ControlsPage(props: ControlsProps): VNode {
  const { say } = useVisit();
  const title = say("controls.title");
  return (
    <Layout title={title} current="controls">
      <header class="head">
        <h1>{title}</h1>
      </header>
      <KillSwitch />
      <DeadDeliveries {...props} />
      <Card title={say("controls.erase_a_ticket")}>
        <p>{say("controls.erase_hint")}</p>
        {props.erased !== undefined && <p role="status">{say("controls.erased", { erased: props.erased })}</p>}
        <PostForm action="/review/controls/erase" class="line">
          <input
            name="ticket_id"
            required
            placeholder={say("controls.ticket_id")}
            aria-label={say("controls.ticket_id")}
          />
          {props.profiles.length > 0 && (
            <select name="profile" aria-label={say("controls.profile")}>
              {props.profiles.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
          <label class="tick">
            <input type="checkbox" name="confirm" required /> {say("controls.erase_confirm")}
          </label>
          <button type="submit" class="danger">
            {say("controls.erase")}
          </button>
        </PostForm>
      </Card>
    </Layout>
  );
}
