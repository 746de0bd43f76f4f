// Draws what a page asks for with `data-draw`: a mark's code, its plan or its graph.
import { placeOf, rangeOf, sheetOf } from "./atlas.js";
import { excerpt } from "./code.js";
import { all, html } from "./dom.js";
import { graph } from "./graph.js";

/** @import {Match, Sheet} from "./atlas.js" */

/** @type {(sheet: Sheet, index: number, title: string, ...more: (HTMLElement | false)[]) => HTMLElement} */
function framed(sheet, index, title, ...more) {
  const link = html("a", { href: sheet.linkToMark(index) }, sheet.data.is_plan ? "Whole file" : "Open in source");
  const caption = html("p", { class: "caption" }, html("span", {}, title), link);
  return html("div", { class: "excerpt" }, caption, excerpt(sheet, sheet.marks[index]), more);
}

/**
 * A plan's own code, and who plays its roles.
 * @param {Match} match
 */
export function planOf({ name, file, mark, roles }) {
  const sheet = sheetOf(file);
  if (!sheet) return undefined;
  const form = sheet.marks[mark].function.replace(/^plan$|^variant_/, "").replaceAll("_", " ");
  const players = Object.entries(roles).map(([role, code]) =>
    html("li", {}, html("code", { class: "role" }, role), " is ", html("code", {}, code)),
  );
  const list = players.length > 0 && html("ul", { class: "roles", "aria-label": "Who plays each role" }, players);
  return framed(sheet, mark, `The plan ${name}${form && `: ${form}`}`, list);
}

/** @param {HTMLElement} holder */
function piece(holder) {
  const place = placeOf(holder.dataset.at ?? "");
  const sheet = sheetOf(place.file ?? "");
  const mark = sheet?.marks[place.mark];
  if (!sheet || !mark) return undefined;
  if (holder.dataset.draw === "plan") return mark.plan && planOf(mark.plan);
  if (holder.dataset.draw === "graph") return mark.graph && graph(mark.graph);
  return framed(sheet, place.mark, `${sheet.path}:${rangeOf(mark)}`);
}

/**
 * Those in a closed card wait until it is opened.
 * @param {ParentNode} within
 */
export function drawPieces(within) {
  for (const holder of all("[data-draw]", within).filter((it) => !it.closest("details:not([open])"))) {
    const drawn = piece(holder);
    if (drawn) holder.replaceWith(drawn);
    else holder.remove();
  }
}
