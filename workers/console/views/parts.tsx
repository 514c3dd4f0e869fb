import type { ComponentChildren, VNode } from "preact";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { useVisit } from "./visit.ts";

export interface Parent {
  children?: ComponentChildren;
}

export function PostForm({ children, ...form }: Parent & { action: string; class?: string; id?: string }): VNode {
  return (
    <form method="post" {...form}>
      <input type="hidden" name="csrf" value={useVisit().csrf} />
      {children}
    </form>
  );
}

/** `kind` is a decision, a severity or a claim's status, and gives the colour. */
export function Badge({ kind, children }: Parent & { kind: string }): VNode {
  const { term } = useVisit();
  return <span class={`badge ${kind}`}>{children ?? term(kind)}</span>;
}

export const Card = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode => (
  <section class="card">
    <h2>
      {title}
      {aside && <span class="aside">{aside}</span>}
    </h2>
    {children}
  </section>
);

export const When = ({ time }: { time: string | number }): VNode => (
  <time datetime={new Date(time).toISOString()} title={new Date(time).toUTCString()}>
    {useVisit().when(time)}
  </time>
);

/** Marks that reorder text are spelled out, so that a reviewer reads what is really there. */
export const legible = (text: string): string =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `⟨U+${mark.charCodeAt(0).toString(16).toUpperCase()}⟩`);

const REFUSALS_RU: Record<string, string> = {
  wrong_password: "Неверное имя или пароль.",
  too_many_tries: "Слишком много неверных паролей. Повторите через 15 минут.",
  stale_form: "Форма устарела. Вернитесь, обновите страницу и повторите.",
  unsaved_edit:
    "Вы изменили текст. Нажмите «Проверить и одобрить» или откройте страницу заново, чтобы отменить правку.",
  needs_lead: "Это может сделать только руководитель.",
  not_found: "Такой записи нет, или срок её хранения истёк.",
  already_decided: "Запись уже закрыта, или её только что разобрал кто-то другой.",
  superseded: "По этому тикету пришёл новый черновик. Этот отклоните.",
  holds_secret: "В тексте есть секрет, номер карты или документа либо заглушка на их месте. Уберите их.",
  critical_issue: "В тексте есть критическое замечание. Исправьте его или попросите руководителя снять блокировку.",
  needs_reason: "В тексте есть критическое замечание. Исправьте его или укажите причину, чтобы снять блокировку.",
  recheck_failed: "Текст не удалось проверить, поэтому он не одобрен. Повторите.",
  not_approvable: "В ответе модели нет корректного значения или есть секрет. Отклоните его.",
  redis_unavailable: "Redis не отвечает. Повторите через минуту.",
  internal_error: "Внутренняя ошибка. Повторите.",
};

export function Refused({ refusal: { code, message }, children }: Parent & { refusal: Refusal }): VNode {
  return (
    <div class="notice bad" role="alert">
      {useVisit().say(message, REFUSALS_RU[code] ?? message)}
      {children}
    </div>
  );
}

const OUTCOMES = ["approved", "asked_customer", "escalated", "rejected"];

/** What became of the item that the reviewer has just left. */
export function Done({ outcome = "" }: { outcome?: string }): VNode | null {
  const { say, term } = useVisit();
  return OUTCOMES.includes(outcome) ? (
    <p class="toast" role="status">
      {say("Last item", "Предыдущая запись")}: {term(outcome).toLowerCase()}
    </p>
  ) : null;
}
