// A browser may break a line after the sign of -$5, so that a loss reads as a gain, or within --player.
const SIGNED = /([-+−]\p{Sc}\d\S*|--\w+)/u;

function unbroken(text) {
  const span = document.createElement("span");
  span.className = "unbroken";
  span.textContent = text;
  return span;
}

function keepSigns(paragraph) {
  for (const node of [...paragraph.childNodes].filter((each) => each instanceof Text)) {
    node.replaceWith(...node.data.split(SIGNED).map((part, i) => (i % 2 ? unbroken(part) : part)));
  }
}

document.querySelectorAll("p, code").forEach(keepSigns);
