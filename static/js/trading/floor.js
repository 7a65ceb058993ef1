// All the markets on a page, and the person's orders in them. The real page and the practice page share it.

import { newKey } from "./format.js";
import { MarketView } from "./market.js";

const RETRY_AFTER_MS = 1000;

export class Floor {
  // Orders that have not ended, by key. One that was never acknowledged is sent again, which is harmless.
  #waiting = new Map();

  constructor(page, send) {
    this.send = send;
    this.settings = JSON.parse(document.getElementById("trading-settings").textContent);
    const panels = [...page.querySelectorAll("[data-market]")];
    this.markets = panels.map((panel) => new MarketView(panel, this.settings, (...terms) => this.#order(...terms)));
    this.markets.forEach((market, index) => this.#makeTab(market, index));
    this.#select(this.market(sessionStorage.getItem(location.pathname)) ?? this.markets[0]);
  }

  market(id) {
    return this.markets.find((market) => market.id === Number(id));
  }

  hear(message) {
    const mine = this.#waiting.get(message.key);
    if (message.type === "update" || message.type === "snapshot") this.#takeNews(message);
    if (message.type === "snapshot") {
      for (const { message: sent, accepted } of this.#waiting.values()) if (!accepted) this.send(sent);
    } else if (mine && message.type === "accepted") {
      mine.accepted = true;
    } else if (mine && message.type === "retry") {
      setTimeout(() => this.send(mine.message), RETRY_AFTER_MS);
    } else if (mine && message.type === "rejected") {
      this.#waiting.delete(message.key);
      this.market(mine.message.market).say(message.message, true);
    }
  }

  render(tick, status) {
    for (const market of this.markets) market.render(tick, status);
  }

  #order(market, contract, side, shares) {
    const ahead = [...this.#waiting.values()]
      .filter(({ message }) => message.market === market.id && message.side === side)
      .reduce((sum, { message }) => sum + message.shares, 0);
    const limit = market.quotes.limit(contract, side, shares, ahead);
    const message = { type: "order", key: newKey(), market: market.id, contract, side, shares, limit_micros: limit };
    this.#waiting.set(message.key, { message, accepted: false });
    market.say(this.settings.text.waiting);
    this.send(message);
  }

  #takeNews(news) {
    // A snapshot also repeats old orders, which the history places on the chart.
    const mark = ({ market, key, contract }, shares) => {
      if (news.type === "update" || this.#waiting.has(key)) this.market(market).markTrade(news.tick, contract, shares);
    };
    for (const quotes of news.markets ?? []) this.market(quotes.id).takeQuotes(quotes, news.tick);
    for (const wallet of news.wallets ?? []) this.market(wallet.market).takeWallet(wallet);
    for (const order of news.orders ?? []) {
      if (order.state === "filled") mark(order, order.shares);
      if (order.state !== "queued" && this.#waiting.delete(order.key)) this.market(order.market).report(order);
    }
    for (const order of news.standing ?? []) {
      if (order.state === "active") mark(order, 1);
      this.market(order.market).standing?.take(order);
    }
  }

  #select(chosen) {
    for (const market of this.markets) market.select(market === chosen);
    sessionStorage.setItem(location.pathname, chosen.id);
  }

  #makeTab(market, index) {
    market.tile.addEventListener("click", () => this.#select(market));
    market.tile.addEventListener("keydown", (event) => {
      const place = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
      if (place === undefined) return;
      event.preventDefault();
      const next = this.markets.at(place % this.markets.length);
      this.#select(next);
      next.tile.focus();
    });
  }
}
