import { Refusal } from "../../../shared/domain/refusal.ts";
import { readerLanguageFor } from "../../../shared/messages/catalog.ts";
import { newToken } from "../logins.ts";
import type { Services } from "../services.ts";
import { Login } from "../views/login.tsx";
import { ownPage, type Site } from "./site.ts";

export function addSessionPages(site: Site, { users, signIn }: Services): void {
  site.open("GET", "/login", async ({ user, form }) =>
    user
      ? { redirect: ownPage(form.next) }
      : { page: <Login next={ownPage(form.next)} isFirst={(await users.list()).length === 0} /> },
  );

  site.open("POST", "/login", async ({ form: { name = "", password = "", next }, ip, setCookie }) => {
    try {
      setCookie("session", (await signIn(name.slice(0, 200), password.slice(0, 1000), ip)).token);
      return { redirect: ownPage(next) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, page: <Login next={ownPage(next)} name={name} refusal={error} /> };
    }
  });

  site.open("POST", "/logout", async ({ token, setCookie }) => {
    await users.closeSession(token);
    setCookie("session", newToken());
    return { redirect: "/review/login" };
  });

  site.open("POST", "/language", async ({ form, here, setCookie }) => {
    setCookie("language", readerLanguageFor(form.language ?? ""));
    return { redirect: here };
  });
}
