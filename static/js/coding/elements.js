/** An element with these properties and children. Text stays text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function dot(colour) {
  const made = element("span", { className: "dot" });
  if (colour) made.style.setProperty("--colour", colour);
  return made;
}

/** Put a user's words in place of %s in a translated phrase. */
export const fill = (phrase, words) => phrase.replace("%s", () => words);
