import { z } from "zod";
import type { ApiRoute } from "../../shared/domain/api-route.ts";
import { apiRoute } from "../../shared/domain/api-route.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import type { CurrentConfig } from "../../shared/policy/edits.ts";

export const panelRoute = (currentConfig: CurrentConfig): ApiRoute =>
  apiRoute({
    method: "GET",
    path: "/v1/panel",
    name: "getPanel",
    summary: "Test a panel's key, and read what the panel must know of its profile",
    access: "panel",
    answer: z.object({
      profile: z.string(),
      shadow: z.boolean().describe("In shadow mode a panel stops nothing."),
      reviews: z.boolean().describe("Whether a held draft goes to a reviewer."),
    }),
    async handle({ panel }) {
      if (!panel)
        throw new Refusal(
          403,
          "not_a_panel_key",
          "This key can do more than a panel needs. Use one that has panel: true under api_keys.",
        );
      const { name, shadow, review } = (await currentConfig()).profile(panel.profile);
      return { profile: name, shadow, reviews: review.enabled && !shadow };
    },
  });
