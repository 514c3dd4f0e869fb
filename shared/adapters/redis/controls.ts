import type { Certificate } from "../../domain/certificate.ts";
import type { Controls, Standing } from "../../domain/controls.ts";
import type { ControlStore } from "../../domain/ports/quality.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { asJson, EVEN_WHEN_FULL, fieldsOf, fromJson, orUnavailable, scriptsOn } from "./script.ts";

/** The hash `controls` has the fields stop, certificate:PROFILE and revoked:PROFILE. */
export function controlsOf(flat: string[]): Controls {
  const fields = fieldsOf(flat);
  const standings = Object.entries(fields)
    .filter(([name]) => name.startsWith("certificate:"))
    .map(([, json]): [string, Standing] => {
      const certificate: Certificate = JSON.parse(json);
      return [certificate.profile, { certificate, revocation: fromJson(fields[`revoked:${certificate.profile}`]) }];
    });
  return { stop: fromJson(fields.stop), certificates: new Map(standings) };
}

/** Turns the kill switch on, with `texts.stop`. */
const STOP = `${EVEN_WHEN_FULL}
redis.call('HSET', prefix .. 'controls', 'stop', texts.stop)`;

export function createControlStore(connections: Connections, config: Config): ControlStore {
  const { store, prefix } = connections;
  const turnOn = scriptsOn(connections, config)<void>("stop", STOP);
  const key = `${prefix}:controls`;
  return {
    read: async () => controlsOf(Object.entries(await orUnavailable(store.hgetall(key))).flat()),
    async setStop(stop) {
      await (stop ? turnOn({}, asJson({ stop })) : orUnavailable(store.hdel(key, "stop")));
    },
    async setCertificate(profile, certificate) {
      const [own, revoked] = [`certificate:${profile}`, `revoked:${profile}`];
      // An empty field reads as absent, so one command does both.
      await orUnavailable(
        certificate ? store.hset(key, own, JSON.stringify(certificate), revoked, "") : store.hdel(key, own, revoked),
      );
    },
  };
}
