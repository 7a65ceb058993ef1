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
