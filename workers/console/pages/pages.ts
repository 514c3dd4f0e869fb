import type { FastifyInstance } from "fastify";
import type { Services } from "../services.ts";
import { addCertificatePages } from "./certificate.tsx";
import { addControlPages } from "./controls.tsx";
import { addHistoryPages } from "./history.tsx";
import { addItemPages } from "./items.tsx";
import { addKnowledgePages } from "./knowledge.tsx";
import { addPolicyPages } from "./policy.tsx";
import { addQualityPages } from "./quality.tsx";
import { addQueuePages } from "./queue.tsx";
import { addSessionPages } from "./session.tsx";
import { createSite } from "./site.ts";
import { addTrialPages } from "./trials.tsx";

/** The pages under /review. A GET changes nothing. */
export async function addPages(server: FastifyInstance, services: Services): Promise<void> {
  server.get("/", (_request, reply) => reply.redirect("/review"));
  await server.register(async (scope) => {
    const site = createSite(scope, services);
    for (const add of [
      addSessionPages,
      addQueuePages,
      addItemPages,
      addControlPages,
      addQualityPages,
      addHistoryPages,
      addTrialPages,
      addKnowledgePages,
      addPolicyPages,
      addCertificatePages,
    ])
      add(site, services);
  });
}
