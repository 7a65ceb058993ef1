const FOCUSED_LABEL_EVERY_MS = 10000;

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

const labelledAt = new WeakMap();

// A screen reader says every change to the name of the control that has the focus. So a control that shows a
// price takes its name from a label, which follows the price only now and then while the control is in use.
export function setCalmLabel(control) {
  const now = performance.now();
  const isResting = now - (labelledAt.get(control) ?? -Infinity) < FOCUSED_LABEL_EVERY_MS;
  if (control === document.activeElement && isResting) return;
  labelledAt.set(control, now);
  const label = control.textContent.replace(/\s+/g, " ").trim();
  if (control.getAttribute("aria-label") !== label) control.setAttribute("aria-label", label);
}

// Not `disabled`, which would take the keyboard's focus away in the middle of trading.
export function setUsable(button, isUsable) {
  const value = String(!isUsable);
  if (button.getAttribute("aria-disabled") !== value) button.setAttribute("aria-disabled", value);
}
