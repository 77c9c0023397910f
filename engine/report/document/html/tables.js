// Lets each table be sorted, and folds a long one behind a filter. The page is whole without this.
"use strict";

const FIRST_ROWS = 25;
const FIRST_ROWS_OF_CARD = 10;
const MORE_ROWS = 1000;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * What a cell sorts by. A note counts as empty, and its row may have no cell in a column.
 * @param {HTMLTableCellElement | undefined} cell
 * @returns {number | string}
 */
function sortKey(cell) {
  if (!cell || cell.hasAttribute("colspan")) return "";
  return cell.dataset.value === undefined ? cell.textContent || "" : Number(cell.dataset.value);
}

/**
 * Numbers come first, then text and then empty cells, whichever the direction.
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {1 | -1} direction
 * @returns {HTMLTableRowElement[]}
 */
function sorted(rows, column, direction) {
  /** @type {(key: number | string) => number} */
  const rank = (key) => (typeof key === "number" ? 0 : key === "" ? 2 : 1);
  /** @type {(a: number | string, b: number | string) => number} */
  const compare = (a, b) =>
    typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);
  return rows
    .map((row) => ({ row, key: sortKey(row.cells[column]) }))
    .sort((a, b) => rank(a.key) - rank(b.key) || direction * compare(a.key, b.key))
    .map(({ row }) => row);
}

/**
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function addControls(table) {
  const headings = [...table.rows[0].cells];
  const body = table.tBodies[0];
  const original = [...body.rows];
  let rows = original;
  let limit = table.closest(".card") ? FIRST_ROWS_OF_CARD : FIRST_ROWS;

  const filter = document.createElement("input");
  const count = document.createElement("span");
  const more = document.createElement("button");

  /** @returns {void} */
  function show() {
    const wanted = filter.value.trim().toLowerCase();
    /** @type {(cell: HTMLTableCellElement) => boolean} */
    const matches = (cell) => (cell.textContent || "").toLowerCase().includes(wanted);
    const found = wanted ? rows.filter((row) => [...row.cells].some(matches)) : rows;
    body.replaceChildren(...found.slice(0, limit));
    count.textContent =
      `${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")} rows`;
    more.hidden = found.length <= limit;
  }

  headings.forEach((heading, column) => {
    if (!heading.textContent) return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    // Ascending, descending, and then as it was.
    heading.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      for (const other of headings) other.removeAttribute("aria-sort");
      rows = original;
      if (before !== "descending") {
        heading.setAttribute("aria-sort", before ? "descending" : "ascending");
        rows = sorted(original, column, before ? -1 : 1);
      }
      show();
    });
  });

  if (original.length > limit) {
    filter.type = "search";
    filter.placeholder = "Filter rows";
    filter.setAttribute("aria-label", filter.placeholder);
    filter.addEventListener("input", show);
    more.textContent = "Show more";
    more.addEventListener("click", () => {
      limit += MORE_ROWS;
      show();
    });
    const controls = document.createElement("div");
    controls.className = "controls faint";
    controls.append(filter, count, more);
    (table.parentElement || table).after(controls);
    show();
  }
  table.classList.add("live");
}

document.querySelectorAll("table").forEach(addControls);
