// One market on the trading page: its tile, its chart and its buttons.

import { CategoryPicker } from "./categories.js";
import { PriceChart } from "./chart.js";
import { chance, copyFiguresForSpeech, fill, moneyFormatter, percent, setText, setUsable } from "./format.js";
import { Outcomes, outcomesOf } from "./outcomes.js";
import { Quotes } from "./quotes.js";
import { RangePicker } from "./range.js";
import { StandingPanel } from "./standing.js";

const PICKERS = { number: RangePicker, category: CategoryPicker };

export class MarketView {
  quotes = null;
  wallet = null;
  #status = "stale";
  #tick = 0;

  // onOrder(view, contract, side, shares) is called for a click on a button that can be used.
  constructor(panel, settings, onOrder) {
    Object.assign(this, { panel, settings, id: Number(panel.dataset.market) });
    this.tile = document.getElementById(panel.getAttribute("aria-labelledby"));
    this.money = moneyFormatter(settings.currency);
    this.outcomes = new Outcomes(settings.questions[this.id], settings.text);
    const [chart, standing] = ["[data-chart]", "[data-standing]"].map((part) => panel.querySelector(part));
    const Picker = PICKERS[this.outcomes.kind];
    this.chart = chart && new PriceChart(chart, this.outcomes);
    this.picker = Picker && new Picker(panel, this.outcomes, () => this.render());
    this.standing = standing && new StandingPanel(standing, this);
    this.size = panel.querySelector("[data-size]");
    this.size?.addEventListener("input", () => this.render());
    for (const button of panel.querySelectorAll("[data-side]")) {
      button.addEventListener("click", () => {
        const [contract, { side }] = [this.#contractOf(button.closest("[data-contract]")), button.dataset];
        const obstacle = this.#obstacleTo(contract, side);
        if (obstacle) this.say(obstacle, true);
        else onOrder(this, contract, side, this.#shares);
      });
    }
  }

  // Why nothing can be traded here just now, if so.
  get obstacle() {
    const { text } = this.settings;
    if (this.quotes?.isClosed) return text.closed;
    if (this.#status === "paused") return text.is_paused;
    return this.#status === "live" && this.quotes && this.wallet ? "" : text.not_live;
  }

  get #shares() {
    if (!this.size) return 1;
    return this.size.value && this.size.validity.valid ? this.size.valueAsNumber : null;
  }

  #contractOf(box) {
    return this.picker ? this.picker.contract : box.dataset.contract;
  }

  #held(contract) {
    return Math.min(...outcomesOf(contract).map((outcome) => this.position[outcome]));
  }

  #obstacleTo(contract, side) {
    const { text, refusals, max_order_shares: most } = this.settings;
    if (this.obstacle) return this.obstacle;
    if (!contract) return this.picker.hint;
    if (!this.#shares) return fill(text.bad_size, { most });
    if (side === "sell") return this.#held(contract) < this.#shares ? refusals.shares : "";
    return this.quotes.amount(contract, side, this.#shares) > this.wallet.cash_micros ? refusals.cash : "";
  }

  select(isSelected) {
    this.panel.hidden = !isSelected;
    this.tile.setAttribute("aria-selected", isSelected);
    this.tile.tabIndex = isSelected ? 0 : -1;
    if (isSelected) this.render();
  }

  takeQuotes(news, tick) {
    if (news.closed && !this.quotes?.isClosed) this.say(this.settings.text.closed, true);
    this.quotes = new Quotes(news, this.settings);
    this.chart?.add([[tick, news.level]]);
  }

  takeWallet(wallet) {
    this.wallet = wallet;
    this.position = this.outcomes.position(wallet.holdings);
  }

  markTrade(tick, contract, shares) {
    this.chart?.mark([[tick, this.quotes.level, contract, shares]]);
  }

  render(tick = this.#tick, status = this.#status) {
    if (status !== this.#status && [status, this.#status].includes("paused") && !this.quotes?.isClosed) {
      this.say(status === "paused" ? this.settings.text.is_paused : "", true);
    }
    [this.#tick, this.#status] = [tick, status];
    const { quotes, wallet, panel } = this;
    if (!quotes || !wallet) return;
    this.#renderTile();
    if (panel.hidden) return;
    setText(panel.querySelector("[data-cash]"), this.money(wallet.cash_micros));
    this.picker?.render(quotes.prices, this.position, wallet.holdings);
    for (const box of panel.querySelectorAll("[data-contract]")) this.#renderSide(box);
    this.chart?.draw(tick);
  }

  #renderTile() {
    const { tile, wallet } = this;
    const [figure, caption, part] = this.#headline();
    setText(tile.querySelector("[data-price]"), figure);
    setText(tile.querySelector("[data-price-of]"), this.quotes.isClosed ? this.settings.text.closed_short : caption);
    tile.querySelector("[data-meter]").style.width = `${part * 100}%`;
    setText(tile.querySelector("[data-share-count]"), Object.values(wallet.holdings).reduce((sum, n) => sum + n, 0));
    setText(tile.querySelector("[data-cash]"), this.money(wallet.cash_micros));
    copyFiguresForSpeech(tile);
  }

  #headline() {
    const { outcomes, quotes: { prices } } = this;
    if (outcomes.kind === "number") {
      const middle = outcomes.placeOf(prices, 0.5);
      return [outcomes.valueAt(middle), outcomes.unit, middle / outcomes.count];
    }
    const shown = outcomes.isYesNo ? 1 : prices.indexOf(Math.max(...prices));
    return [percent(prices[shown]), outcomes.labels[shown], prices[shown]];
  }

  #renderSide(box) {
    const [contract, shares] = [this.#contractOf(box), this.#shares];
    const held = contract ? this.#held(contract) : 0;
    const shareMicros = this.settings.share_micros;
    setText(box.querySelector("[data-held]"), held);
    if (this.picker) {
      setText(box.querySelector("[data-choice]"), contract ? this.outcomes.label(contract) : this.picker.hint);
      setText(box.querySelector("[data-chance]"), contract ? chance(this.quotes.price(contract)) : "–");
      setText(box.querySelector("[data-order-pays]"), contract && shares ? this.money(shares * shareMicros) : "–");
    } else {
      setText(box.querySelector("[data-pays]"), this.money(this.wallet.cash_micros + held * shareMicros));
    }
    for (const button of box.querySelectorAll("[data-side]")) {
      const { side } = button.dataset;
      const quote = contract && shares ? this.money(this.quotes.amount(contract, side, shares)) : "–";
      setText(button.querySelector("[data-quote]"), quote);
      setUsable(button, !this.#obstacleTo(contract, side));
      copyFiguresForSpeech(button);
    }
  }

  report(order) {
    const { text, refusals } = this.settings;
    if (order.state !== "filled") return this.say(refusals[order.reason] ?? text.cancelled, true);
    const shares = Math.abs(order.shares);
    const phrase = text[`${order.shares > 0 ? "bought" : "sold"}${shares > 1 ? "_many" : ""}`];
    const amount = this.money(Math.abs(order.cost_micros));
    this.say(fill(phrase, { shares, amount, contract: this.outcomes.label(order.contract) }));
  }

  say(message, isRefusal = false) {
    const note = this.panel.querySelector("[data-note]");
    note.textContent = message;
    note.classList.toggle("refused", isRefusal);
  }
}
