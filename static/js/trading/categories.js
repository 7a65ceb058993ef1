// Choosing one or more of a question's categories.

import { chance, setText } from "./format.js";

export class CategoryPicker {
  constructor(panel, outcomes, onChange) {
    this.outcomes = outcomes;
    this.rows = [...panel.querySelectorAll("[data-category]")];
    for (const row of this.rows) row.addEventListener("change", onChange);
  }

  get #ticked() {
    return this.rows.flatMap((row, outcome) => (row.querySelector("input").checked ? [outcome] : []));
  }

  get contract() {
    return this.hint ? null : this.#ticked.join(",");
  }

  // Why there is no contract.
  get hint() {
    const { text, count } = this.outcomes;
    return { 0: text.choose_category, [count]: text.everything }[this.#ticked.length] ?? "";
  }

  render(prices, position) {
    this.rows.forEach((row, outcome) => {
      setText(row.querySelector("[data-category-chance]"), chance(prices[outcome]));
      setText(row.querySelector("[data-category-held]"), position[outcome]);
      row.querySelector("[data-category-meter]").style.width = `${prices[outcome] * 100}%`;
    });
  }
}
