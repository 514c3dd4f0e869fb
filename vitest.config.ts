import { defineConfig } from "vitest/config";

const shared = { globalSetup: "test/support/global-setup.ts", testTimeout: 60_000, hookTimeout: 60_000 };
const inBrowser = { expect: { poll: { timeout: 20_000, interval: 100 } } };

/** Each of their tests starts the command anew, some several times, which takes three minutes in all. */
const SLOW_COMMANDS = "test/cli/{doctor,eval,failed}.test.ts";

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: "default",
          // No test mocks a module, and loading them all again for each file would take a fifth of the run.
          isolate: false,
          include: ["test/**/*.test.ts"],
          exclude: ["test/{models,browser,faults,package,ops,n8n,panel,upgrade}/**", SLOW_COMMANDS],
        },
      },
      { test: { ...shared, name: "commands", include: [SLOW_COMMANDS] } },
      { test: { ...shared, name: "faults", include: ["test/faults/*.test.ts"], testTimeout: 1_800_000 } },
      { test: { ...shared, name: "package", include: ["test/package/*.test.ts"], testTimeout: 900_000 } },
      { test: { ...shared, name: "browser", include: ["test/browser/*.test.ts"] } },
      { test: { ...shared, ...inBrowser, name: "panel", include: ["test/panel/*.test.ts"] } },
      {
        test: {
          ...shared,
          ...inBrowser,
          name: "helpdesk",
          include: ["test/panel/helpdesk/*.test.ts"],
          testTimeout: 180_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          ...shared,
          name: "n8n",
          include: ["test/n8n/*.test.ts"],
          globalSetup: [shared.globalSetup, "test/n8n/support/global-setup.ts"],
          testTimeout: 180_000,
          expect: { poll: { timeout: 90_000, interval: 250 } },
          fileParallelism: false,
        },
      },
      {
        test: {
          ...shared,
          name: "ops",
          include: ["test/ops/*.test.ts"],
          globalSetup: [shared.globalSetup, "test/ops/tools.ts"],
          testTimeout: 900_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
      {
        test: {
          ...shared,
          name: "upgrade",
          include: ["test/upgrade/*.test.ts"],
          globalSetup: [shared.globalSetup, "test/upgrade/build-release.ts"],
          testTimeout: 300_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
          fileParallelism: false,
        },
      },
      {
        test: {
          ...shared,
          name: "models",
          include: ["test/models/*.test.ts"],
          testTimeout: 14_400_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
