import { resolve } from "node:path";
import type { VNode } from "preact";
import { notFound } from "../../../shared/domain/refusal.ts";
import { uploadsOf } from "../../../shared/policy/edits.ts";
import type { FileOutcome } from "../policy-editing.ts";
import type { Services } from "../services.ts";
import { KnowledgePage, UploadPage } from "../views/knowledge.tsx";
import { linkTo } from "../views/visit.ts";
import type { Site } from "./site.ts";

export function addKnowledgePages(site: Site, { editing, policies, pipeline, config }: Services): void {
  async function pageOf(name: string | undefined, outcomes: FileOutcome[] = []): Promise<VNode> {
    const { name: profile, context } = config.profile(name);
    const root = context.knowledge_base && resolve(config.folder, context.knowledge_base);
    return (
      <KnowledgePage
        profile={profile}
        profiles={config.profileNames}
        isReadOnly={config.policy.forms === "read_only"}
        folder={(await pipeline.knowledge()).find((each) => each.root === root)}
        outcomes={outcomes}
        {...uploadsOf(profile, config, (await editing.version()).edits)}
      />
    );
  }

  site.for("lead", "GET", "/knowledge", async ({ form }) => ({ page: await pageOf(form.profile) }));

  site.upload("/knowledge", async ({ query, files, user }) => ({
    page: await pageOf(query.profile, await editing.upload(config.profile(query.profile).name, files, user)),
  }));

  site.for("lead", "POST", "/knowledge/remove", async ({ query: { profile }, form: { name = "" }, user }) => {
    await editing.removeUploads(config.profile(profile).name, [name], user);
    return { redirect: linkTo("/knowledge", { profile }) };
  });

  site.for("lead", "GET", "/knowledge/file", async ({ form }) => {
    const file = uploadsOf(config.profile(form.profile).name, config, (await editing.version()).edits).files.find(
      ({ name }) => name === form.name,
    );
    if (!file) throw notFound();
    return { page: <UploadPage name={file.name} articles={JSON.parse(await policies.articles(file.hash))} /> };
  });
}
