import type { VNode } from "preact";
import type { Delivery } from "../../../shared/domain/ports/outbox.ts";
import { mondayOfDigest } from "../../../shared/domain/submission.ts";
import { textOf } from "../../../shared/messages/catalog.ts";
import type { AutoSendState } from "../auto-send-state.ts";
import { NoteInput, Select } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

interface ControlsProps {
  states: AutoSendState[];
  /** Those that have failed and are still being tried. */
  failing: Delivery[];
  dead: { total: number; deliveries: Delivery[] };
  replayed?: number;
  erased?: number;
  /** Empty when all profiles share one ticket space. */
  profiles: string[];
}

export function ProfileState({ profile, holds, isCertified }: AutoSendState): VNode {
  const { say, term, language } = useVisit();
  const tiers = profile.auto_send.tiers.map(term).join(", ");
  return (
    <li>
      <strong>{profile.name}</strong>{" "}
      <Badge kind={holds.length > 0 ? "review" : "send"}>
        {holds.length > 0 ? say("controls.off") : say("controls.on")}
      </Badge>{" "}
      {holds.length > 0
        ? holds.map((hold) => textOf(hold, language)).join(" ")
        : say(isCertified ? "controls.on_certified" : "controls.on_uncertified", { tiers })}
    </li>
  );
}

function AutoSend({ states }: ControlsProps): VNode {
  const { say, signedIn } = useVisit();
  const isStopped = Boolean(signedIn?.stop);
  return (
    <Card title={say("controls.auto_send")}>
      <ul class="plain">
        {states.map((state) => (
          <ProfileState key={state.profile.name} {...state} />
        ))}
      </ul>
      <p class="quiet">{isStopped ? say("controls.auto_send_is_off") : say("controls.stop_hint")}</p>
      <PostForm action="/review/controls/auto-send" class="line" data-keep="auto-send">
        {!isStopped && <NoteInput name="reason" maxlength={2000} label={say("actions.reason")} />}
        <button type="submit" name="enabled" value={String(isStopped)} class={isStopped ? "primary" : "danger"}>
          {isStopped ? say("controls.resume_auto_send") : say("controls.stop_auto_send")}
        </button>
      </PostForm>
    </Card>
  );
}

function DeliveryRow({ delivery, isDead }: { delivery: Delivery; isDead?: boolean }): VNode {
  const { say } = useVisit();
  const { id, record_id, target, event, failure, at } = delivery;
  return (
    <tr>
      <td>
        {event === "digest" ? (
          mondayOfDigest(record_id)
        ) : (
          <a href={linkTo(`/items/${record_id}`)}>{record_id.slice(0, 12)}</a>
        )}
      </td>
      <td>
        {event} → {target}
      </td>
      <td lang="en">{failure}</td>
      <td>
        <When time={at} />
      </td>
      <td>
        {isDead ? (
          <button type="submit" class="link" name="id" value={id}>
            {say("controls.replay")}
          </button>
        ) : (
          <Badge kind="review">{say("controls.failing")}</Badge>
        )}
      </td>
    </tr>
  );
}

function Deliveries({ dead: { total, deliveries }, failing, replayed }: ControlsProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("controls.undelivered")} aside={total + failing.length || undefined}>
      {replayed !== undefined && <p role="status">{say("controls.replayed", { replayed })}</p>}
      {total + failing.length === 0 ? (
        <p class="quiet">{say("controls.none")}</p>
      ) : (
        <PostForm action="/review/controls/replay">
          <table>
            <tbody>
              {failing.map((delivery) => (
                <DeliveryRow key={delivery.id} delivery={delivery} />
              ))}
              {deliveries.map((delivery) => (
                <DeliveryRow key={delivery.id} delivery={delivery} isDead />
              ))}
            </tbody>
          </table>
          {total > 0 && <button type="submit">{say("controls.replay_all")}</button>}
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
      <AutoSend {...props} />
      <Deliveries {...props} />
      <Card title={say("controls.erase_a_ticket")}>
        <p>{say("controls.erase_hint")}</p>
        {props.erased !== undefined && (
          <p role="status" class={props.erased ? "notice" : "notice warn"}>
            {props.erased ? say("controls.erased", { erased: props.erased }) : say("controls.nothing_stored")}
          </p>
        )}
        <PostForm action="/review/controls/erase" class="line">
          <input
            name="ticket_id"
            required
            placeholder={say("controls.ticket_id")}
            aria-label={say("controls.ticket_id")}
          />
          {props.profiles.length > 0 && (
            <Select
              name="profile"
              label={say("controls.profile")}
              options={props.profiles.map((name) => [name, name])}
            />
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
