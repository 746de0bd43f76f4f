// The report's files, each parsed when it is first needed. The types are those of atlas.rs, marks.rs and sketch.rs.
import { all } from "./dom.js";

/**
 * @typedef {[line: number, depth: number, code: string, reads: number[], writes: number[]]} Statement
 * @typedef {{name: string, input?: boolean, output?: boolean}} Datum
 * @typedef {{statements: Statement[], data: Datum[], left_out: number}} Sketch
 * @typedef {{name: string, file: string, mark: number, roles: Record<string, string>}} Match
 * @typedef {{line: number, end_line: number, level: number, rank: number, note: string}} Heat
 */

/**
 * @typedef {object} Mark
 * @property {"plan" | "call" | "other" | "suspect"} kind
 * @property {string} label
 * @property {string} function
 * @property {number} line
 * @property {number} end_line
 * @property {number[]} [lines]
 * @property {number} [focus]
 * @property {string} sentence
 * @property {string[]} [notes]
 * @property {Match} [plan]
 * @property {Sketch} [graph]
 * @property {string} [more]
 */

export class Sheet {
  /** @type {{text: string[], runs: string[], heat: Map<number, Heat>} | undefined} */
  #lines;

  /**
   * @param {string} key
   * @param {{path: string, is_plan: boolean, text: string, runs: string, functions: [string, number][], marks: Mark[],
   *   heat: Heat[]}} data
   */
  constructor(key, data) {
    this.key = key;
    this.data = data;
    this.path = data.path;
    this.marks = data.marks;
  }

  /** Its text and runs from line 1 on, and its heat by line. */
  get lines() {
    if (!this.#lines) {
      this.#lines = { text: this.data.text.split("\n"), runs: this.data.runs.split(" "), heat: new Map() };
      // The hottest come first, and so are set last.
      for (const it of this.data.heat.toReversed()) {
        for (let line = it.line; line <= it.end_line; line++) this.#lines.heat.set(line, it);
      }
    }
    return this.#lines;
  }

  /** @type {(line?: number, mark?: number) => string} */
  link(line, mark) {
    return `#file=${encoded(this.key)}${line ? `&line=${line}` : ""}${mark === undefined ? "" : `&mark=${mark}`}`;
  }

  /** @param {number} index */
  linkToMark(index) {
    return this.link(this.marks[index].focus ?? this.marks[index].line, index);
  }
}

/** @type {Map<string, HTMLElement | Sheet>} */
const sheets = new Map(all("script[data-file]").map((it) => [it.dataset.file ?? "", it]));

/** @param {string} key */
export function sheetOf(key) {
  const known = sheets.get(key);
  if (!(known instanceof HTMLElement)) return known;
  const sheet = new Sheet(key, JSON.parse(known.textContent ?? ""));
  sheets.set(key, sheet);
  return sheet;
}

export const everySheet = () => [...sheets.keys()].flatMap((key) => sheetOf(key) ?? []);

/** @param {string} text */
export const encoded = (text) => encodeURIComponent(text).replaceAll("%2F", "/");

/**
 * What a link's fragment names. One with no `=` is an element of the overview.
 * @param {string} link
 */
export function placeOf(link) {
  const fragment = link.slice(1);
  const parts = new URLSearchParams(fragment.includes("=") ? fragment : `at=${fragment}`);
  const [file, page, at, only, line, mark] = ["file", "page", "at", "only", "line", "mark"].map((it) => parts.get(it));
  return { file, page, at, only, line: Number(line) || 0, mark: mark === null ? -1 : Number(mark) };
}

/** @type {(mark: Mark) => (line: number) => boolean} */
export function ownLines(mark) {
  const own = mark.lines && new Set(mark.lines);
  return (line) => line >= mark.line && line <= mark.end_line && (own?.has(line) ?? true);
}

/** @param {Mark} mark */
export const rangeOf = (mark) => (mark.line === mark.end_line ? `${mark.line}` : `${mark.line}–${mark.end_line}`);
