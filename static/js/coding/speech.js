// The transcript's text: selections as offsets, and excerpts painted on it.
// The server counts code points and the browser UTF-16 units, so every offset is converted here.

const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });
const length = (text) => Array.from(text).length;

export class Speech {
  constructor(element) {
    this.element = element;
    this.lines = [...element.children].map((node) => {
      const letters = Array.from(node.textContent);
      const start = Number(node.dataset.start);
      const speechStart = start + length(node.firstElementChild.textContent);
      return { node, letters, start, speechStart, end: start + letters.length, painted: "[]" };
    });
    // It is editable only to give it a caret that the keyboard and screen readers can move.
    for (const type of ["beforeinput", "dragstart", "drop"]) element.addEventListener(type, (event) => event.preventDefault());
    // An input method's typing cannot be prevented, so the text is put back after it.
    element.addEventListener("compositionend", () => {
      element.replaceChildren(...this.lines.map((line) => line.node));
      for (const line of this.lines) this.#paintLine(line, JSON.parse(line.painted));
    });
  }

  text({ start, end }) {
    return this.lines.filter((line) => line.start < end && start < line.end)
      .map((line) => line.letters.slice(Math.max(0, start - line.start), end - line.start).join("")).join("\n");
  }

  /** The browser's selection as {start, end}, or null if it is elsewhere on the page. */
  selection() {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || !this.element.contains(range.commonAncestorContainer)) return null;
    return { start: this.#offset(range.startContainer, range.startOffset), end: this.#offset(range.endContainer, range.endOffset) };
  }

  /** Without the spaces at its ends or a speaker's label at its start. Null if that leaves nothing. */
  trimmed({ start, end }) {
    const parts = this.lines.filter((line) => line.start < end && start < line.end).map((line) => {
      let [from, to] = [Math.max(start, line.speechStart), Math.min(end, line.end)];
      while (from < to && !line.letters[from - line.start].trim()) from += 1;
      while (from < to && !line.letters[to - line.start - 1].trim()) to -= 1;
      return [from, to];
    }).filter(([from, to]) => from < to);
    return parts.length ? { start: parts[0][0], end: parts.at(-1)[1] } : null;
  }

  select({ start, end }, scroll = false) {
    this.element.focus({ preventScroll: true });
    getSelection().setBaseAndExtent(...this.#point(start), ...this.#point(end));
    const { top, bottom } = getSelection().getRangeAt(0).getBoundingClientRect();
    if (scroll && (top < 0 || bottom > innerHeight * 0.55)) scrollBy({ top: top - innerHeight * 0.25, behavior: "instant" });
  }

  sentenceAfter(offset) {
    for (const line of this.lines.filter((each) => each.end > offset)) {
      let start = line.speechStart;
      for (const { segment } of SENTENCES.segment(line.letters.slice(start - line.start).join(""))) {
        const span = this.trimmed({ start, end: (start += length(segment)) });
        if (span?.end > offset) return span;
      }
    }
    return null;
  }

  turnAt(offset) {
    return this.trimmed(this.#lineAt(offset));
  }

  /** Each mark is {start, end, colours, names}, or the pending selection, which has `isPending`. */
  paint(marks) {
    for (const line of this.lines) {
      const here = marks.filter((mark) => mark.start < line.end && line.start < mark.end);
      if (JSON.stringify(here) !== line.painted) this.#paintLine(line, here);
    }
  }

  #paintLine(line, marks) {
    const edges = [line.start, line.speechStart, line.end, ...marks.flatMap((mark) => [mark.start, mark.end])];
    const cuts = [...new Set(edges)].filter((cut) => cut >= line.start && cut <= line.end).sort((a, b) => a - b);
    const heading = document.createElement("b");
    line.node.replaceChildren(heading);
    cuts.slice(1).forEach((end, index) => {
      const start = cuts[index];
      const words = line.letters.slice(start - line.start, end - line.start).join("");
      const over = marks.filter((mark) => mark.start < end && start < mark.end);
      (start < line.speechStart ? heading : line.node).append(over.length ? highlight(words, over) : words);
    });
    const names = [...new Set(marks.flatMap((mark) => mark.names))];
    if (names.length) line.node.dataset.codes = names.join(" · ");
    else delete line.node.dataset.codes;
    line.painted = JSON.stringify(marks);
  }

  #lineAt(offset) {
    return this.lines.findLast((line) => line.start <= offset) ?? this.lines[0];
  }

  #offset(node, index) {
    if (node === this.element) return this.lines[index]?.start ?? this.lines.at(-1).end;
    const line = this.lines.find((each) => each.node.contains(node));
    const before = new Range();
    before.setStart(line.node, 0);
    before.setEnd(node, index);
    return line.start + length(before.toString());
  }

  #point(offset) {
    const line = this.#lineAt(offset);
    let units = line.letters.slice(0, Math.max(0, offset - line.start)).join("").length;
    const walker = document.createTreeWalker(line.node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
    return [walker.currentNode, units];
  }
}

/** One stripe under the words for each code, so that overlapping excerpts can be told apart. */
function highlight(words, marks) {
  const element = document.createElement("mark");
  const colours = [...new Set(marks.flatMap((mark) => mark.colours))].slice(0, 4);
  element.textContent = words;
  element.title = [...new Set(marks.flatMap((mark) => mark.names))].join(", ");
  element.classList.toggle("pending", marks.some((mark) => mark.isPending));
  if (colours.length) {
    const stripes = colours.map((colour, n) => `${colour} ${2 * n}px ${2 * n + 2}px`);
    element.style.setProperty("--stripes", `linear-gradient(${stripes})`);
    element.style.setProperty("--depth", `${2 * colours.length}px`);
    element.style.setProperty("--wash", `${colours.at(-1)}26`);
  }
  return element;
}
