import type { VNode } from "preact";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { Brand, Document, LanguageSwitch } from "./layout.tsx";
import { PostForm, Refused } from "./parts.tsx";
import { useVisit } from "./visit.ts";

export function Login({
  next,
  name,
  refusal,
  isFirst,
}: {
  next: string;
  name?: string;
  refusal?: Refusal;
  isFirst?: boolean;
}): VNode {
  const { say } = useVisit();
  return (
    <Document title={say("Sign in", "Вход")}>
      <main class="door">
        <Brand />
        {refusal && <Refused refusal={refusal} />}
        {isFirst && (
          <p class="notice">
            {say("Nobody has a login yet. Make the first one:", "Учётных записей пока нет. Создайте первую:")}
            <code>npx draftgate user add NAME --role lead</code>
          </p>
        )}
        <PostForm action="/review/login" class="card stack">
          <input type="hidden" name="next" value={next} />
          <label>
            {say("Name", "Имя")}
            <input
              name="name"
              value={name}
              autocomplete="username"
              autocapitalize="none"
              required
              data-focus={!name || undefined}
            />
          </label>
          <label>
            {say("Password", "Пароль")}
            <input name="password" type="password" autocomplete="current-password" required data-focus />
          </label>
          <button type="submit" class="primary">
            {say("Sign in", "Войти")}
          </button>
        </PostForm>
        <LanguageSwitch />
      </main>
    </Document>
  );
}

export function Problem({ refusal }: { refusal: Refusal }): VNode {
  const { say } = useVisit();
  return (
    <Document title={String(refusal.status)}>
      <main class="door">
        <Brand />
        <Refused refusal={refusal} />
        <a href="/review">{say("Back to the queues", "К очередям")}</a>
      </main>
    </Document>
  );
}
