// Sorting and searching take in all of a table's rows. Those not shown wait in its <template>.
const MORE_ROWS = 100;

function compareCells(one, other) {
  if ("value" in one.dataset) return Number(one.dataset.value) - Number(other.dataset.value) || 0;
  return one.textContent.localeCompare(other.textContent, undefined, { numeric: true });
}

function wordsOf(row) {
  const cells = [...row.cells].filter((cell) => !("value" in cell.dataset));
  return cells.map((cell) => cell.textContent).join(" ").toLowerCase();
}

function setUpTable(figure) {
  const part = (selector) => figure.querySelector(selector);
  const body = part("tbody");
  const rows = [...body.rows, ...part("template").content.children];
  let wanted = body.rows.length;

  function showRows() {
    const query = part("input")?.value.trim().toLowerCase();
    const found = query ? rows.filter((row) => wordsOf(row).includes(query)) : rows;
    body.replaceChildren(...found.slice(0, wanted));
    if (!part(".more")) return;
    const [shown, all] = [body.rows.length, found.length].map((count) => count.toLocaleString("en"));
    part(".more span").textContent = found.length ? `Showing ${shown} of ${all}` : "Nothing matches";
    part(".more button").hidden = found.length <= wanted;
  }

  // A second click turns the order round.
  function sortBy(heading) {
    const was = heading.ariaSort;
    const descending = was ? was === "ascending" : heading.classList.contains("number");
    for (const other of heading.parentNode.children) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    const column = heading.cellIndex;
    rows.sort((one, other) => (descending ? -1 : 1) * compareCells(one.cells[column], other.cells[column]));
    heading.firstChild.focus({ preventScroll: true });
    showRows();
  }

  const scroller = part(".scroll");
  function markHiddenColumns() {
    const hidden = scroller.scrollWidth - scroller.clientWidth - scroller.scrollLeft;
    figure.classList.toggle("goes-on", hidden > 1);
  }

  for (const heading of figure.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
  part("input")?.addEventListener("input", showRows);
  part(".more button")?.addEventListener("click", () => {
    wanted += MORE_ROWS;
    showRows();
  });
  scroller.onscroll = markHiddenColumns;
  const observer = new ResizeObserver(markHiddenColumns);
  observer.observe(scroller);
  observer.observe(part("table"));
}

document.querySelectorAll("figure.table").forEach(setUpTable);
