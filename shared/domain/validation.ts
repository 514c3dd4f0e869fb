import { z } from "zod";
import { ActionNames, CALLBACK_FIELDS, Name, Names, Sources } from "./check-request.ts";
import { FailureReason } from "./failure.ts";
import { Fault } from "./fault.ts";
import { LIMITS } from "./limits.ts";
import { Review } from "./review-outcome.ts";

const Call = z.object({
  name: Name.optional(),
  arguments: z.unknown().optional().describe("An object, or its JSON as a string."),
});

/** A plain call, or OpenAI's, Anthropic's or LangChain's shape as it comes. */
const ToolCall = Call.extend({
  id: Name.optional(),
  function: Call.optional(),
  input: z.unknown().optional().describe("Another name for arguments."),
  args: z.unknown().optional().describe("Another name for arguments."),
}).refine((call) => call.function?.name ?? call.name, "needs a name, or function.name.");
export type ToolCall = z.infer<typeof ToolCall>;

export const ValidationRequest = z.object({
  contract: Name.describe("The name of a contract, or name@version."),
  output: z.unknown().optional().describe("The model's raw text, or an already parsed value."),
  sources: Sources.optional(),
  tool_calls: z.array(ToolCall).max(LIMITS.tool_calls).optional(),
  actor: z.object({ id: Name.optional(), roles: Names.optional() }).optional(),
  allowed_actions: ActionNames.optional(),
  forbidden_actions: ActionNames.optional(),
  idempotency_key: Name.optional(),
  request_id: Name.optional(),
  ticket_id: Name.optional().describe("Lets reviewers find it, and erases it with its ticket."),
  profile: Name.optional().describe("Gives the ticket_space of ticket_id."),
  ...CALLBACK_FIELDS,
  workflow_id: Name.optional(),
  execution_id: Name.optional(),
  prompt_version: Name.optional(),
  model: Name.optional().describe("The model that wrote the output."),
});
export type ValidationRequest = z.infer<typeof ValidationRequest>;

export const Action = z.object({
  name: z.string(),
  arguments: z.unknown().optional().describe("A tool call's checked arguments."),
  idempotency_key: z.string(),
  action_preview: z.string(),
  requires_approval: z.boolean(),
});
export type Action = z.infer<typeof Action>;

/** From the mildest to the strictest. */
export const ValidationDecision = z.enum(["auto_action", "clarification", "human_review", "deny"]);

export const ValidationResult = z.object({
  schema_version: z.literal("1.0"),
  validation_id: z.string(),
  status: z.literal("done"),
  decision: ValidationDecision,
  safe_to_act: z.boolean().describe("The one field that an automation tests."),
  replayed: z.boolean(),
  value: z.unknown().describe("The typed value. Null unless it passed the schema."),
  repair: z.enum(["none", "local", "model"]),
  validation: z.object({
    passed: z.boolean(),
    errors: z.array(Fault),
    first_error: Fault.nullable().describe("What was wrong before a model's repair."),
  }),
  actions: z.array(Action),
  fallback_message: z.string().nullable(),
  warnings: z.array(z.string()),
  review: Review.optional(),
  audit: z.object({
    trace_id: z.string(),
    input_hash: z.string(),
    workflow_id: z.string().nullable(),
    execution_id: z.string().nullable(),
    contract: z.string(),
    schema_version: z.string().nullable(),
    prompt_version: z.string().nullable(),
    model: z.string().nullable(),
    passed: z.boolean(),
    error_codes: z.array(z.string()),
    decision: ValidationDecision,
    cost_usd: z.number().nullable(),
    fallback_reason: FailureReason.nullable(),
  }),
});
export type ValidationResult = z.infer<typeof ValidationResult>;

export const PendingValidation = ValidationResult.pick({ schema_version: true, validation_id: true }).extend({
  status: z.literal("pending"),
  safe_to_act: z.literal(false),
});
export type PendingValidation = z.infer<typeof PendingValidation>;
