import { serve } from "../../support/servers.ts";
import { startExtension } from "./extension.ts";
import { GOOD, handsOn, QUESTION, startGate } from "./gate.ts";

const THREAD = `<section id="thread"><div class="message in"><p>${QUESTION}</p></div></section>`;

/** A page that posts a form, with every way to send that a form can have. Its button lies where the panel opens. */
export const FORM = `${THREAD}
<form method="post" action="/send">
  <textarea name="reply" id="box" rows="6" cols="60"></textarea>
  <label><input type="checkbox" id="private" name="private"> Private</label>
  <input name="subject" id="subject"> <input type="file" id="files">
  <button id="send" name="then" value="close" style="position:fixed;top:90px;right:100px"><b>Send</b></button>
  <p style="margin-left:500px"><button type="button" id="scripted" onclick="this.form.submit()">Send and next</button></p>
</form>
<script>
  addEventListener("keydown", (event) => {
    if ((event.ctrlKey && event.key === "Enter") || (event.altKey && event.code === "KeyS")) document.forms[0].submit();
  }, true);
</script>`;

/** A single-page app. Its editor appears late, sends on mousedown or Enter, and stays in place from ticket to ticket. */
export const APP = `${THREAD}
<button id="open">Reply</button> <button id="next">Next ticket</button> <div id="composer"></div>
<script>
  const send = async () => {
    await fetch("/send", { method: "POST", body: new URLSearchParams({ reply: box.innerHTML }) });
    box.replaceChildren();
  };
  document.getElementById("open").onclick = () => {
    composer.innerHTML = '<div id="box" contenteditable style="min-height:80px"></div><span id="send" role="button">Send</span>';
    document.getElementById("send").onmousedown = send;
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      send();
    };
  };
  next.onclick = () => history.pushState(null, "", "/tickets/2");
</script>`;

/** An editor in a frame of its own, as TinyMCE has. */
export const FRAMED = `${THREAD}
<iframe id="box" srcdoc="<body contenteditable><p>${GOOD}</p></body>"></iframe> <button id="send">Send</button>
<script>
  const post = () => fetch("/send", { method: "POST", body: new URLSearchParams({ reply: box.contentDocument.body.innerText.trim() }) });
  send.onclick = post;
  box.onload = () => box.contentDocument.addEventListener("keydown", (event) => event.ctrlKey && event.key === "Enter" && post());
</script>`;

/** A helpdesk of one page. `sent` gives the fields of each reply that reached it. */
export async function servePage(body) {
  const server = await serve(({ method }, response) =>
    response
      .writeHead(200, {
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": "style-src-elem 'none'",
      })
      .end(`<!doctype html><title>Desk</title>${method === "POST" ? "<h1>Done</h1>" : body}`),
  );
  const sent = () =>
    server.requests
      .filter(({ method }) => method === "POST")
      .map(({ text }) => Object.fromEntries(new URLSearchParams(text)));
  return { url: server.url, sent, replies: () => sent().map(({ reply }) => reply) };
}

/** An agent at ticket 1 of such a helpdesk, with the extension set up. */
export async function agentAt(body, { site, profile, ...more } = {}) {
  const [gate, desk, extension] = await Promise.all([startGate(profile), servePage(body), startExtension()]);
  await extension.setUp(gate, { address: desk.url, box: "#box", send: "#send", thread: ".in", ...site }, more);
  const page = await extension.context.newPage();
  await page.goto(`${desk.url}/tickets/1`);
  const hands = handsOn(page.getByRole("complementary", { name: "Draftgate" }));
  if (body !== APP) await hands.panel.waitFor();
  return { gate, desk, extension, page, box: page.locator("#box"), send: () => page.click("#send"), ...hands };
}
