import { generateKeyPairSync, randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import { freePort } from "../../scripts/find-redis.ts";
import { folderWith } from "../support/fleet.ts";
import { PATIENT, run, start } from "./programs.ts";

/** etcd and an API server on loopback, with no node. Gives kubectl for it. */
export async function startCluster() {
  const token = randomBytes(24).toString("hex");
  const folder = folderWith({
    "tokens.csv": `${token},admin,1,system:masters`,
    "accounts.pem": generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
      type: "pkcs1",
      format: "pem",
    }),
  });
  const inFolder = (name) => join(folder, name);
  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  await start(
    [
      "etcd",
      `--data-dir=${inFolder("etcd")}`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ],
    /ready to serve/,
  );
  const port = await freePort();
  await start(
    [
      "kube-apiserver",
      `--etcd-servers=${etcd}`,
      `--cert-dir=${folder}`,
      `--secure-port=${port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.96.0.0/24",
      `--token-auth-file=${inFolder("tokens.csv")}`,
      "--service-account-issuer=https://127.0.0.1",
      `--service-account-key-file=${inFolder("accounts.pem")}`,
      `--service-account-signing-key-file=${inFolder("accounts.pem")}`,
      // No controller runs that would make a namespace's default account.
      "--disable-admission-plugins=ServiceAccount",
    ],
    /Serving securely/,
  );
  const access = [
    `--server=https://127.0.0.1:${port}`,
    `--token=${token}`,
    `--certificate-authority=${inFolder("apiserver.crt")}`,
  ];
  const kubectl = (args, objects) =>
    run(["kubectl", ...access, ...args, ...(objects ? ["-f", "-"] : [])], {
      env: { HOME: folder },
      input: JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }),
    });
  await expect.poll(() => kubectl(["get", "--raw", "/readyz"]), PATIENT).toBe("ok");
  return kubectl;
}
