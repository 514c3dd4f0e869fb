import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A model on loopback that gives these answers, one for each request in turn. `env` points the gate at it. */
export async function startRecordedModel(answers: unknown[]): Promise<{ env: Record<string, string>; stop(): void }> {
  const left = [...answers];
  const server = createServer(async (request, response) => {
    await text(request);
    const message = { role: "assistant", content: JSON.stringify(left.shift()) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ finish_reason: "stop", message }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return {
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`, DRAFTGATE_MODEL: "recorded" },
    stop: () => server.close(),
  };
}
