// A socket to an event that notices silence and lost messages, and catches up by itself.

const STALE_AFTER_MS = 3500;
const GIVE_UP_AFTER_MS = 15000;
const CHECK_EVERY_MS = 500;
const PING_AFTER_MS = 1500;

export class Stream {
  #socket = null;
  #revision = null;
  #state = null;
  #heardAt = 0;
  #failures = 0;
  #live = null;

  // handlers: onMessage(message) for snapshots, updates in order and replies; onStatus(isLive).
  constructor(path, handlers) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.handlers = handlers;
    this.#connect();
    setInterval(() => this.#check(), CHECK_EVERY_MS);
  }

  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect() {
    this.#revision = null;
    this.#heardAt = performance.now();
    this.#socket = new WebSocket(this.url);
    this.#socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    this.#socket.onclose = () => this.#reconnect();
  }

  #reconnect() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.#setLive(false);
    this.#failures += 1;
    if (this.#failures % 3 === 0) this.#leaveIfMovedOn();
    // The jitter keeps a room full of pages from all coming back in the same instant.
    setTimeout(() => this.#connect(), Math.min(this.#failures * 400, 2500) * (0.5 + Math.random()));
  }

  // A refused socket looks like a lost one. The page itself says whether we were signed out or moved on.
  async #leaveIfMovedOn() {
    const reply = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
    if (reply?.type === "opaqueredirect") location.reload();
  }

  #hear(message) {
    if (message.type === "update") {
      if (this.#revision === null || message.revision <= this.#revision) return;
      if (message.revision > this.#revision + 1) {
        this.#revision = null;
        this.#heardAt = performance.now();
        this.#setLive(false);
        this.send({ type: "sync" });
        return;
      }
    }
    if (message.revision !== undefined) {
      [this.#revision, this.#state, this.#failures] = [message.revision, message.state, 0];
    }
    // While trading, only a tick shows that prices are current; otherwise an answered ping will do.
    if (message.revision !== undefined || (message.type === "pong" && this.#revision !== null)) {
      this.#heardAt = performance.now();
      this.#setLive(true);
    }
    this.handlers.onMessage(message);
    document.dispatchEvent(new CustomEvent("stream:message", { detail: message }));
  }

  #check() {
    if (!this.#socket) return;
    const silence = performance.now() - this.#heardAt;
    // A busy server may be slow with a snapshot; asking again would only make it busier.
    if (silence > (this.#revision === null ? GIVE_UP_AFTER_MS : STALE_AFTER_MS)) this.#reconnect();
    else if (silence > PING_AFTER_MS && this.#state !== "open") this.send({ type: "ping" });
  }

  #setLive(live) {
    if (live !== this.#live) this.handlers.onStatus((this.#live = live));
  }
}
