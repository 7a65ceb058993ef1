// One market on the trading page: its tile, its chart and its buttons.

import { PriceChart } from "./chart.js";
import { fill, moneyFormatter, percent, setText } from "./format.js";

export class MarketView {
  quotes = null;
  wallet = null;

  // onOrder(view, contract, side) is called for a click on a button that can be used.
  constructor(panel, settings, onOrder) {
    this.id = Number(panel.dataset.market);
    this.panel = panel;
    this.tile = document.getElementById(panel.getAttribute("aria-labelledby"));
    this.settings = settings;
    this.money = moneyFormatter(settings.currency);
    this.chart = new PriceChart(panel.querySelector("[data-chart]"), settings.text.price);
    for (const button of panel.querySelectorAll("[data-side]")) {
      button.addEventListener("click", () => {
        if (button.getAttribute("aria-disabled") === "true") return;
        onOrder(this, button.closest("[data-contract]").dataset.contract, button.dataset.side);
      });
    }
  }

  select(isSelected) {
    this.panel.hidden = !isSelected;
    this.tile.setAttribute("aria-selected", isSelected);
    this.tile.tabIndex = isSelected ? 0 : -1;
  }

  // The price shown, with room for other people's trades and for this person's own waiting orders.
  limitFor(contract, side, waiting) {
    const [buy, sell] = [this.quotes.buy_micros[contract], this.quotes.sell_micros[contract]];
    const room = this.settings.tolerance_micros + waiting * Math.max(0, buy - sell);
    return side === "buy" ? buy + room : Math.max(0, sell - room);
  }

  render(tick, canTrade) {
    const { quotes, wallet } = this;
    if (!quotes || !wallet) return;
    setText(this.tile.querySelector("[data-price]"), percent(quotes.level));
    this.tile.querySelector("[data-meter]").style.width = `${quotes.level * 100}%`;
    const shareCount = Object.values(wallet.holdings).reduce((sum, shares) => sum + shares, 0);
    setText(this.tile.querySelector("[data-share-count]"), shareCount);
    for (const part of [this.tile, this.panel]) {
      setText(part.querySelector("[data-cash]"), this.money(wallet.cash_micros));
    }
    for (const box of this.panel.querySelectorAll("[data-contract]")) this.#renderSide(box, canTrade);
    this.chart.draw(tick);
  }

  #renderSide(box, canTrade) {
    const { contract } = box.dataset;
    const held = this.wallet.holdings[contract] ?? 0;
    const cash = this.wallet.cash_micros;
    setText(box.querySelector("[data-held]"), held);
    setText(box.querySelector("[data-pays]"), this.money(cash + held * this.settings.share_micros));
    for (const button of box.querySelectorAll("[data-side]")) {
      const quote = this.quotes[`${button.dataset.side}_micros`][contract];
      setText(button.querySelector("[data-quote]"), this.money(quote));
      // Not `disabled`, which would take the keyboard's focus away in the middle of trading.
      const possible = button.dataset.side === "buy" ? quote <= cash : held > 0;
      button.setAttribute("aria-disabled", !(canTrade && possible));
    }
  }

  report(order) {
    const { text, refusals } = this.settings;
    if (order.state !== "filled") return this.say(refusals[order.reason] ?? "", true);
    const values = { contract: text.contracts[order.contract], amount: this.money(Math.abs(order.cost_micros)) };
    this.say(fill(order.shares > 0 ? text.bought : text.sold, values));
  }

  say(message, isRefusal = false) {
    const note = this.panel.querySelector("[data-note]");
    note.textContent = message;
    note.classList.toggle("refused", isRefusal);
  }
}
