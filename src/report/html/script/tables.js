// Lets tables be sorted, unfolded and filtered.
import { all, count, html } from "./dom.js";

const natural = new Intl.Collator("en", { numeric: true });

/** @type {(table: HTMLTableElement, heading: HTMLElement, column: number) => void} */
function sortBy(table, heading, column) {
  const was = heading.ariaSort;
  const falls = was ? was === "ascending" : heading.matches(".number, .chart");
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = falls ? "descending" : "ascending";
  const rows = [...table.tBodies[0].rows].map((row) => ({ row, text: row.cells[column].textContent ?? "" }));
  rows.sort((a, b) => (falls ? -1 : 1) * natural.compare(a.text, b.text));
  for (const { row } of rows) table.tBodies[0].append(row);
}

/** @param {ParentNode} within */
export function enliven(within) {
  for (const table of all("table.list", within).filter((it) => it instanceof HTMLTableElement)) {
    for (const [column, heading] of all(".sortable th", table).entries()) {
      const button = html("button", { type: "button" }, heading.textContent);
      button.addEventListener("click", () => sortBy(table, heading, column));
      heading.replaceChildren(button);
    }
    // The style sheet says how many rows a brief table shows.
    const { rows } = table.tBodies[0];
    const folded = rows[Number(getComputedStyle(table).getPropertyValue("--shown") || Infinity)];
    if (!folded) continue;
    const more = html("button", { type: "button", class: "more" }, `Show all ${rows.length.toLocaleString("en")}`);
    more.addEventListener("click", () => {
      table.classList.remove("brief");
      all("a", folded)[0]?.focus({ preventScroll: true });
    });
    table.after(more);
  }
}

/**
 * Leaves the submissions that have a tag or, with none, all of them.
 * @param {string | null} tag
 */
export function filterRows(tag) {
  const [rows, [note]] = [all("tr[data-tags]"), all("#filter")];
  if (!note) return;
  for (const row of rows) row.hidden = tag !== null && !row.dataset.tags?.split(" ").includes(tag);
  rows[0].closest("table")?.classList.toggle("filtered", tag !== null);
  note.replaceChildren();
  if (tag === null) return;
  const bar = all("a[href*='only=']").find((it) => it.getAttribute("href")?.endsWith(`only=${tag}`));
  const name = bar?.closest("dd")?.previousElementSibling?.textContent ?? bar?.textContent ?? tag;
  const shown = count(rows.filter((it) => !it.hidden).length, "submission");
  note.append(`${shown}: `, html("b", {}, name), " ", html("a", { href: "#submissions" }, "Show everyone"));
}
