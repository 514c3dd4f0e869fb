import type { VNode } from "preact";
import type { ReviewQueue } from "../../../shared/domain/review.ts";
import { Team } from "../../../shared/domain/verdict.ts";
import { messageOf, READER_LANGUAGES, textOf } from "../../../shared/messages/catalog.ts";
import { type Parent, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

export function Document({ title, children }: Parent & { title: string }): VNode {
  return (
    <html lang={useVisit().language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Draftgate`}</title>
        <link rel="icon" href="/review/assets/icon.svg" />
        <link rel="stylesheet" href="/review/assets/review.css" />
        <script type="module" src="/review/assets/keys.js" />
      </head>
      <body>{children}</body>
    </html>
  );
}

export const Brand = (): VNode => (
  <a class="brand" href="/review">
    <img src="/review/assets/icon.svg" alt="" width="22" height="22" />
    Draftgate
  </a>
);

export function LanguageSwitch(): VNode {
  const { language, here } = useVisit();
  return (
    <PostForm action="/review/language">
      <input type="hidden" name="next" value={here} />
      {READER_LANGUAGES.filter((other) => other !== language).map((other) => (
        <button key={other} type="submit" class="link" name="language" value={other} lang={other}>
          {textOf(messageOf("language.name"), other)}
        </button>
      ))}
    </PostForm>
  );
}

function Sidebar({ current }: { current?: string }): VNode {
  const { say, term, signedIn } = useVisit();
  const groups: [string, ReviewQueue[]][] = [
    [say("layout.review"), ["operator", "qa", "actions"]],
    [say("layout.stopped"), ["incidents", "blocked"]],
    [say("layout.escalations"), Team.options],
  ];
  const page = (name: string, title: string, count = 0): VNode => (
    <a href={`/review/${name}`} aria-current={current === name && "page"}>
      {title}
      {count > 0 && <span class="count">{count}</span>}
    </a>
  );
  return (
    <div class="sidebar">
      <Brand />
      <form action="/review" class="search">
        <input
          type="search"
          name="ticket"
          data-key="Slash"
          placeholder={say("layout.search_placeholder")}
          aria-label={say("layout.search_label")}
        />
      </form>
      <nav aria-label={say("layout.queues")}>
        {groups.map(([title, queues]) => (
          <>
            <h2>{title}</h2>
            {queues.map((queue) => {
              const { open = 0, overdue = 0 } = signedIn?.counts[queue] ?? {};
              return (
                <a key={queue} href={linkTo("", { queue })} aria-current={current === queue && "page"}>
                  {term(queue)}
                  {open > 0 && (
                    <span class={overdue > 0 ? "count late" : "count"} title={say("layout.overdue", { overdue })}>
                      {open}
                    </span>
                  )}
                </a>
              );
            })}
          </>
        ))}
        <h2>{say("layout.audit")}</h2>
        {page("labels", say("label.blind_labelling"), signedIn?.unlabelled)}
        {signedIn?.user.role === "lead" && (
          <>
            <h2>{say("layout.lead")}</h2>
            {page("quality", say("layout.quality"))}
            {page("controls", say("controls.title"))}
          </>
        )}
      </nav>
      <footer>
        <span class="name">{signedIn?.user.name}</span>
        <LanguageSwitch />
        <PostForm action="/review/logout">
          <button type="submit" class="link">
            {say("layout.sign_out")}
          </button>
        </PostForm>
      </footer>
    </div>
  );
}

/** `current` is the queue or page that the sidebar marks. */
export function Layout({ title, current, children }: Parent & { title: string; current?: string }): VNode {
  const { say, signedIn } = useVisit();
  const stop = signedIn?.stop;
  return (
    <Document title={title}>
      <div class="shell">
        <Sidebar current={current} />
        <main>
          {stop && (
            <p class="notice warn">
              <strong>{say("layout.auto_send_stopped")}</strong> {stop.by}, <When time={stop.at} />
              {stop.reason && `: ${stop.reason}`}
            </p>
          )}
          {signedIn?.revoked.map((profile) => (
            <p key={profile} class="notice bad">
              <strong>{say("layout.auto_send_revoked", { profile })}</strong> {say("layout.revoked_reason")}
            </p>
          ))}
          {children}
        </main>
      </div>
    </Document>
  );
}
