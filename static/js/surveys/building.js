// The builder's forms: lists of choices and of conditions, and fields that matter only sometimes.

const form = document.getElementById("editor");
const subjects = JSON.parse(document.getElementById("subjects").textContent);
const ABOUT_A_CHOICE = ["selected", "not_selected"];
const WITHOUT_A_VALUE = [...ABOUT_A_CHOICE, "answered", "unanswered", "shown", "not_shown"];

const changed = () => form.dispatchEvent(new Event("input", { bubbles: true }));

function addRow(list, after) {
  const row = list.querySelector("template").content.firstElementChild.cloneNode(true);
  // An id is never used twice, so logic about a removed choice cannot come to mean a new one.
  list.dataset.lastId = Number(list.dataset.lastId) + 1;
  for (const control of row.querySelectorAll("[data-id]")) control.value = list.dataset.lastId;
  if (after) after.after(row);
  else list.querySelector("[data-rows]").append(row);
  if ("condition" in row.dataset) prepareCondition(row);
  return row;
}

function fillRows(list, row, labels) {
  labels.forEach((label, position) => {
    const next = row?.nextElementSibling;
    if (position || !row) row = next && !next.querySelector("[data-label]").value ? next : addRow(list, row);
    row.querySelector("[data-label]").value = label;
  });
  changed();
}

function setOptions(select, pairs, value) {
  select.replaceChildren(...pairs.map(([key, label]) => new Option(label, key, false, key === value)));
}

function prepareCondition(row) {
  const subject = row.querySelector("[data-subject]");
  const pairs = subjects.map(({ value, label }) => [value, label]);
  setOptions(subject, [["", subject.options[0].text], ...pairs], subject.value);
  offerChoices(row, row.querySelector("[data-choice]").value);
}

function offerChoices(row, chosen) {
  const [subject, op, choice] = ["subject", "op", "choice"].map((name) => row.querySelector(`[data-${name}]`));
  const choices = subjects.find(({ value }) => value === subject.value)?.choices ?? [];
  setOptions(choice, [["", choice.dataset.choice], ...choices], chosen ?? choices[0]?.[0]);
  if (chosen === undefined) op.value = choices.length ? "selected" : "eq";
  for (const option of op.options) option.hidden = ABOUT_A_CHOICE.includes(option.value) && !choices.length;
  showControls(row);
}

function showControls(row) {
  const [op, choice, value] = ["op", "choice", "value"].map((name) => row.querySelector(`[data-${name}]`));
  choice.hidden = choice.length < 2 || !(ABOUT_A_CHOICE.includes(op.value) || choice.value);
  value.hidden = WITHOUT_A_VALUE.includes(op.value);
  if (value.hidden) value.value = "";
}

function showWhatMatters() {
  const value = (name) => form.elements[name]?.value;
  const ticked = (name) => Boolean(form.elements[name]?.checked);
  const show = (name, matters) => form.querySelector(`[name="${name}"]`)?.closest(".mb-3").toggleAttribute("hidden", !matters);
  const showAll = (selector, matters) => form.querySelectorAll(selector).forEach((each) => { each.hidden = !matters; });
  show("rounds", value("over") === "list");
  show("rounds_order", Boolean(value("over")));
  show("rows_order", Boolean(form.querySelector(".list-rows [data-rows] > *")));
  for (const order of ["order", "rounds_order", "choices_order", "rows_order"]) {
    const isRandom = value(order) === "random" && !form.elements[order].closest("[hidden]");
    show(`${order}_pick`, isRandom);
    show(`${order}_keep`, isRandom);
    show(`${order}_evenly`, isRandom && Boolean(value(`${order}_pick`)));
    showAll(`.list-${order.replace("_order", "")} .flag-keep`, isRandom);
  }
  show("expected", ticked("is_check"));
  showAll(".flag-expected", ticked("is_check"));
  showAll(".flag-knew", ticked("asks_knew"));
  showAll(".flag-exclusive", value("type") === "multiple" || ticked("several"));
}

form.addEventListener("click", ({ target }) => {
  const [list, row] = [target.closest("[data-list]"), target.closest("[data-row]")];
  if (!list || !target.matches("button")) return;
  if ("add" in target.dataset) addRow(list).querySelector("[data-label], [data-subject]").focus();
  if ("remove" in target.dataset) {
    row.remove();
    list.querySelector("[data-add]").focus();
  }
  if (target.dataset.move === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (target.dataset.move === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
  changed();
});

form.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").split("\n").map((line) => line.trim()).filter(Boolean);
  if (!event.target.matches("[data-label]") || lines.length < 2) return;
  event.preventDefault();
  fillRows(event.target.closest("[data-list]"), event.target.closest("[data-row]"), lines);
});

form.addEventListener("input", ({ target }) => {
  const row = target.closest("[data-condition]");
  if (target.matches("[data-subject]")) offerChoices(row);
  if (target.matches("[data-op]")) {
    if (!WITHOUT_A_VALUE.includes(target.value)) row.querySelector("[data-choice]").value = "";
    showControls(row);
  }
  if (target.matches("[data-scale]") && target.value) {
    const [list, labels] = [target.closest("[data-list]"), target.value.split("\n")];
    list.querySelector("[data-rows]").replaceChildren();
    target.value = "";
    fillRows(list, null, labels);
  }
  if (target.matches("[data-insert]") && target.value) {
    const text = document.getElementById(target.dataset.insert);
    text.setRangeText(target.value, text.selectionStart, text.selectionEnd, "end");
    target.value = "";
    text.focus();
  }
  showWhatMatters();
});

for (const list of form.querySelectorAll("[data-list]")) {
  const ids = [...list.querySelectorAll("[type=hidden][data-id]")].map(({ value }) => Number(value) || 0);
  list.dataset.lastId = Math.max(0, ...ids);
}
form.querySelectorAll("[data-condition]").forEach(prepareCondition);
showWhatMatters();
