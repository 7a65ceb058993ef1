export function moneyFormatter(currency) {
  const format = new Intl.NumberFormat(document.documentElement.lang, { style: "currency", currency });
  return (micros) => format.format(micros / 1e6);
}

export function percent(price) {
  return `${Math.round(price * 100)}%`;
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

// Writing the same text again would make a screen reader say it again.
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
