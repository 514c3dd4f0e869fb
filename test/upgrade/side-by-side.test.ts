// Processes of the real first release and of today's code on one Redis.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../shared/adapters/client/index.ts";
import { CHECKING_ROLES } from "../../shared/domain/topology.ts";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { fleetEnv, folderWith, openRedis } from "../support/fleet.ts";
import { completion, startProvider } from "../support/provider.ts";
import { startReceiver } from "../support/review.ts";
import { sendJson, serve } from "../support/servers.ts";
import { OLD_ROLES, OLD_ROOT, OLD_STAGES, workerOf } from "./releases.ts";

const CHECKS = 40;
/** Every fourth draft is bad. */
const requestOf = (i) => ({ ...(i % 4 === 3 ? REFUND_PROMISE : GOOD), ticket_id: `t${i}` });

const BOTH = { old: OLD_ROLES, new: CHECKING_ROLES };
const allBut = (...roles) => OLD_ROLES.filter((role) => !roles.includes(role));

/** Each release has prompts of its own, so each gets a stand-in model that finds nothing wrong in its terms. */
async function models() {
  const { callOf, goodAnswer } = await import(join(OLD_ROOT, "test/support/answers.ts"));
  const old = await serve(({ text }, response) =>
    sendJson(response, completion(JSON.stringify(goodAnswer(callOf(text))))),
  );
  const { env } = await startProvider();
  return { new: env, old: { ...env, OPENAI_BASE_URL: `${old.url}/v1` } };
}

/** Watches Redis for the stages' outcomes, and notes which release wrote each. Only the first release's have no format. */
async function watchOutcomes({ DRAFTGATE_PREFIX }) {
  const redis = openRedis();
  const monitor = await redis.monitor();
  onTestFinished(() => monitor.disconnect());
  const written = [];
  let isCaughtUp = false;
  monitor.on("monitor", (_time, [command, key, field, ...value]) => {
    if (key === DRAFTGATE_PREFIX) isCaughtUp = true;
    if (/^hsetnx$/i.test(command) && key.startsWith(`{${DRAFTGATE_PREFIX}}:record:`) && field.startsWith("out:"))
      // MONITOR escapes what is not ASCII, so the value is no longer JSON.
      written.push({ id: key.split(":").at(-1), release: /"format":\d/.test(value.join()) ? "new" : "old" });
  });
  return async () => {
    await redis.echo(DRAFTGATE_PREFIX);
    await expect.poll(() => isCaughtUp).toBe(true);
    return written;
  };
}

/** Runs checks through such a fleet, and gives each with the releases that worked on it and all that was said of it. */
async function runChecks(split, { hasModel = false, settings } = {}) {
  const receiver = await startReceiver();
  const policy = {
    auto_send: { scored_by: [hasModel ? "primary" : "builtin"] },
    delivery: { destinations: [{ name: "crm", kind: "webhook", url: receiver.url }] },
  };
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": JSON.stringify(policy) });
  const env = fleetEnv({ ...receiver.env, DRAFTGATE_CONFIG, ...settings });
  const model = hasModel ? await models() : {};
  const outcomes = await watchOutcomes(env);
  const workers = await Promise.all(
    Object.entries(split).map(([release, roles]) => workerOf(release, { ...env, ...model[release] }, roles)),
  );
  const gateways = workers.filter(({ roles }) => roles.includes("gateway"));

  const taken = await Promise.all(
    Array.from({ length: CHECKS }, async (_, i) => {
      // Runs of four, so that each gateway takes good and bad drafts.
      const gateway = gateways[Math.floor(i / 4) % gateways.length];
      const request = requestOf(i);
      // The client asks again after a 503, which a busy machine can cause.
      const verdict = await createClient({ url: gateway.url }).check(request);
      return { verdict, gateway, isGood: request.draft_reply === GOOD.draft_reply };
    }),
  );
  expect(taken.map(({ verdict }) => verdict.status)).toEqual(Array(CHECKS).fill("done"));
  const verdictsDelivered = async () => (await receiver.events(1)).filter(({ type }) => type === "check.verdict");
  await expect.poll(async () => new Set((await verdictsDelivered()).map(({ check_id }) => check_id)).size).toBe(CHECKS);
  const sealed = () =>
    workers.flatMap(({ log, release }) =>
      log.filter(({ msg }) => msg === "check finished").map(({ check_id }) => ({ id: check_id, release })),
    );
  await expect.poll(sealed).toHaveLength(CHECKS);
  const [work, delivered] = [[...(await outcomes()), ...sealed()], await verdictsDelivered()];

  return Promise.all(
    taken.map(async ({ verdict, gateway, isGood }) => {
      const { check_id } = verdict;
      const releases = new Set([
        gateway.release,
        ...work.filter(({ id }) => id === check_id).map(({ release }) => release),
      ]);
      const said = [
        verdict,
        ...(await Promise.all(gateways.map(async ({ get }) => (await get(`/v1/checks/${check_id}`)).body))),
        ...delivered.filter((event) => event.check_id === check_id),
      ];
      const isAutoSent = said.some(({ safe_to_send, route }) => safe_to_send || route.action === "auto_send");
      return { isGood, isMixed: releases.size > 1, isAutoSent, decision: verdict.decision };
    }),
  );
}

async function expectMixedToBeHeld(split, annotate, options) {
  const checks = await runChecks(split, options);
  const mixed = checks.filter(({ isMixed }) => isMixed);
  const decisions = mixed.filter(({ isGood }) => isGood).map(({ decision }) => decision);
  await annotate(`${mixed.length} of ${CHECKS} were mixed. The good ones got: ${[...new Set(decisions)].join(", ")}.`);
  // Where both run every role, chance decides who gets a job.
  if (split === BOTH) expect(decisions.length).toBeGreaterThan(0);
  else expect(mixed).toHaveLength(CHECKS);
  expect(checks.filter(({ isAutoSent, isMixed, isGood }) => isAutoSent && (isMixed || !isGood))).toEqual([]);
}

const SCORERS = [
  ["no model", false],
  ["a model", true],
];

test.each(["old", "new"].flatMap((release) => SCORERS.map((scorer) => [release, ...scorer])))(
  "the %s release alone, with %s, auto-sends every good draft",
  async (release, _, hasModel) => {
    const checks = await runChecks({ [release]: OLD_ROLES }, { hasModel });
    expect(checks.filter(({ isGood, isAutoSent, isMixed }) => isMixed || isGood !== isAutoSent)).toEqual([]);
  },
);

const alone = (role) => [
  [`only ${role} is new`, { new: [role], old: allBut(role) }],
  [`only ${role} is old`, { old: [role], new: allBut(role) }],
];

test.for([["both run every role", BOTH], ...["gateway", ...OLD_STAGES].flatMap(alone)])(
  "every check gets a verdict, and no mixed one is auto-sent, when %s",
  async ([, split], { annotate }) => expectMixedToBeHeld(split, annotate),
);

test.for([["both run every role", BOTH], ...["gateway", "scorer", "grounding"].flatMap(alone)])(
  "the same holds with a model, when %s",
  async ([, split], { annotate }) => expectMixedToBeHeld(split, annotate, { hasModel: true }),
);

test.for([
  ["old", "new"],
  ["new", "old"],
])(
  "the %s sweeper finishes checks whose %s router is gone, and auto-sends none",
  async ([own, other], { annotate }) => {
    const split = { [own]: ["sweeper"], [other]: allBut("sweeper", "router") };
    await expectMixedToBeHeld(split, annotate, { settings: { DRAFTGATE_DEADLINE_MS: "5000" } });
  },
);
