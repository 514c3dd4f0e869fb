import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback HTTP server for one test. `requests` holds each request with its body. */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, text: await text(request) };
    requests.push(seen);
    server.emit("seen", seen);
    await handle(seen, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close, nextRequest: () => once(server, "seen") };
}

export const sendJson = (response, body, status = 200, headers = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** Stands before Redis, so that a test can take it away without touching the server itself. */
export async function redisProxy(redisUrl) {
  const target = new URL(redisUrl);
  const sockets = new Set();
  let state = "up";
  const server = createTcpServer((client) => {
    if (state === "down") return client.destroy();
    const upstream = connect(Number(target.port || 6379), target.hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .on("data", (chunk) => state === "up" && to.write(chunk))
        .on("error", () => {})
        .on("close", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const set = (next) => {
    state = next;
    if (next !== "silent") for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    set("down");
  });
  return { url: Object.assign(new URL(redisUrl), { hostname: "127.0.0.1", port: server.address().port }).href, set };
}
