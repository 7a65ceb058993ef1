// Announcements and answers. A new one floats over the page, so that no button moves under the pointer.

const desk = document.getElementById("help-desk");
const toast = document.getElementById("notice");
const dismissedKey = `dismissed:${desk.dataset.event}`;
let knownCount = Number(desk.dataset.noticeCount);
let hasHeardSnapshot = false;
let shownKey = null;

function show({ key, label, text }) {
  if (!key || key === shownKey || key === localStorage.getItem(dismissedKey)) return;
  shownKey = key;
  toast.querySelector("[data-label]").textContent = label;
  toast.querySelector("[data-text]").textContent = text;
  toast.classList.add("is-shown");
}

function dismiss() {
  if (!toast.classList.contains("is-shown")) return;
  localStorage.setItem(dismissedKey, shownKey);
  toast.classList.remove("is-shown");
  // An open list grows only now, when the person is not about to press something under it.
  if (desk.open) reload();
}

function showLatest() {
  const latest = [...desk.querySelectorAll("[data-from-staff]:not([data-past])")].at(-1);
  if (!latest) return;
  const [label, text] = ["[data-label]", "[data-text]"].map((part) => latest.querySelector(part).textContent);
  show({ key: latest.dataset.fromStaff, label, text });
}

const reload = () => desk.querySelector("[data-reload]").dispatchEvent(new Event("reload"));

document.addEventListener("stream:message", ({ detail: { type, notice, notice_count: count } }) => {
  if (notice) show(notice);
  const missedSome = type === "snapshot" ? count !== knownCount : type === "update" && !hasHeardSnapshot;
  if (missedSome) reload();
  hasHeardSnapshot ||= type === "snapshot" || missedSome;
  knownCount = count ?? knownCount;
});

desk.addEventListener("toggle", () => desk.open && reload());
desk.addEventListener("htmx:afterSettle", showLatest);
toast.querySelector("button").addEventListener("click", dismiss);
document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
showLatest();
