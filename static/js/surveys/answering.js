// A survey page: the small habits of its controls, and saving as the person goes.
// The server decides which questions are shown; each save's reply says.

const SAVE_AFTER_MS = 400;
const RETRY_AFTER_MS = 3000;

function syncSlider(amount, source) {
  const slider = amount.querySelector("[type=range]");
  const box = amount.querySelector("[type=number]");
  if (!slider) return;
  if (source === slider) box.value = slider.value;
  else slider.value = box.value;
  slider.classList.toggle("untouched", box.value === "");
  slider.ariaValueText = box.value === "" ? slider.dataset.empty : null;
}

document.addEventListener("input", ({ target }) => {
  const question = target.closest(".question");
  if (!question) return;
  (target.closest(".matrix-row, .box:has(.question-error)") ?? question).querySelector(".question-error")?.remove();
  if (!question.querySelector(".question-error")) question.classList.remove("question-wrong");
  if (target.closest(".amount")) syncSlider(target.closest(".amount"), target);
  if (target.dataset.other && target.value) {
    const choice = document.getElementById(target.dataset.other);
    if (choice?.checked === false) choice.click();
  }
  if (target.type === "checkbox" && target.checked) {
    for (const box of question.querySelectorAll(":checked")) {
      const clashes = "exclusive" in box.dataset || "exclusive" in target.dataset;
      if (box !== target && box.name === target.name && clashes) box.checked = false;
    }
  }
  if (target.matches("[data-ranking] select")) {
    for (const place of question.querySelectorAll("select")) {
      if (place !== target && place.value === target.value) place.value = "";
    }
  }
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  const changed = () => target.dispatchEvent(new Event("input", { bubbles: true }));
  // A click on the very spot where the unseen thumb rests changes no value, so it sends no event of its own.
  if (target.matches("[type=range].untouched")) changed();
  if (target.matches("[data-clear]")) {
    for (const radio of target.closest(".question").querySelectorAll(":checked")) radio.checked = false;
    changed();
  }
});

function showOnly(form, keys) {
  const announcement = form.querySelector("[data-announce]");
  announcement.textContent = "";
  for (const question of form.querySelectorAll("[data-question]")) {
    const isShown = keys.includes(question.dataset.question);
    if (isShown && question.hidden) {
      question.querySelector("[name=unseen]")?.remove();
      announcement.textContent = announcement.dataset.revealed;
    }
    question.hidden = !isShown;
  }
}

function saveAsTheyGo(form) {
  const state = form.querySelector("[data-save-state]");
  let timer, isSaving = false, isChanged = false, isLeaving = false;

  function draft() {
    const body = new URLSearchParams(new FormData(form));
    body.set("draft", "1");
    return body;
  }

  function warn(text) {
    state.textContent = form.querySelector("[data-announce]").textContent = text;
  }

  function saveIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  // One save at a time, so that an older one can never land after a newer.
  async function save() {
    if (isSaving || isLeaving || !isChanged) return;
    [isSaving, isChanged] = [true, false];
    try {
      const reply = await fetch(location.href, { method: "POST", body: draft(), redirect: "manual" });
      if (reply.status >= 500) throw new Error(reply.statusText);
      const { shown } = reply.ok ? await reply.json() : {};
      if (!shown) return warn(form.dataset.stale);
      showOnly(form, shown);
      if (isChanged) saveIn(0);
      else state.textContent = form.dataset.saved;
    } catch {
      isChanged = true;
      warn(form.dataset.unsaved);
      saveIn(RETRY_AFTER_MS);
    } finally {
      isSaving = false;
    }
  }

  form.addEventListener("input", ({ target }) => {
    [isChanged, isLeaving] = [true, false];
    state.textContent = "";
    saveIn(target.matches("[type=radio], [type=checkbox], select") ? 0 : SAVE_AFTER_MS);
  });
  form.addEventListener("submit", () => { isLeaving = true; });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && isChanged && !isLeaving) navigator.sendBeacon(location.href, draft());
  });
}

document.querySelectorAll("form[data-survey]").forEach(saveAsTheyGo);
