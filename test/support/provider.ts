import { createGate } from "../../workers/index.ts";
import { callOf, completion, goodAnswer } from "./answers.ts";
import { sendJson, serve } from "./servers.ts";

export { completion, evidenceIn, goodAnswer, USAGE } from "./answers.ts";

/** The answer that approves everything, with some parts changed. `ruling` is laid over that of every sentence. */
export function answerWith(call, { checks, ruling, ...rest }) {
  const good = goodAnswer(call);
  const sentences = good.sentences.map((each) => ({ ...each, ...ruling }));
  return { ...good, sentences, checks: { ...good.checks, ...checks }, ...rest };
}

/** Checks a request with a model whose answer has these changes. */
export async function judged(request, changes = {}, options = {}) {
  const provider = await startProvider((call) =>
    answerWith(call, typeof changes === "function" ? changes(call) : changes),
  );
  return { ...provider, verdict: await createGate({ env: provider.env, ...options }).check(request) };
}

/**
 * An OpenAI-compatible server on loopback. `behave` may write the response itself, or give the reply's content as a
 * string or an object. When it does neither, the model finds nothing wrong.
 */
export async function startProvider(behave = () => undefined) {
  const calls = [];
  const server = await serve(async ({ text, headers }, response) => {
    const call = { ...callOf(text), headers };
    calls.push(call);
    const content = await behave(call, response);
    if (response.headersSent || response.destroyed) return;
    sendJson(response, completion(typeof content === "string" ? content : JSON.stringify(content ?? goodAnswer(call))));
  });
  return {
    ...server,
    calls,
    env: { OPENAI_BASE_URL: `${server.url}/v1`, DRAFTGATE_MODEL: "gpt-4o-mini" },
  };
}

export const never = () => new Promise(() => {});
