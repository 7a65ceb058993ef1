// What every page has: times in the reader's zone, copy buttons, and a question before a drastic step.

const LOCAL_TIME = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short", year: "numeric",
  hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

function localiseTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.textContent = LOCAL_TIME.format(new Date(time.dateTime));
  }
}

localiseTimes();
document.addEventListener("htmx:afterSwap", localiseTimes);

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  const field = target.previousElementSibling;
  field.select();
  // Browsers offer no clipboard on plain HTTP; the text is then left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = target.dataset.copy;
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A poll that says "reload" must not cancel a click that is already on its way to another page.
const LEAVING_MS = 10000;
let leftAt = -Infinity;
addEventListener("beforeunload", () => { leftAt = performance.now(); });
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const isLeaving = performance.now() - leftAt < LEAVING_MS;
  if (isLeaving && event.detail.xhr.getResponseHeader("HX-Refresh")) event.preventDefault();
});
