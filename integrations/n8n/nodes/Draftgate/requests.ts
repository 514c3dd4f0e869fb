import { createHash } from "node:crypto";
import { type IDataObject, type IExecuteFunctions, NodeOperationError } from "n8n-workflow";

/** Reads one item's fields as the body of a request. Options are named as the API names them. */
export type ReadBody = (context: IExecuteFunctions, itemIndex: number) => IDataObject;

const isBlank = (value: unknown): boolean => value === undefined || value === null || value === "";

const withoutBlanks = (fields: IDataObject): IDataObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));

const fieldsOf = (context: IExecuteFunctions, itemIndex: number, ...names: string[]): IDataObject =>
  Object.fromEntries(names.map((name) => [name, context.getNodeParameter(name, itemIndex, "") as IDataObject[string]]));

const rowsOf = (context: IExecuteFunctions, itemIndex: number, name: string): IDataObject[] =>
  context.getNodeParameter(`${name}.values`, itemIndex, []) as IDataObject[];

/** The wait is the node's own business, and no part of a request. */
const optionsOf = (context: IExecuteFunctions, itemIndex: number, name = "options"): IDataObject =>
  withoutBlanks({ ...(context.getNodeParameter(name, itemIndex, {}) as IDataObject), wait: undefined });

const listOf = (text: unknown, separator: RegExp): string[] =>
  (Array.isArray(text) ? text : String(text ?? "").split(separator)).map((part) => String(part).trim()).filter(Boolean);

/** An expression gives data or its JSON. Anything else would be dropped in the merge, so it is refused. */
function objectOf(context: IExecuteFunctions, itemIndex: number, label: string, value: unknown): IDataObject {
  let data = value;
  try {
    if (typeof value === "string") data = JSON.parse(value);
  } catch {
    data = undefined;
  }
  if (typeof data === "object" && data !== null) return data as IDataObject;
  throw new NodeOperationError(context.getNode(), `${label} holds text in place of data.`, {
    itemIndex,
    description: "Use one expression with nothing around it, not even a space.",
  });
}

/** A row whose expression found no text is left out. */
function sourcesOf(context: IExecuteFunctions, itemIndex: number, more: unknown = []): IDataObject[] {
  const rows = rowsOf(context, itemIndex, "sources").filter(({ text }) => !isBlank(text));
  return [...rows, objectOf(context, itemIndex, "Source List", more)]
    .flat()
    .map((source) => (typeof source === "string" ? { text: source } : source))
    .map((source, index) => ({ source_id: `source_${index + 1}`, ...withoutBlanks(source) }));
}

/** The same request from the same node in one execution has the same key, so no retry makes a second check. */
function keyed(context: IExecuteFunctions, fields: IDataObject): IDataObject {
  const body = withoutBlanks(fields);
  const sameness = [context.getInstanceId(), context.getExecutionId(), context.getNode().name, body];
  return { idempotency_key: `n8n-${createHash("sha256").update(JSON.stringify(sameness)).digest("hex")}`, ...body };
}

function callbackOf(context: IExecuteFunctions, itemIndex: number): IDataObject {
  const { callback_url, callback_on = "final" } = optionsOf(context, itemIndex);
  return callback_url ? { callback_url, callback_on } : {};
}

interface AgentStep {
  action?: { tool?: string; toolInput?: unknown };
  observation?: unknown;
}

/** Each step as a tool's call and its result. */
const messagesOfSteps = (steps: AgentStep[]): IDataObject[] =>
  steps.flatMap(({ action, observation }, index) => {
    const id = `step_${index}`;
    const call = { id, type: "function", function: { name: action?.tool, arguments: action?.toolInput } };
    return [
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: id, content: observation },
    ] as IDataObject[];
  });

function chatOf(
  context: IExecuteFunctions,
  itemIndex: number,
  messages: unknown,
  steps: unknown,
): IDataObject[] | undefined {
  if (!messages && !steps) return undefined;
  const listIn = (label: string, value: unknown = []): IDataObject[] =>
    [objectOf(context, itemIndex, label, value)].flat();
  return [...listIn("Chat Messages", messages), ...messagesOfSteps(listIn("Agent Steps", steps))];
}

/** The option says that nothing is attached when it is there and empty. */
function attachmentsOf(context: IExecuteFunctions, itemIndex: number): IDataObject[string] {
  const options = context.getNodeParameter("options", itemIndex, {}) as IDataObject;
  if (!("attachments" in options)) return undefined;
  return Array.isArray(options.attachments) ? options.attachments : listOf(options.attachments, /[,\n]/);
}

export const readCheck: ReadBody = (context, itemIndex) => {
  const {
    contextObject = {},
    sourceList,
    flags,
    forbidden_phrases,
    messages,
    agentSteps,
    max_attempts,
    ...options
  } = optionsOf(context, itemIndex);
  const facts = rowsOf(context, itemIndex, "context").filter(({ name, value }) => !isBlank(name) && !isBlank(value));
  return keyed(context, {
    ...fieldsOf(context, itemIndex, "draft_reply", "customer_message", "ticket_id"),
    ...options,
    ...callbackOf(context, itemIndex),
    messages: chatOf(context, itemIndex, messages, agentSteps),
    attachments: attachmentsOf(context, itemIndex),
    auto_revise: max_attempts === undefined ? undefined : { max_attempts },
    customer_context: {
      ...objectOf(context, itemIndex, "Context Object", contextObject),
      ...Object.fromEntries(facts.map(({ name, value }) => [name, value])),
    },
    retrieved_sources: sourcesOf(context, itemIndex, sourceList),
    policy: {
      ...Object.fromEntries(listOf(flags, /[,\n]/).map((flag) => [flag, true])),
      ...(forbidden_phrases ? { forbidden_phrases: listOf(forbidden_phrases, /\n/) } : {}),
    },
  });
};

export const readValidation: ReadBody = (context, itemIndex) => {
  const { sourceList, actorId, actorRoles, ...options } = optionsOf(context, itemIndex);
  return keyed(context, {
    ...fieldsOf(context, itemIndex, "contract", "output"),
    ...options,
    ...callbackOf(context, itemIndex),
    sources: sourcesOf(context, itemIndex, sourceList),
    actor: actorId || actorRoles ? { id: actorId, roles: listOf(actorRoles, /,/) } : undefined,
    workflow_id: context.getWorkflow().id,
    // The caller's own key may come again from another execution, and must then meet the same body.
    execution_id: options.idempotency_key ? undefined : context.getExecutionId(),
  });
};

export const readFeedback: ReadBody = (context, itemIndex) => {
  const { issue_codes, ...feedback } = optionsOf(context, itemIndex, "feedback");
  return issue_codes ? { ...feedback, issue_codes: listOf(issue_codes, /,/) } : feedback;
};
