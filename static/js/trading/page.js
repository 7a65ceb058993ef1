import { Stream } from "../stream.js";
import { Floor } from "./floor.js";
import { clockTime, fill, setText } from "./format.js";

const MAX_GAP_TICKS = 5;
const HISTORY_SPREAD_MS = 3000;

const page = document.getElementById("trading");
const floor = new Floor(page, (message) => stream.send(message));
const { text, min_trades: needed } = floor.settings;
let clock = null;
let isLive = false;

async function loadHistory() {
  const history = await fetch(page.dataset.history).then((reply) => reply.json()).catch(() => ({}));
  for (const [id, points] of Object.entries(history.paths ?? {})) floor.market(id).chart?.add(points);
  for (const [id, trades] of Object.entries(history.trades ?? {})) floor.market(id).chart?.mark(trades);
  render();
}

function onMessage(message) {
  const isNews = message.type === "update" || message.type === "snapshot";
  if (isNews && message.state !== "open" && message.state !== "paused") return location.reload();
  floor.hear(message);
  // One lost broadcast makes every page catch up at once, so a short gap is let go and the rest spread out.
  if (message.type === "snapshot" && (!clock || message.tick - clock.tick > MAX_GAP_TICKS)) {
    setTimeout(loadHistory, Math.random() * HISTORY_SPREAD_MS);
  }
  if (isNews) {
    clock = message;
    render();
  }
}

function render() {
  const status = !isLive ? "stale" : clock?.state === "paused" ? "paused" : "live";
  page.dataset.status = status;
  setText(page.querySelector("[data-connection]"), text[status]);
  if (!clock) return;
  setText(page.querySelector("[data-time-left]"), clockTime(clock.ticks_left));
  const done = floor.markets.reduce((sum, market) => sum + (market.wallet?.trades ?? 0), 0);
  const progress = done < needed ? fill(text.progress, { done, needed }) : text.qualified;
  setText(page.querySelector("[data-progress]"), needed ? progress : "");
  floor.render(clock.tick, status);
}

const stream = new Stream(page.dataset.socket, {
  onMessage,
  onStatus(live) {
    isLive = live;
    render();
  },
});
