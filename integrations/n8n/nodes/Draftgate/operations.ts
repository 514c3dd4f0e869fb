import { type IDataObject, type IExecuteFunctions, NodeOperationError } from "n8n-workflow";
import { DEFAULT_WAIT_SECONDS } from "./fields/common";
import { callGateway } from "./gateway";
import type { Operation } from "./outputs";
import { type ReadBody, readCheck, readFeedback, readValidation } from "./requests";

/** Gives Draftgate's answer for one item. */
type Run = (context: IExecuteFunctions, itemIndex: number) => Promise<IDataObject>;

const CHECKS = { path: "/v1/checks", idField: "check_id" };
const VALIDATIONS = { path: "/v1/validations", idField: "validation_id" };
type Kind = typeof CHECKS;

/** Under the idle timeout of most proxies. */
const LONGEST_REQUEST_SECONDS = 25;

function pathOf(context: IExecuteFunctions, itemIndex: number, { path, idField }: Kind): string {
  const id = String(context.getNodeParameter(idField, itemIndex, "") ?? "").trim();
  if (!/^\w+$/.test(id))
    throw new NodeOperationError(
      context.getNode(),
      `The ID is empty or malformed. Use ${idField} from an earlier answer.`,
      {
        itemIndex,
      },
    );
  return `${path}/${id}`;
}

/** Submits a request, or with no `read` asks for an earlier one. The answer is pending if the wait runs out. */
const resultOf =
  (kind: Kind, read?: ReadBody): Run =>
  async (context, itemIndex) => {
    const { idField } = kind;
    const wait = Number(context.getNodeParameter("options.wait", itemIndex, DEFAULT_WAIT_SECONDS)) || 0;
    const end = Date.now() + wait * 1000;
    let target: { path: string; body?: IDataObject } = read
      ? { path: kind.path, body: read(context, itemIndex) }
      : { path: pathOf(context, itemIndex, kind) };
    for (;;) {
      const waitSeconds = Math.max(0, Math.min(LONGEST_REQUEST_SECONDS, Math.ceil((end - Date.now()) / 1000)));
      const answer = await callGateway(context, itemIndex, { ...target, idField, waitSeconds });
      if (answer.status !== "pending" || Date.now() >= end) return answer;
      target = { path: `${kind.path}/${answer[idField]}` };
    }
  };

/** A mended text that passed takes the draft's place. The draft's own verdict goes along as `original`. */
const orMended =
  (run: Run): Run =>
  async (context, itemIndex) => {
    const original = await run(context, itemIndex);
    const revised = original.revised as IDataObject | null | undefined;
    if (!revised) return original;
    const path = `${CHECKS.path}/${revised.check_id}`;
    return { ...(await callGateway(context, itemIndex, { path, idField: CHECKS.idField, waitSeconds: 0 })), original };
  };

export const OPERATIONS: Record<Operation, Run> = {
  check: orMended(resultOf(CHECKS, readCheck)),
  getCheck: orMended(resultOf(CHECKS)),
  validate: resultOf(VALIDATIONS, readValidation),
  getValidation: resultOf(VALIDATIONS),
  feedback: async (context, itemIndex) =>
    callGateway(context, itemIndex, {
      path: `${pathOf(context, itemIndex, CHECKS)}/feedback`,
      body: readFeedback(context, itemIndex),
      idField: CHECKS.idField,
    }),
};
