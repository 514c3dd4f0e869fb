import { Queue } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, metric, openRedis, runCommand, runProcess, runRoles } from "../support/fleet.ts";
import { never, startProvider } from "../support/provider.ts";

const allBut = (...absent) => ROLES.filter((role) => !absent.includes(role));
const failed = async (env, ...args) => (await runCommand(["failed", ...args, "--json"], { env })).lines;
const submit = async (fleet) => (await fleet.post("/v1/checks?wait=0", GOOD)).body.check_id;
const recordOf = (env, id) => `{${env.DRAFTGATE_PREFIX}}:record:${id}`;
const PATIENT = { timeout: 45_000, interval: 500 };

test("a healthy check leaves no failure, and an unknown id says where to find one", async () => {
  const env = fleetEnv();
  await (await runRoles(env)).check(GOOD);
  expect((await runCommand(["failed", "list"], { env })).stdout).toBe("Failures: 0.\n");
  expect(await runCommand(["failed", "show", "nothing"], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("draftgate failed list"),
  });
});

test("an overdue check is listed once, under the stage that held it up", async () => {
  const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "500" });
  const { check_id } = await (await runRoles(env, { roles: allBut("context") })).check(GOOD);
  expect(await failed(env, "list")).toMatchObject([{ id: check_id, stage: "context", reason: "deadline" }]);
  expect(await failed(env, "list", "--stage", "scorer")).toEqual([]);
  expect(await failed(env, "show", check_id)).toMatchObject([{ status: "done", decision: "review" }]);
});

test("a stage that throws is listed with the place in the code, and with no text of the ticket", async () => {
  const env = fleetEnv();
  const fleet = await runRoles(env, { roles: allBut("context") });
  const id = await submit(fleet);
  await openRedis().hset(recordOf(env, id), "out:context", JSON.stringify({ ok: true, value: {}, format: 2 }));
  expect((await fleet.get(`/v1/checks/${id}?wait=50`)).body.decision).toBe("review");
  expect(await failed(env, "list", "--stage", "rules")).toMatchObject([
    { id, reason: "stage_error", error: { kind: "TypeError", at: expect.stringMatching(/\.ts:\d+/) } },
  ]);
  const { stdout, stderr } = await runCommand(["failed", "show", id], { env });
  expect(stderr).toBe("time\tstage\treason\tid\thost\terror\n");
  expect(stdout).toContain(`\trules\tstage_error\t${id}\t`);
  expect(stdout).toContain("decision: review");
  expect(stdout).not.toMatch(/Saturday/);
});

test("a job that fails is counted and listed, though its queue forgets it", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const id = await submit(gateway);
  await openRedis().hset(recordOf(env, id), "out:rules", "{");
  const worker = await runRoles(env, { roles: ["context"] });
  await expect.poll(() => metric(worker, "draftgate_job_failures_total"), PATIENT).toBe(1);
  expect(await failed(env, "list")).toMatchObject([
    { id, stage: "context", reason: "job_failed", error: { kind: "SyntaxError" } },
  ]);
});

test("a killed worker's job is listed as stalled, with how far its check has come", async () => {
  const provider = await startProvider(never);
  const env = fleetEnv({ ...provider.env, DRAFTGATE_DEADLINE_MS: "120000" });
  const fleet = await runRoles(env, { roles: ["gateway", "context", "rules", "grounding"] });
  const doomed = await runProcess(env, "worker", "scorer");
  const [id] = await Promise.all([submit(fleet), provider.nextRequest()]);
  await doomed.kill("SIGKILL");
  const heir = await runProcess(env, "worker", "scorer");
  await provider.nextRequest();
  await expect.poll(() => metric(heir, "draftgate_job_stalls_total"), PATIENT).toBe(1);
  expect(await failed(env, "show", id)).toMatchObject([
    {
      status: "pending",
      stages: { rules: { starts: 1, outcome: "ok" }, scorer: { starts: 2, outcome: null } },
      failures: [{ stage: "scorer", reason: "stalled" }],
    },
  ]);
  await expect.poll(() => metric(fleet, "draftgate_workers", '"scorer"'), PATIENT).toBe(1);
});

test("a caller's own job that was refused is listed with the field to mend", async () => {
  const env = fleetEnv();
  await runRoles(env, { roles: ["gateway"] });
  const queue = new Queue("checks", { connection: openRedis(), prefix: `{${env.DRAFTGATE_PREFIX}}` });
  onTestFinished(() => queue.close());
  await queue.add("check", { customer_message: "Zebra" }, { jobId: "crm-7" });
  await expect.poll(() => queue.getFailedCount(), PATIENT).toBe(1);
  const { stdout } = await runCommand(["failed", "show", "crm-7"], { env });
  expect(stdout).toMatch(/checks\trefused\tcrm-7\t.*draft_reply/);
  expect(stdout).not.toContain("Zebra");
});
