import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";
import { folderWith } from "../../support/fleet.ts";

const RELEASE = "2.6.1";
const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const VENV = process.env.HELPDESK_VENV ?? join(CACHE, "draftgate", `django-helpdesk-${RELEASE}`);
const PYTHON = join(VENV, "bin/python");

/** Installs django-helpdesk outside the checkout. Later runs find it there. */
export async function installHelpdesk() {
  const run = promisify(execFile);
  await run("python3", ["-m", "venv", VENV]).catch((cause) => {
    throw new Error("This test needs Python 3.10 or later, with venv (apt install python3-venv).", { cause });
  });
  await run(PYTHON, ["-m", "pip", "install", "--quiet", `django-helpdesk==${RELEASE}`]);
}

/** An SMTP server on loopback. `mails` holds each message that it took, decoded. */
export async function startMailServer() {
  const mails = [];
  const smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    async onData(stream, { envelope }, done) {
      const { text, html } = await PostalMime.parse(await buffer(stream));
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), text, html });
      done();
    },
  });
  await once(smtp.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => smtp.close());
  return { port: smtp.server.address().port, mails };
}

/** Starts the helpdesk with a database of its own, and gives its address. */
export async function startHelpdesk(smtpPort, password, question) {
  const desk = spawn(PYTHON, ["test/panel/helpdesk/desk.py", folderWith(), smtpPort, password, question], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => desk.kill());
  for await (const port of createInterface(desk.stdout)) return `http://127.0.0.1:${port}`;
  throw new Error("django-helpdesk did not start. Its error is above.");
}
