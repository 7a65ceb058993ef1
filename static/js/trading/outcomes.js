// A question's outcomes, and contracts on them: "1", "3-7" or "0-2,9".

import { fill } from "./format.js";

export function rangesOf(contract) {
  return contract.split(",").map((part) => part.split("-").map(Number)).map((ends) => [ends[0], ends.at(-1)]);
}

export function outcomesOf(contract) {
  return rangesOf(contract).flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i));
}

export class Outcomes {
  constructor({ kind, labels, edges, is_log: isLog, unit }, text) {
    Object.assign(this, { kind, labels, edges, isLog, unit, text });
    this.count = kind === "number" ? edges.length + 1 : labels.length;
    this.isYesNo = kind !== "number" && kind !== "category";
    const language = document.documentElement.lang;
    this.exact = new Intl.NumberFormat(language, { maximumSignificantDigits: 12, useGrouping: "min2" }).format;
  }

  withUnit(value) {
    return `${this.exact(value)} ${this.unit}`.trim();
  }

  label(contract) {
    const parts = this.kind === "number"
      ? rangesOf(contract).map(([first, last]) => this.#rangeLabel(first, last))
      : outcomesOf(contract).map((outcome) => this.labels[outcome]);
    return parts.reduce((first, second) => fill(this.text.either, { first, second }));
  }

  #rangeLabel(first, last) {
    const [low, high] = [this.edges[first - 1], this.edges[last]];
    if (high === undefined) return low === undefined ? this.text.any_value : fill(this.text.or_more, { low: this.withUnit(low) });
    if (low === undefined) return fill(this.text.under, { high: this.withUnit(high) });
    return fill(this.text.between, { low: this.exact(low), high: this.withUnit(high) });
  }

  // Shares held of each outcome.
  position(holdings) {
    const held = new Array(this.count).fill(0);
    for (const [contract, shares] of Object.entries(holdings)) {
      for (const outcome of outcomesOf(contract)) held[outcome] += shares;
    }
    return held;
  }

  // The value at a place on the line where bin i runs from i to i + 1, to a tenth of the bin's width.
  valueAt(place) {
    const bin = Math.floor(place);
    if (bin < 1) return `<${this.exact(this.edges[0])}`;
    if (bin >= this.edges.length) return `≥${this.exact(this.edges.at(-1))}`;
    const [low, high, part] = [this.edges[bin - 1], this.edges[bin], place - bin];
    const value = this.isLog ? low * (high / low) ** part : low + (high - low) * part;
    const step = 10 ** (Math.floor(Math.log10(high - low) + 1e-9) - 1);
    return this.exact(Math.round(value / step) * step + 0);
  }

  // The place below which the prices add up to `level`.
  placeOf(prices, level) {
    let below = 0;
    for (const [bin, price] of prices.entries()) {
      if (below + price > level) return bin + (level - below) / price;
      below += price;
    }
    return prices.length;
  }
}
