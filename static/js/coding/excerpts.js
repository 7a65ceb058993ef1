// The list of a transcript's excerpts, each with its codes, who applied them, and its memos.

import { dot, element, fill } from "./elements.js";

const QUOTED_LETTERS = 110;

export class ExcerptList {
  /** `open` is given an excerpt to select; `remove` an action's name and an id. */
  constructor(list, phrases, speech, open, remove) {
    Object.assign(this, { list, phrases, speech, open, remove, rows: [] });
  }

  show(state, codes) {
    this.rows = state.excerpts.map((excerpt) => ({ excerpt, node: this.#excerpt(excerpt, codes) }));
    this.list.replaceChildren(...state.memos.map((memo) => element("li", {}, this.#memo(memo))), ...this.rows.map((row) => row.node));
  }

  /** Pick out the excerpts that the caret or the selection touches. */
  point({ start, end }) {
    const touches = ({ excerpt }) => excerpt.start <= end && start <= excerpt.end;
    for (const row of this.rows) row.node.classList.toggle("current", touches(row));
    const first = this.rows.find(touches);
    if (first) this.list.scrollTop = first.node.offsetTop;
  }

  #excerpt(excerpt, codes) {
    const letters = Array.from(this.speech.text(excerpt));
    const words = letters.slice(0, QUOTED_LETTERS).join("") + (letters.length > QUOTED_LETTERS ? "…" : "");
    const isBare = !excerpt.codings.length && !excerpt.memos.length;
    return element("li", {},
      element("button", { type: "button", className: "quote", onclick: () => this.open(excerpt) }, `“${words}”`),
      ...excerpt.codings.map((coding) => {
        const code = codes.get(coding.code);
        const by = coding.verdict === "dropped" ? `${coding.coder}, ${this.phrases.dropped}` : coding.coder;
        return this.#row("row-of", dot(code.colour), code.path, by, coding.mayRemove && ["remove-coding", coding.id, code.name]);
      }),
      ...excerpt.memos.map((memo) => this.#memo(memo)),
      isBare && this.#row("row-of", dot(), this.phrases.uncoded, "", ["remove-excerpt", excerpt.id, words]));
  }

  #memo(memo) {
    return this.#row("row-of memo", null, memo.text, memo.coder, memo.mayRemove && ["remove-memo", memo.id, this.phrases.memo]);
  }

  #row(className, mark, text, by, removal) {
    const [action, id, name] = removal || [];
    const button = removal && element("button", {
      type: "button", className: "remove", ariaLabel: fill(this.phrases.remove, name), onclick: () => this.remove(action, id),
    }, "×");
    return element("div", { className }, mark, element("span", {}, `${text} `, element("span", { className: "by" }, by)), button);
  }
}
