// A browser may break a line between a sign and its amount, and then a loss reads as a gain.
const SIGNED_AMOUNT = /([-+−]\p{Sc}\d\S*)/u;

function unbroken(text) {
  const span = document.createElement("span");
  span.className = "unbroken";
  span.textContent = text;
  return span;
}

function keepSigns(paragraph) {
  for (const node of [...paragraph.childNodes].filter((each) => each instanceof Text)) {
    node.replaceWith(...node.data.split(SIGNED_AMOUNT).map((part, i) => (i % 2 ? unbroken(part) : part)));
  }
}

document.querySelectorAll("p").forEach(keepSigns);
