// The box that finds a code by any part of its name, or offers to create it.

import { dot, element, fill } from "./elements.js";

const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();

export class Picker {
  #codes = [];
  #applied = new Set();
  #shortcuts = [];
  #options = [];
  #active = 0;

  /** `choose` is given a code, or {name} for a new one. */
  constructor(input, list, createPhrase, choose) {
    Object.assign(this, { input, list, createPhrase, choose });
    input.addEventListener("input", () => this.reset(input.value));
    input.addEventListener("keydown", (event) => this.#onKey(event));
    // A press on the list must leave the words selected.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  update(codes, applied, shortcuts) {
    [this.#codes, this.#applied, this.#shortcuts] = [codes, applied, shortcuts];
    this.#draw();
  }

  reset(text = "") {
    if (this.input.value !== text) this.input.value = text;
    this.#active = 0;
    this.#draw();
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !this.#options.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return this.choose(this.#options[this.#active]);
    this.#active = (this.#active + step + this.#options.length) % this.#options.length;
    this.#draw();
    this.list.children[this.#active].scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const name = this.input.value.trim();
    const typed = fold(name);
    const rank = (code) => (fold(code.name) === typed ? 0 : fold(code.name).startsWith(typed) ? 1 : 2);
    this.#options = this.#codes.filter((code) => typed.split(/\s+/).every((word) => fold(code.path).includes(word)));
    this.#options.sort((a, b) => rank(a) - rank(b));
    if (name && !this.#codes.some((code) => code.path.toLowerCase() === name.toLowerCase())) this.#options.push({ name });
    this.#active = Math.min(this.#active, Math.max(0, this.#options.length - 1));
    this.list.replaceChildren(...this.#options.map((code, index) => this.#option(code, index)));
    if (this.#options.length) this.input.setAttribute("aria-activedescendant", `option-${this.#active}`);
    else this.input.removeAttribute("aria-activedescendant");
  }

  #option(code, index) {
    const key = this.#shortcuts.indexOf(code.id) + 1;
    return element("li", {
      id: `option-${index}`, role: "option", ariaSelected: String(index === this.#active), title: code.definition ?? "",
      className: this.#applied.has(code.id) ? "applied" : "", onclick: () => this.choose(code),
    }, dot(code.colour), code.path ?? fill(this.createPhrase, code.name), key && element("kbd", { ariaHidden: "true" }, String(key)));
  }
}
