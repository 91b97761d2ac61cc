// The built page in Chromium, which is Windows's webview. Its commands and events are relayed to the
// real app, through the WebDriver session of that app's own window.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";
import { json } from "node:stream/consumers";
import { HOST, Session } from "./drivers";
import type { ScratchHome } from "./scratch";

const DIST = "ui/dist";
const TYPES: Partial<Record<string, string>> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Stands in for Tauri in the page. A call goes out by POST, and all else comes in on one stream. */
const IN_PAGE = `
  const waiting = new Map();
  const expect = (receive) => {
    const id = crypto.randomUUID();
    waiting.set(id, receive);
    return id;
  };
  const stream = new EventSource("/stream");
  stream.onmessage = ({ data }) => JSON.parse(data).forEach((sent) => waiting.get(sent.id)?.(sent));
  let sent = new Promise((resolve) => (stream.onopen = resolve));
  window.__TAURI_EVENT_PLUGIN_INTERNALS__ = { unregisterListener() {} };
  window.__TAURI_INTERNALS__ = {
    transformCallback: (listener) => expect(({ value }) => listener(value)),
    invoke: (command, args) => new Promise((resolve, reject) => {
      const id = expect(({ value, failed }) => (failed ? reject : resolve)(value));
      const body = JSON.stringify({ id, command, args });
      sent = sent.then(() => fetch("/invoke", { method: "POST", body }));
    }),
  };`;

/** Makes calls in the app's window, and returns the replies and events that have come by then. */
const IN_APP = `
  const [calls, done] = arguments;
  const { invoke, transformCallback } = window.__TAURI_INTERNALS__;
  const outbox = (window.outbox ??= []);
  for (const { id, command, args } of JSON.parse(calls)) {
    const listener = args.handler;
    if (listener) args.handler = transformCallback((value) => outbox.push({ id: listener, value }));
    invoke(command, args).then(
      (value) => outbox.push({ id, value }),
      (value) => outbox.push({ id, value, failed: true }),
    );
  }
  setTimeout(() => done(JSON.stringify(outbox.splice(0))), 15);`;

class Relay {
  private readonly calls: unknown[] = [];
  private stream?: ServerResponse;
  readonly server = createServer((request, response) => this.answer(request, response));
  /** The app's own policy, but for the way to the backend. */
  private readonly policy: string = JSON.parse(
    readFileSync("tauri.conf.json", "utf8"),
  ).app.security.csp.replace(/connect-src [^;]*/, "connect-src 'self'");

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const send = (type: string, body: string | Buffer) =>
      response
        .writeHead(200, { "content-type": type, "content-security-policy": this.policy })
        .end(body);
    const [path, type] = [normalize(request.url ?? "/"), TYPES[extname(request.url ?? "")]];
    if (path === "/stream") {
      this.stream = response.writeHead(200, { "content-type": "text/event-stream" });
      response.flushHeaders();
    } else if (path === "/invoke") {
      this.calls.push(await json(request));
      response.writeHead(204).end();
    } else if (type)
      send(type, path === "/relay.js" ? `{${IN_PAGE}}` : readFileSync(join(DIST, path)));
    else {
      const page = readFileSync(join(DIST, "index.html"), "utf8");
      send("text/html", page.replace("<script", '<script src="/relay.js"></script><script'));
    }
  }

  async carry(app: WebdriverIO.Browser) {
    while (this.server.listening) {
      const news = await app.executeAsyncScript(IN_APP, [JSON.stringify(this.calls.splice(0))]);
      if (news !== "[]") this.stream?.write(`data: ${news}\n\n`);
    }
  }
}

export class ChromiumPage {
  private constructor(
    readonly session: Session,
    private readonly relay: Relay,
    private readonly carrying: Promise<void>,
  ) {}

  /** It takes the theme and the language that the app's own window has. */
  static async open(app: WebdriverIO.Browser, home: ScratchHome) {
    const [language, isDark] = await app.execute(() => [
      navigator.language,
      matchMedia("(prefers-color-scheme: dark)").matches,
    ]);
    // The app's own page must not act too, so its window turns to a file that runs nothing.
    const inert = readdirSync(join(DIST, "assets")).find((file) => file.endsWith(".css"));
    await app.url(new URL(`/assets/${inert}`, await app.getUrl()).href);

    const args = [
      "--headless",
      "--disable-gpu",
      "--disable-background-networking",
      "--disable-component-update",
      `--accept-lang=${language}`,
      `--blink-settings=preferredColorScheme=${isDark ? 0 : 1}`,
      `--user-data-dir=${home.subfolder(".chromium")}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ];
    const session = await Session.start(
      ["chromedriver"],
      { PATH: process.env.PATH, ...home.env },
      { "goog:chromeOptions": { args }, "goog:loggingPrefs": { browser: "SEVERE" } },
    );
    const relay = new Relay();
    await once(relay.server.listen(0, HOST), "listening");
    const page = new ChromiumPage(session, relay, relay.carry(app));
    await session.browser.url(`http://${HOST}:${(relay.server.address() as AddressInfo).port}/`);
    return page;
  }

  /** Exceptions, rejections, logged errors, failed loads and refusals by the policy, each once. */
  async takeErrors(): Promise<string[]> {
    const entries = await this.session.browser.getLogs("browser");
    return [...new Set(entries.map((entry) => ("message" in entry ? String(entry.message) : "")))];
  }

  async close() {
    const errors = await this.takeErrors().finally(async () => {
      await this.session.end();
      this.relay.server.close().closeAllConnections();
      await this.carrying;
    });
    if (errors.length > 0) throw new Error(`The page had errors:\n${errors.join("\n")}`);
  }
}
