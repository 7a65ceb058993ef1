import { Stream } from "../stream.js";
import { Floor } from "./floor.js";
import { clockTime, fill, setText } from "./format.js";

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
  if (message.type === "snapshot") loadHistory();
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
