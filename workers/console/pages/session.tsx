import { hashOf } from "../../../shared/basics/hash.ts";
import { byNow } from "../../../shared/domain/policy-edits.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import { readerLanguageFor } from "../../../shared/messages/catalog.ts";
import { accountFor, newToken } from "../logins.ts";
import type { Services } from "../services.ts";
import { FirstLogin, Login } from "../views/login.tsx";
import { ownPage, type PageCall, refusalToShow, type Site } from "./site.ts";

/** A gateway with no key listens on loopback alone. A proxy before it, or another site's name that points there, would show here. */
const isFromThisMachine = (headers: PageCall<unknown>["headers"]): boolean =>
  /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/i.test(headers.host ?? "") &&
  !Object.keys(headers).some((name) => /^(?:x-forwarded-|forwarded$|x-real-ip$|via$)/.test(name));

export function addSessionPages(site: Site, { users, signIn, policies, config }: Services): void {
  const { DRAFTGATE_API_KEYS: keys } = config.environment;
  const needsKey = keys.length + config.policy.api_keys.length > 0;

  site.open("GET", "/login", async ({ user, form }) => {
    if (user) return { redirect: ownPage(form.next) };
    return {
      page:
        (await users.list()).length === 0 ? <FirstLogin needsKey={needsKey} /> : <Login next={ownPage(form.next)} />,
    };
  });

  site.open("POST", "/first-login", async ({ form: { name = "", password = "", key }, headers, ip, setCookie }) => {
    try {
      if (needsKey ? !keys.some((each) => hashOf(each) === hashOf(key)) : !isFromThisMachine(headers))
        throw new Refusal(
          403,
          "not_the_owner",
          "The first login needs a key from DRAFTGATE_API_KEYS, or with no keys a browser on the gateway's own machine.",
        );
      const account = await accountFor({ name, role: "lead" }, password.slice(0, 1000));
      if (!(await users.putFirst(account)))
        throw new Refusal(409, "not_the_first", "There is a login already. Ask its owner for one of your own.");
      await policies.note({ ...byNow(account.name), kind: "first_login" });
      setCookie("session", (await signIn(name, password.slice(0, 1000), ip)).token);
      return { redirect: "/review/try" };
    } catch (error) {
      const refusal = refusalToShow(error);
      return { status: refusal.status, page: <FirstLogin needsKey={needsKey} name={name} refusal={refusal} /> };
    }
  });

  site.open("POST", "/login", async ({ form: { name = "", password = "", next }, ip, setCookie }) => {
    try {
      setCookie("session", (await signIn(name.slice(0, 200), password.slice(0, 1000), ip)).token);
      return { redirect: ownPage(next) };
    } catch (error) {
      const refusal = refusalToShow(error);
      return { status: refusal.status, page: <Login next={ownPage(next)} name={name} refusal={refusal} /> };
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
