// Draws lines of highlighted source.
import { ownLines } from "./atlas.js";
import { count, html } from "./dom.js";

/** @import {Mark, Sheet} from "./atlas.js" */

/** The rest of a longer line, as generated files have, is not drawn. */
const LONGEST_LINE = 2000;
/** A longer piece is shown only around the line to look at. */
const EXCERPT_LINES = 26;
const EXCERPT_CONTEXT = 2;
/** Statements up to this rank have it written beside them. */
const NUMBERED_RANKS = 9;

/**
 * @param {Sheet} sheet
 * @param {number} line
 * @param {number} indent How much of the line's leading white space to leave out.
 */
function highlighted(sheet, line, indent) {
  const whole = sheet.lines.text[line - 1];
  const text = whole.slice(0, LONGEST_LINE);
  // A line that wraps goes on under its own start.
  const start = text.slice(indent, text.search(/\S/)).replaceAll("\t", "    ").length;
  const code = html("code", { style: text.length > 40 && `--start: ${Math.min(start, 16)}ch` });
  let at = 0;
  for (const [, length, kind] of sheet.lines.runs[line - 1].matchAll(/(\d+)(\D)/g)) {
    if (at >= text.length) break;
    const piece = text.slice(Math.max(at, indent), at + Number(length));
    const plain = kind.toLowerCase();
    code.append(kind === "p" ? piece : html(kind === plain ? "span" : "u", { class: plain }, piece));
    at += Number(length);
  }
  code.append(text.slice(Math.max(at, indent)));
  if (whole > text) code.append(html("i", {}, ` … ${count(whole.length - text.length, "more character")}`));
  return code;
}

/**
 * @param {Sheet} sheet
 * @param {number} line
 * @param {HTMLElement[]} margin
 */
export function row(sheet, line, margin, indent = 0) {
  const heat = sheet.lines.heat.get(line);
  const rank = heat && heat.line === line && heat.level > 1 && heat.rank <= NUMBERED_RANKS && `${heat.rank}`;
  const meaning = heat && { role: "img", title: heat.note, "data-heat": heat.level };
  return html(
    "div",
    { class: "line", "data-line": line, "data-heat": heat?.level },
    margin,
    html("a", { class: "number", href: sheet.link(line), tabindex: -1 }, `${line}`),
    sheet.data.heat.length > 0 && html("span", { class: "gauge" }, html("span", { class: "heat", ...meaning }), rank),
    highlighted(sheet, line, indent),
  );
}

/**
 * The part of a mark's bracket that stands beside a line.
 * @type {(mark: Mark | undefined, line: number) => HTMLElement}
 */
export function bracket(mark, line) {
  const isAround = mark && mark.line <= line && line <= mark.end_line;
  const ends = isAround ? `${line === mark.line ? " first" : ""}${line === mark.end_line ? " last" : ""}` : "";
  return html("span", { class: isAround ? `lane ${mark.kind}${ends}` : "lane" });
}

/**
 * A mark's code with a few lines around it or, from a plan's file, the function alone.
 * @type {(sheet: Sheet, mark: Mark) => HTMLElement}
 */
export function excerpt(sheet, mark) {
  const isPlan = sheet.data.is_plan;
  let [first, last] = [mark.line, mark.end_line];
  if (!isPlan) {
    first = Math.max(1, first - EXCERPT_CONTEXT, (mark.focus ?? first) - EXCERPT_LINES / 2);
    last = Math.min(sheet.lines.text.length, last + EXCERPT_CONTEXT, first + EXCERPT_LINES);
  }
  const texts = sheet.lines.text.slice(first - 1, last);
  const indent = Math.min(...texts.map((text) => (text ? text.length - text.trimStart().length : Infinity)));
  const isOwn = ownLines(mark);
  const rows = texts.map((_, at) => {
    const it = row(sheet, first + at, isPlan ? [] : [bracket(mark, first + at)], indent);
    it.classList.toggle("aside", !isOwn(first + at));
    return it;
  });
  return html("div", { class: "lines", style: `--digits: ${`${last}`.length}` }, rows);
}
