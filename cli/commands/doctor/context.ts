import type { Config } from "../../../shared/policy/config.ts";
import { createEndpointLoader, warningOf } from "../../../workers/context/endpoints.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

/** Asks each context endpoint about one ticket. It has to be a real one, since an endpoint knows no other. */
export async function examineContext(config: Config, ticket_id: string | undefined): Promise<Finding[]> {
  if (config.policy.context.endpoints.length === 0) return [];
  if (!ticket_id)
    return [warn("context_api", "The context endpoints were not asked. Add --ticket with a real ticket's id.")];
  const results = await createEndpointLoader(config)({ draft_reply: "", ticket_id }, new AbortController().signal);
  return results.map((result) => {
    const { name, required } = result.endpoint;
    const warning = warningOf(result);
    if (!warning) return ok("context_api", `"${name}" answered with every field.`);
    return "failure" in result
      ? (required ? fail : warn)("context_api", `${warning} Check its url and headers_from_env.`)
      : warn("context_api", `${warning} Check the paths under its fields.`);
  });
}
