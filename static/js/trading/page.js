import { Stream } from "../stream.js";
import { clockTime, fill, setText } from "./format.js";
import { MarketView } from "./market.js";

const RETRY_AFTER_MS = 1000;

const page = document.getElementById("trading");
const settings = JSON.parse(document.getElementById("trading-settings").textContent);
const markets = [...page.querySelectorAll("[data-market]")].map((panel) => new MarketView(panel, settings, order));
const marketWithId = (id) => markets.find((market) => market.id === Number(id));
// Orders that have not ended, by key. One that was never acknowledged is sent again, which is harmless.
const waiting = new Map();
let clock = null;
let isLive = false;

function order(market, contract, side) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const ahead = [...waiting.values()].filter(({ message }) => message.market === market.id).length;
  const limit = market.limitFor(contract, side, ahead);
  const message = { type: "order", key, market: market.id, contract, side, limit_micros: limit };
  waiting.set(key, { message, accepted: false });
  market.say(settings.text.waiting);
  stream.send(message);
}

function takeNews(news) {
  if (news.state !== "open" && news.state !== "paused") return location.reload();
  clock = news;
  for (const quotes of news.markets ?? []) {
    marketWithId(quotes.id).quotes = quotes;
    marketWithId(quotes.id).chart.add([[news.tick, quotes.level]]);
  }
  for (const wallet of news.wallets ?? []) marketWithId(wallet.market).wallet = wallet;
  for (const ended of news.orders ?? []) {
    if (ended.state !== "queued" && waiting.delete(ended.key)) marketWithId(ended.market).report(ended);
  }
  render();
}

async function loadHistory() {
  const paths = await fetch(page.dataset.history).then((reply) => reply.json()).catch(() => ({}));
  for (const [id, points] of Object.entries(paths)) marketWithId(id).chart.add(points);
  render();
}

function onMessage(message) {
  const mine = waiting.get(message.key);
  if (message.type === "update" || message.type === "snapshot") takeNews(message);
  if (message.type === "snapshot") {
    for (const { message: sent, accepted } of waiting.values()) if (!accepted) stream.send(sent);
    loadHistory();
  } else if (mine && message.type === "accepted") {
    mine.accepted = true;
  } else if (mine && message.type === "retry") {
    setTimeout(() => stream.send(mine.message), RETRY_AFTER_MS);
  } else if (mine && message.type === "rejected") {
    waiting.delete(message.key);
    marketWithId(mine.message.market).say(message.message, true);
  }
}

function render() {
  const status = !isLive ? "stale" : clock?.state === "paused" ? "paused" : "live";
  page.dataset.status = status;
  setText(page.querySelector("[data-connection]"), settings.text[status]);
  if (!clock) return;
  setText(page.querySelector("[data-time-left]"), clockTime(clock.ticks_left));
  const done = markets.reduce((sum, market) => sum + (market.wallet?.trades ?? 0), 0);
  const needed = settings.min_trades;
  const progress = done < needed ? fill(settings.text.progress, { done, needed }) : settings.text.qualified;
  setText(page.querySelector("[data-progress]"), needed ? progress : "");
  for (const market of markets) market.render(clock.tick, status === "live");
}

function select(chosen) {
  for (const market of markets) market.select(market === chosen);
  sessionStorage.setItem(page.dataset.socket, chosen.id);
}

markets.forEach((market, index) => {
  market.tile.addEventListener("click", () => select(market));
  market.tile.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    const next = markets.at((index + step) % markets.length);
    select(next);
    next.tile.focus();
  });
});
select(marketWithId(sessionStorage.getItem(page.dataset.socket)) ?? markets[0]);

const stream = new Stream(page.dataset.socket, {
  onMessage,
  onStatus(live) {
    isLive = live;
    render();
  },
});
