import { z } from "zod";
import { type ApiRoute, apiRoute } from "../../shared/domain/api-route.ts";

/** Lets a caller prove its address and key without making a check. */
export const pingRoute: ApiRoute = apiRoute({
  method: "GET",
  path: "/v1/ping",
  name: "ping",
  summary: "Test an API key",
  access: "panel",
  answer: z.object({ status: z.literal("ok") }),
  handle: async () => ({ status: "ok" as const }),
});
