// "Trade to my probability" in one market.

import { fill, newKey, setText, setUsable } from "./format.js";

export class StandingPanel {
  #order = null;

  constructor(form, market) {
    this.form = form;
    this.market = market;
    this.stop = form.querySelector("[data-stop]");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const contract = market.picker ? market.picker.contract : "1";
      const obstacle = market.obstacle || (contract ? "" : market.picker.hint);
      if (obstacle) this.#say(obstacle, true);
      else this.#post(form.action, { key: newKey(), contract });
    });
    this.stop.addEventListener("click", () => this.#order?.state === "active" && this.#post(form.dataset.stopUrl));
  }

  // Says when it starts and when it ends. What it buys in between is shown, but not announced.
  take(order) {
    const old = this.#order?.key === order.key ? this.#order : null;
    // The socket and a request's reply can overtake each other.
    if (old && (old.state !== "active" || old.shares > order.shares)) return;
    this.#order = order;
    const { money, outcomes, settings } = this.market;
    const { text, standing_endings: endings } = settings;
    const terms = { contract: outcomes.label(order.contract), limit: money(order.limit_micros) };
    const isActive = order.state === "active";
    if (!old || !isActive) this.#say(isActive ? fill(text.standing_started, terms) : endings[order.state], order.state === "cash");
    const progress = { shares: order.shares, spent: money(order.spent_micros), budget: money(order.budget_micros) };
    setText(this.form.querySelector("[data-standing-progress]"), fill(text.standing_progress, progress));
    setUsable(this.stop, isActive);
  }

  async #post(url, fields = {}) {
    const body = new FormData(this.form);
    for (const [name, value] of Object.entries({ market: this.market.id, ...fields })) body.set(name, value);
    const news = await fetch(url, { method: "POST", body }).then((reply) => reply.json()).catch(() => null);
    if (news?.key) this.take(news);
    else this.#say(news?.message ?? this.market.settings.text.not_sent, true);
  }

  #say(message, isRefusal) {
    const note = this.form.querySelector("[data-standing-note]");
    note.textContent = message;
    note.classList.toggle("refused", isRefusal);
  }
}
