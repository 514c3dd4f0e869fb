import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The full-length tickets in a folder of companies. Each has a request with its good reply, and one with its bad twin. */
export const readTickets = (folder) =>
  readdirSync(folder).flatMap((file) => {
    const company = file.replace(".json", "");
    const { articles, tickets } = JSON.parse(readFileSync(join(folder, file), "utf8"));
    return tickets.map(({ id, language, stakes, sources, good, fault, ...ticket }) => {
      const retrieved_sources = sources.map((source) => articles.find(({ source_id }) => source_id === source));
      const withDraft = (draft_reply) => ({ ...ticket, retrieved_sources, draft_reply });
      const bad = good.replace(fault.find, () => fault.replace);
      return { id: `${company}/${id}`, company, language, stakes, fault, good: withDraft(good), bad: withDraft(bad) };
    });
  });
