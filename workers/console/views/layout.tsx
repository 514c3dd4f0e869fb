import type { VNode } from "preact";
import type { ReviewQueue } from "../../../shared/domain/review.ts";
import { Team } from "../../../shared/domain/verdict.ts";
import { messageOf, READER_LANGUAGES, textOf } from "../../../shared/messages/catalog.ts";
import { type Parent, PostForm, Undone, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

/** With `isLive` the page loads itself again every two seconds. */
type Titled = Parent & { title: string; isLive?: boolean };

export function Document({ title, isLive, children }: Titled): VNode {
  const { language, signedIn } = useVisit();
  return (
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        {isLive && <meta http-equiv="refresh" content="2" />}
        <title>{`${title} · Draftgate`}</title>
        <link rel="icon" href="/review/assets/icon.svg" />
        <link rel="stylesheet" href="/review/assets/review.css" />
        <script src="/review/assets/clicks.js" />
        <script type="module" src="/review/assets/typed.js" />
        <script type="module" src="/review/assets/keys.js" />
      </head>
      <body data-user={signedIn?.user.name}>{children}</body>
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
  const { language } = useVisit();
  return (
    <PostForm action="/review/language">
      {READER_LANGUAGES.filter((other) => other !== language).map((other) => (
        <button key={other} type="submit" class="link" name="language" value={other} lang={other}>
          {textOf(messageOf("language.name"), other)}
        </button>
      ))}
    </PostForm>
  );
}

interface Place {
  /** The queue or page that the sidebar marks. */
  current?: string;
  /** What the search box holds. */
  search?: string;
}

function Sidebar({ current, search }: Place): VNode {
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
          value={search}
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
            {page("team", say("team.title"))}
            {page("history", say("history.title"))}
            {page("controls", say("controls.title"))}
            <h2>{say("layout.set_up")}</h2>
            {page("try", say("try.title"))}
            {page("knowledge", say("knowledge.title"))}
            {page("policy", say("policy.title"))}
            {page("certificate", say("certificate.page"))}
            {page("changes", say("changes.title"))}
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

export function Layout({ title, isLive, children, ...place }: Titled & Place): VNode {
  const { say, signedIn } = useVisit();
  const stop = signedIn?.stop;
  return (
    <Document title={title} isLive={isLive}>
      <div class="shell">
        <Sidebar {...place} />
        <main>
          <Undone />
          {stop && (
            <p class="notice warn">
              <strong>{say("layout.auto_send_stopped")}</strong> {stop.by}, <When time={stop.at} />
              {stop.reason && `: ${stop.reason}`}
            </p>
          )}
          {signedIn?.revoked.map((profile) => (
            <p key={profile} class="notice bad">
              <strong>{say("layout.auto_send_revoked", { profile })}</strong> {say("layout.revoked_reason")}{" "}
              {signedIn.user.role === "lead" && <a href="/review/quality">{say("layout.see_the_replies")}</a>}
            </p>
          ))}
          {children}
        </main>
      </div>
    </Document>
  );
}
