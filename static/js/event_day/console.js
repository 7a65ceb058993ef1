// The live console refreshes itself, but never the part that someone is typing in or about to click.

const isFrozen = () => document.getElementById("freeze").checked;

function isInUse(section) {
  const hasDraft = [...section.querySelectorAll("textarea, [type=search]")].some(
    (field) => field.value || field === document.activeElement,
  );
  return hasDraft || section.querySelector("button:hover, a:active") !== null;
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "refresher" && isFrozen()) event.preventDefault();
});

document.addEventListener("htmx:oobBeforeSwap", (event) => {
  if (isInUse(event.detail.target)) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("console-offline").hidden = detail.successful === true;
});
