import type { VNode } from "preact";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { Brand, Document, LanguageSwitch } from "./layout.tsx";
import { PostForm, Refused, Undone } from "./parts.tsx";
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
    <Document title={say("login.title")}>
      <main class="door">
        <Brand />
        <Undone />
        {refusal && <Refused refusal={refusal} />}
        {isFirst && (
          <p class="notice">
            {say("login.no_logins")}
            <code>npx draftgate user add NAME --role lead</code>
          </p>
        )}
        <PostForm action="/review/login" class="card stack">
          <input type="hidden" name="next" value={next} />
          <label>
            {say("login.name")}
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
            {say("login.password")}
            <input name="password" type="password" autocomplete="current-password" required data-focus />
          </label>
          <button type="submit" class="primary">
            {say("login.submit")}
          </button>
        </PostForm>
        <LanguageSwitch />
      </main>
    </Document>
  );
}

export function Problem({ refusal }: { refusal: Refusal }): VNode {
  const { say } = useVisit();
  const { back } = refusal.more as { back?: string };
  return (
    <Document title={String(refusal.status)}>
      <main class="door">
        <Brand />
        <Refused refusal={refusal} />
        <a href={back ?? "/review"}>{back ? say("login.back_to_the_page") : say("login.back")}</a>
      </main>
    </Document>
  );
}
