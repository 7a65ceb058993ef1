// The coding page. The server holds the truth: each action is answered with the transcript's whole coding.

import { fill } from "./elements.js";
import { ExcerptList } from "./excerpts.js";
import { Picker } from "./picker.js";
import { Speech } from "./speech.js";

const REFRESH_MS = 20_000;
const UNCODED = "#9aa1b2";
const byId = (id) => document.getElementById(id);
const phrases = byId("desk").dataset;
const speech = new Speech(byId("speech"));

let state = JSON.parse(byId("state").textContent);
const { revision } = state;
let codes = new Map();
let shortcuts = [];
let caret = { start: 0, end: 0 };
// The words to be coded. They are kept here because the browser's selection goes when the focus moves.
let span = null;
let queue = Promise.resolve();
let isDragging = false;

const picker = new Picker(byId("code-name"), byId("code-list"), phrases.create, applyCode);
const excerpts = new ExcerptList(byId("excerpts"), phrases, speech, choose, (action, id) => {
  speech.select(caret);
  send({ action, id }, phrases.saved);
});

function paint() {
  const marks = state.excerpts.map(({ start, end, codings, memos }) => {
    const used = codings.filter((coding) => coding.verdict !== "dropped").map((coding) => codes.get(coding.code));
    const names = [...used.map((code) => code.name), ...(memos.length ? [phrases.memo] : [])];
    return { start, end, names, colours: used.length ? used.map((code) => code.colour) : [UNCODED] };
  });
  const hasFocus = document.activeElement === speech.element;
  const selection = hasFocus && speech.selection();
  if (span && !hasFocus) marks.push({ start: span.start, end: span.end, names: [], colours: [], isPending: true });
  speech.paint(marks);
  const after = hasFocus && speech.selection();
  if (selection && (after?.start !== selection.start || after?.end !== selection.end)) speech.select(selection);
}

function showSelection() {
  const same = state.excerpts.filter((excerpt) => excerpt.start === span?.start && excerpt.end === span?.end);
  const applied = same.flatMap((excerpt) => excerpt.codings).filter((coding) => coding.isMine).map((coding) => coding.code);
  byId("selected").textContent = span ? `“${speech.text(span)}”` : "";
  picker.update(state.codes, new Set(applied), shortcuts);
  excerpts.point(span ?? caret);
}

function show() {
  codes = new Map(state.codes.map((code) => [code.id, code]));
  const mine = state.excerpts.flatMap((excerpt) => excerpt.codings).filter((coding) => coding.isMine).sort((a, b) => a.id - b.id);
  shortcuts = [...new Set([...shortcuts, ...mine.map((coding) => coding.code)])].filter((id) => codes.has(id)).slice(0, 9);
  byId("undo").disabled = !state.canUndo;
  byId("finished").checked = state.isFinished;
  paint();
  excerpts.show(state, codes);
  showSelection();
}

function report(problem) {
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
}

/** Post an action, or with none catch up with other coders. One at a time, so that replies keep their order. */
function send(fields, news = "") {
  const request = fields && { method: "POST", headers: { "X-CSRFToken": phrases.token }, body: new URLSearchParams({ revision, ...fields }) };
  queue = queue.then(async () => {
    const reply = await fetch(phrases.url, request).then((response) => response.json()).catch(() => fields && { error: phrases.offline });
    if (!reply || (!fields && (isDragging || JSON.stringify(reply) === JSON.stringify(state)))) return false;
    const problem = reply.error ?? (reply.revision === revision ? "" : phrases.stale);
    report(problem);
    byId("status").textContent = problem ? "" : news;
    if (!problem) state = reply;
    show();
    return !problem;
  });
  return queue;
}

function choose(words) {
  if (!words) return;
  speech.select(words, true);
  noteSelection();
}

function noteSelection() {
  const selection = speech.selection();
  if (!selection || (selection.start === caret.start && selection.end === caret.end)) return;
  caret = selection;
  // An excerpt that came from another tool may start with a space or a label, and must be matched as it is.
  const isExcerpt = state.excerpts.some((excerpt) => excerpt.start === caret.start && excerpt.end === caret.end);
  span = isExcerpt ? caret : speech.trimmed(caret);
  showSelection();
}

function applyCode(code) {
  noteSelection();
  if (!span) return report(phrases.selectFirst);
  picker.reset();
  speech.select(caret);
  send({ action: "code", ...span, ...(code.id ? { id: code.id } : { text: code.name }) }, fill(phrases.coded, code.name));
}

function stepToExcerpt(direction) {
  const order = (excerpt) => direction * (excerpt.start - caret.start || excerpt.end - caret.end);
  choose(state.excerpts[direction > 0 ? "find" : "findLast"]((excerpt) => order(excerpt) > 0));
}

const undo = () => send({ action: "undo" }, phrases.undone);
const KEYS = {
  enter: () => byId("code-name").focus(),
  s: (event) => {
    const next = speech.sentenceAfter(caret.end);
    choose(next && event.shiftKey && span ? { start: span.start, end: next.end } : next);
  },
  t: () => choose(speech.turnAt(caret.start)),
  n: () => stepToExcerpt(1),
  p: () => stepToExcerpt(-1),
  m: () => {
    byId("memo-box").open = true;
    byId("memo-text").focus();
  },
};

speech.element.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const code = codes.get(shortcuts[event.key - 1]);
  const action = code ? () => applyCode(code) : KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  noteSelection();
  action(event);
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])") && event.target.value;
  if (event.key === "Escape" && event.target.closest(".tools")) {
    picker.reset();
    speech.select(caret);
  } else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey && !isTyping) {
    event.preventDefault();
    undo();
  }
});

byId("memo-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await send({ action: "memo", ...span, text: byId("memo-text").value }, phrases.saved))) return;
  event.target.reset();
  byId("memo-box").open = false;
  speech.select(caret);
});

byId("undo").addEventListener("click", undo);
byId("finished").addEventListener("change", ({ target }) => send({ action: target.checked ? "finish" : "resume" }, phrases.saved));
document.addEventListener("selectionchange", () => document.activeElement === speech.element && noteSelection());
speech.element.addEventListener("pointerdown", () => (isDragging = true));
document.addEventListener("pointerup", () => (isDragging = false));
speech.element.addEventListener("focus", paint);
// While the focus is elsewhere the words are painted instead. It has not moved yet when `blur` fires.
speech.element.addEventListener("blur", () => {
  noteSelection();
  setTimeout(paint);
});
setInterval(() => document.hidden || send(), REFRESH_MS);

function followAddress() {
  const [, start, end] = location.hash.match(/^#at-(\d+)-(\d+)$/) ?? [];
  if (start) choose({ start: Number(start), end: Math.min(Number(end), speech.lines.at(-1).end) });
}

show();
followAddress();
addEventListener("hashchange", followAddress);
