import type { Config } from "../config/config.ts";
import type { Certificate, Revocation } from "../contracts/certificate.ts";
import type { Stop } from "../contracts/review.ts";
import type { Connections } from "./connections.ts";
import { EVEN_WHEN_FULL, fieldsOf, fromJson, orUnavailable, scriptsOn } from "./script.ts";

export interface Standing {
  certificate: Certificate;
  revocation: Revocation | undefined;
}

/** What decides, for the whole fleet and at this moment, whether anything is sent with no person. */
export interface Controls {
  stop: Stop | undefined;
  /** By profile. */
  certificates: Map<string, Standing>;
}

export interface ControlStore {
  read(): Promise<Controls>;
  /** Turns the kill switch on, or off with undefined. */
  setStop(stop: Stop | undefined): Promise<void>;
  /** Replaces the profile's certificate, or removes it with undefined. Either ends a revocation. */
  setCertificate(profile: string, certificate: Certificate | undefined): Promise<void>;
}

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

/** ARGV: stop. */
const STOP = `${EVEN_WHEN_FULL}
redis.call('HSET', P .. 'controls', 'stop', ARGV[2])`;

export function createControlStore(connections: Connections, config: Config): ControlStore {
  const { store, prefix } = connections;
  const turnOn = scriptsOn(connections, config)<void>("stop", STOP);
  const key = `${prefix}:controls`;
  return {
    read: async () => controlsOf(Object.entries(await orUnavailable(store.hgetall(key))).flat()),
    async setStop(stop) {
      await (stop ? turnOn({}, JSON.stringify(stop)) : orUnavailable(store.hdel(key, "stop")));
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
