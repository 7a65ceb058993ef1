// Filtering, counting and choosing in bulk among a study's questions.

const picker = document.querySelector("[data-question-picker]");

if (picker) {
  const options = [...picker.querySelectorAll(".choice")];
  const filter = picker.querySelector("[type=search]");
  const count = () => {
    picker.querySelector("[data-chosen-count]").textContent = picker.querySelectorAll(":checked").length;
  };

  filter?.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const option of options) option.hidden = !option.textContent.toLowerCase().includes(wanted);
  });
  // Enter in the filter would otherwise save the event.
  filter?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

  picker.addEventListener("click", ({ target }) => {
    if (!target.dataset.choose) return;
    const all = target.dataset.choose === "all";
    for (const option of options) if (!all || !option.hidden) option.control.checked = all;
    count();
  });
  picker.addEventListener("change", count);
  count();
}
