import type { VNode } from "preact";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { Field } from "./fields.tsx";
import { Brand, Document, LanguageSwitch } from "./layout.tsx";
import { PostForm, Refused, Undone } from "./parts.tsx";
import { useVisit } from "./visit.ts";

export function Login({ next, name, refusal }: { next: string; name?: string; refusal?: Refusal }): VNode {
  const { say } = useVisit();
  return (
    <Document title={say("login.title")}>
      <main class="door">
        <Brand />
        <Undone />
        {refusal && <Refused refusal={refusal} />}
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

export function FirstLogin({
  needsKey,
  name,
  refusal,
}: {
  needsKey: boolean;
  name?: string;
  refusal?: Refusal;
}): VNode {
  const { say } = useVisit();
  return (
    <Document title={say("login.first_title")}>
      <main class="door">
        <Brand />
        {refusal && <Refused refusal={refusal} />}
        <PostForm action="/review/first-login" class="card stack">
          <p>{say("login.no_logins")}</p>
          <Field title={say("login.name")} hint={say("login.name_hint")}>
            <input
              name="name"
              value={name}
              autocomplete="username"
              autocapitalize="none"
              required
              maxlength={100}
              data-focus
            />
          </Field>
          <Field title={say("login.password")} hint={say("login.password_hint")}>
            <input name="password" type="password" autocomplete="new-password" required minlength={10} />
          </Field>
          {needsKey && (
            <Field title={say("login.key")} hint={say("login.key_hint")}>
              <input name="key" type="password" autocomplete="off" required />
            </Field>
          )}
          <button type="submit" class="primary">
            {say("login.first_title")}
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
