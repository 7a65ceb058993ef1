const FOCUSED_COPY_EVERY_MS = 10000;

export function moneyFormatter(currency) {
  const language = document.documentElement.lang;
  const usual = new Intl.NumberFormat(language, { style: "currency", currency });
  const fine = new Intl.NumberFormat(language, { style: "currency", currency, maximumSignificantDigits: 2 });
  const smallest = 1e6 / 10 ** usual.resolvedOptions().maximumFractionDigits;
  // A narrow range can cost less than a cent, and must not look free.
  return (micros) => (micros && Math.abs(micros) < smallest ? fine : usual).format(Math.round(micros) / 1e6);
}

export function percent(price) {
  return `${Math.round(price * 100)}%`;
}

export function chance(price) {
  if (price < 0.0005) return "<0.1%";
  return price < 0.0995 ? `${(price * 100).toFixed(1)}%` : percent(price);
}

export function clockTime(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  if (seconds >= 86400) return `${Math.floor(seconds / 86400)} d ${Math.floor((seconds % 86400) / 3600)} h`;
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  return `${Math.floor(seconds / 60)}:${two(seconds % 60)}`;
}

export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function newKey() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

// Writing the same text again would make a screen reader say it again.
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

const copiedAt = new WeakMap();

// A screen reader says every change to the name of the control that has the focus. So the figures that a control
// shows are hidden from it, and it gets a copy, which follows them only now and then while the control is in use.
export function copyFiguresForSpeech(control) {
  const now = performance.now();
  const isResting = now - (copiedAt.get(control) ?? -Infinity) < FOCUSED_COPY_EVERY_MS;
  if (control === document.activeElement && isResting) return;
  copiedAt.set(control, now);
  const figures = [...control.querySelectorAll("[aria-hidden]")].map((part) => part.textContent);
  setText(control.querySelector("[data-spoken]"), figures.join(", "));
}

// Not `disabled`, which would take the keyboard's focus away in the middle of trading.
export function setUsable(button, isUsable) {
  const value = String(!isUsable);
  if (button.getAttribute("aria-disabled") !== value) button.setAttribute("aria-disabled", value);
}
