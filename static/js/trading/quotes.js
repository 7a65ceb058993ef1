// One market's prices as the stream gives them, and what an order would cost at them.

import { outcomesOf } from "./outcomes.js";

function unpack(text, stepsPerLogUnit) {
  const bytes = new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
  const weights = Array.from({ length: bytes.byteLength / 2 }, (_, i) => Math.exp(-bytes.getUint16(2 * i, true) / stepsPerLogUnit));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export class Quotes {
  constructor(news, settings) {
    this.news = news;
    this.settings = settings;
    this.level = news.level;
    this.isClosed = Boolean(news.closed);
    this.prices = news.log_prices ? unpack(news.log_prices, settings.steps_per_log_unit) : [1 - news.level, news.level];
  }

  price(contract) {
    return Math.min(1, outcomesOf(contract).reduce((sum, outcome) => sum + this.prices[outcome], 0));
  }

  // What buying would cost, or selling would bring. The server quotes single yes/no shares itself; for the rest,
  // its cost function comes down to b·ln(1 − p + p·exp(n/b)), for n shares of a contract whose price is p.
  amount(contract, side, shares) {
    const quoted = this.news[`${side}_micros`];
    if (quoted && shares === 1) return quoted[contract];
    const { liquidity, share_micros: shareMicros } = this.settings;
    const price = Math.min(Math.max(this.price(contract), 1e-12), 1 - 1e-12);
    const terms = [Math.log1p(-price), Math.log(price) + (side === "buy" ? shares : -shares) / liquidity];
    const top = Math.max(...terms);
    const logTotal = top + Math.log1p(Math.exp(Math.min(...terms) - top));
    return Math.round(Math.abs(logTotal) * liquidity * shareMicros);
  }

  // The price shown for a share, with room for other people's trades and for this person's own waiting orders.
  limit(contract, side, shares, sharesAhead) {
    const ahead = sharesAhead ? this.amount(contract, side, sharesAhead) : 0;
    const each = Math.round((this.amount(contract, side, sharesAhead + shares) - ahead) / shares);
    const room = this.settings.tolerance_micros;
    return side === "buy" ? each + room : Math.max(0, each - room);
  }
}
