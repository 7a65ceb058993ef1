// Choosing a range of a number: by dragging across the distribution, or by typing its ends.

import { fill } from "./format.js";

const WIDTH = 1000;
const [BARS_TOP, BARS_BASE, OWN_TOP, OWN_HEIGHT] = [3, 82, 85, 15];
const AXIS_LABELS = 5;

export class RangePicker {
  // The first and last bin chosen, or null.
  #bins = null;
  #anchor = null;
  #shownHoldings = "";

  constructor(panel, outcomes, onChange) {
    Object.assign(this, { panel, outcomes, onChange });
    this.picture = panel.querySelector("[data-distribution]");
    this.ends = [panel.querySelector("[data-low]"), panel.querySelector("[data-high]")];
    // However many bins there are, the two open ones stay wide enough to see and to point at.
    this.openWidth = Math.max(WIDTH / outcomes.count, WIDTH / 25);
    this.binWidth = (WIDTH - 2 * this.openWidth) / (outcomes.count - 2);
    this.#drawAxis();
    this.#listenForDrags();
    for (const input of this.ends) {
      input.addEventListener("input", () => this.#readEnds());
      input.addEventListener("change", () => this.contract && this.#writeEnds());
      input.addEventListener("keydown", (event) => this.#step(input, event));
    }
  }

  get contract() {
    return this.hint ? null : this.#bins.join("-");
  }

  // Why there is no contract.
  get hint() {
    const { text, count } = this.outcomes;
    if (!this.#bins) return text.choose_range;
    if (this.#bins[0] > this.#bins[1]) return text.backwards;
    return this.#bins[1] - this.#bins[0] === count - 1 ? text.everything : "";
  }

  render(prices, position, holdings) {
    const { outcomes, picture } = this;
    const heights = prices.map((price, bin) => price / (this.#left(bin + 1) - this.#left(bin)));
    const [tallest, most] = [Math.max(...heights), Math.max(1, ...position)];
    const top = (bin) => BARS_BASE - ((BARS_BASE - BARS_TOP) * heights[bin]) / tallest;
    const all = [0, outcomes.count - 1];
    const chosen = this.contract ? this.#bins : [0, -1];
    picture.querySelector("[data-bars]").setAttribute("d", this.#bars(all, BARS_BASE, top));
    picture.querySelector("[data-chosen-bars]").setAttribute("d", this.#bars(chosen, BARS_BASE, top));
    const bottom = (bin) => OWN_TOP + (OWN_HEIGHT * position[bin]) / most;
    picture.querySelector("[data-own]").setAttribute("d", this.#bars(all, OWN_TOP, bottom));
    const band = picture.querySelector("[data-band]");
    band.setAttribute("x", this.#left(chosen[0]));
    band.setAttribute("width", this.#left(chosen[1] + 1) - this.#left(chosen[0]));
    const [low, median, high] = [0.1, 0.5, 0.9].map((level) => outcomes.valueAt(outcomes.placeOf(prices, level)));
    picture.setAttribute("aria-label", fill(outcomes.text.distribution, { low, median, high }));
    this.#listHoldings(holdings);
  }

  #left(bin) {
    if (bin === 0) return 0;
    return bin === this.outcomes.count ? WIDTH : this.openWidth + (bin - 1) * this.binWidth;
  }

  #bars([first, last], base, reach) {
    const gap = this.binWidth > 12 ? 1.5 : 0;
    let path = `M${this.#left(first)} ${base}`;
    for (let bin = first; bin <= last; bin++) {
      path += `V${reach(bin).toFixed(2)}H${(this.#left(bin + 1) - gap).toFixed(2)}${gap ? `V${base}h${gap}` : ""}`;
    }
    return `${path}V${base}z`;
  }

  #drawAxis() {
    const { edges, exact } = this.outcomes;
    const isShort = edges.every((edge) => exact(edge).length < 8);
    const count = isShort ? AXIS_LABELS : 3;
    const places = Array.from({ length: count }, (_, i) => Math.round((i * (edges.length - 1)) / (count - 1)));
    for (const place of new Set(places)) {
      const label = Object.assign(document.createElement("span"), { textContent: exact(edges[place]) });
      label.style.left = `${(100 * this.#left(place + 1)) / WIDTH}%`;
      label.classList.toggle("inwards", !isShort);
      this.picture.querySelector("[data-axis]").append(label);
    }
  }

  #listenForDrags() {
    const { picture } = this;
    const binUnder = ({ clientX }) => {
      const box = picture.getBoundingClientRect();
      const place = 1 + ((WIDTH * (clientX - box.left)) / box.width - this.openWidth) / this.binWidth;
      return Math.min(Math.max(Math.floor(place), 0), this.outcomes.count - 1);
    };
    const dragTo = (bin) => this.#choose([Math.min(this.#anchor, bin), Math.max(this.#anchor, bin)]);
    let before = null;
    picture.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      picture.setPointerCapture(event.pointerId);
      [before, this.#anchor] = [this.#bins, binUnder(event)];
      dragTo(this.#anchor);
    });
    picture.addEventListener("pointermove", (event) => this.#anchor !== null && dragTo(binUnder(event)));
    picture.addEventListener("lostpointercapture", () => (this.#anchor = null));
    // The finger was scrolling the page.
    picture.addEventListener("pointercancel", () => this.#choose(before));
  }

  #choose(bins) {
    this.#bins = bins;
    this.#writeEnds();
    this.onChange();
  }

  #writeEnds() {
    const { edges } = this.outcomes;
    const values = this.#bins ? [edges[this.#bins[0] - 1], edges[this.#bins[1]]] : [];
    this.ends.forEach((input, end) => (input.value = values[end] ?? ""));
  }

  // Typed ends widen to the edges of the bins that they fall in, so the range holds all that was typed.
  #readEnds() {
    const { edges } = this.outcomes;
    const [low, high] = this.ends.map((input) => input.valueAsNumber);
    const first = Number.isNaN(low) ? 0 : edges.filter((edge) => edge <= low).length;
    const last = Number.isNaN(high) ? edges.length : edges.filter((edge) => edge < high).length;
    const isBlank = (Number.isNaN(low) && Number.isNaN(high)) || this.ends.some((input) => input.validity.badInput);
    this.#bins = isBlank ? null : low >= high ? [1, 0] : [first, last];
    this.onChange();
  }

  // The arrow keys move an end from edge to edge.
  #step(input, event) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const { edges } = this.outcomes;
    const now = input.valueAsNumber;
    const next = event.key === "ArrowUp" ? edges.find((edge) => edge > now) : edges.findLast((edge) => edge < now);
    input.value = Number.isNaN(now) ? edges[edges.length >> 1] : next ?? now;
    this.#readEnds();
  }

  #listHoldings(holdings) {
    if (this.#shownHoldings === JSON.stringify(holdings)) return;
    this.#shownHoldings = JSON.stringify(holdings);
    const { outcomes } = this;
    const items = Object.entries(holdings).sort(([a], [b]) => parseInt(a) - parseInt(b)).map(([contract, shares]) => {
      const item = document.createElement("li");
      const words = fill(outcomes.text.holding, { shares, contract: outcomes.label(contract) });
      item.append(words);
      if (!contract.includes(",")) {
        const button = Object.assign(document.createElement("button"), { className: "btn btn-link btn-sm", textContent: outcomes.text.select });
        button.setAttribute("aria-label", `${outcomes.text.select} ${words}`);
        button.addEventListener("click", () => {
          const ends = contract.split("-").map(Number);
          this.#choose([ends[0], ends.at(-1)]);
          this.panel.querySelector("[data-side=sell]").focus();
        });
        item.append(button);
      }
      return item;
    });
    const box = this.panel.querySelector("[data-holdings]");
    box.hidden = !items.length;
    box.querySelector("ul").replaceChildren(...items);
  }
}
