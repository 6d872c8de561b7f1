// A click on a heading sorts by that column, and a second click turns the order round.
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const numeric = heading.classList.contains("number");
    const was = heading.getAttribute("aria-sort");
    const descending = was ? was === "ascending" : numeric;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = (...rows) => {
      const [one, other] = rows.map((row) => row.cells[heading.cellIndex]);
      if (!numeric) return one.textContent.localeCompare(other.textContent, undefined, { numeric: true });
      return Number(one.dataset.value) - Number(other.dataset.value) || 0;
    };
    const body = heading.closest("table").tBodies[0];
    body.append(...[...body.rows].sort((one, other) => (descending ? -1 : 1) * compare(one, other)));
  });
}
