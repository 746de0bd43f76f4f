// One file: its source with brackets and heat, and beside it the chunk that is chosen or else the file's outline.
import { ownLines, rangeOf } from "./atlas.js";
import { bracket, row } from "./code.js";
import { all, count, html, prose } from "./dom.js";
import { graph } from "./graph.js";
import { planOf } from "./pieces.js";

/** @import {Sheet} from "./atlas.js" */

/** Lines are drawn in blocks of this many, each when it comes near the screen. */
const BLOCK_LINES = 100;
/** Brackets that lie deeper have only their names. */
const MOST_LANES = 6;
const MOST_OUTLINED = 400;

export class Source {
  /** @type {number[][]} For each lane, the mark beside each line. */
  #lanes = [];
  /** @type {Map<number, number[]>} The marks that are named beside a line. */
  #labels = new Map();
  /** @type {(line: number) => boolean} */
  #isChosen = () => false;
  #line = 0;
  #mark = -1;
  #order;
  /** @type {Element[]} */
  #blocks;
  #inspector = html("aside", { "aria-label": "Chunks" });
  #watcher = new IntersectionObserver(
    (entries) => {
      for (const it of entries) if (it.isIntersecting) this.#draw(this.#blocks.indexOf(it.target));
    },
    { rootMargin: "150% 0px" },
  );

  /** @param {Sheet} sheet */
  constructor(sheet) {
    const [{ marks }, lines] = [sheet, sheet.lines.text.length];
    this.sheet = sheet;
    this.#order = [...marks.keys()].sort(
      (a, b) => marks[a].line - marks[b].line || marks[b].end_line - marks[a].end_line,
    );
    for (const index of this.#order) this.#layOut(index);
    // Ranked chunks are stepped through as they are ranked.
    if (sheet.data.heat.length > 1) this.#order = [...marks.keys()];
    this.#blocks = Array.from({ length: Math.ceil(lines / BLOCK_LINES) }, (_, at) =>
      html("div", { class: "block", style: `--lines: ${Math.min(BLOCK_LINES, lines - at * BLOCK_LINES)}` }),
    );
    for (const block of this.#blocks) this.#watcher.observe(block);
    const owner = all("template[data-files]").find((it) => JSON.parse(it.dataset.files ?? "").includes(sheet.path));
    const back = owner && `#page=${encodeURIComponent(owner.dataset.page ?? "")}`;
    const heading = html(
      "header",
      {},
      html("h1", {}, sheet.path),
      html("span", { class: "faint" }, count(lines, "line")),
      back && html("a", { href: back }, "Results of this submission"),
    );
    const code = html("div", { class: "lines", style: `--digits: ${`${lines}`.length}` }, this.#blocks);
    this.element = html("div", { class: "source" }, html("div", {}, heading, code), this.#inspector);
  }

  /**
   * Gives a mark the outermost free lane, and the first free line for its name, or else a share of its last.
   * @param {number} index
   */
  #layOut(index) {
    const { line, end_line } = this.sheet.marks[index];
    let lane = this.#lanes.find((it) => it[line] === undefined);
    if (!lane && this.#lanes.length < MOST_LANES) {
      lane = [];
      this.#lanes.push(lane);
    }
    for (let at = line; lane && at <= end_line; at++) lane[at] = index;
    let named = line;
    while (named < end_line && this.#labels.has(named)) named++;
    this.#labels.set(named, [...(this.#labels.get(named) ?? []), index]);
  }

  /** @param {number} line */
  #margin(line) {
    const { marks } = this.sheet;
    const named = this.#labels.get(line) ?? [];
    const links = named.map((index) => {
      const [{ kind, label }, href] = [marks[index], this.sheet.linkToMark(index)];
      return html("a", { class: `tag ${kind}`, title: label, href, "data-mark": index }, label);
    });
    const own = this.#lanes.findLastIndex((it) => named.includes(it[line]));
    const lanes = this.#lanes.map((lane, at) => {
      const piece = bracket(marks[lane[line]], line);
      if (lane[line] !== undefined) piece.dataset.mark = `${lane[line]}`;
      piece.classList.toggle("leads", at < own);
      return piece;
    });
    return marks.length ? [html("span", { class: "label" }, links), ...lanes] : [];
  }

  /** @param {number} at */
  #draw(at) {
    const block = this.#blocks[at];
    if (!block || block.hasChildNodes()) return;
    const last = Math.min((at + 1) * BLOCK_LINES, this.sheet.lines.text.length);
    for (let line = at * BLOCK_LINES + 1; line <= last; line++) block.append(row(this.sheet, line, this.#margin(line)));
    this.#paint(block);
  }

  /** @param {Element} within */
  #paint(within) {
    for (const it of all(".line", within)) {
      it.classList.toggle("chosen", this.#isChosen(Number(it.dataset.line)));
      it.classList.toggle("here", Number(it.dataset.line) === this.#line);
    }
    for (const it of all("[data-mark]", within)) it.classList.toggle("chosen", Number(it.dataset.mark) === this.#mark);
  }

  drawAll() {
    for (const at of this.#blocks.keys()) this.#draw(at);
  }

  close() {
    this.#watcher.disconnect();
  }

  /**
   * Chooses a mark, and brings a line into view. Gives the mark's name in the margin, if it has one.
   * @type {(line: number, index: number) => HTMLElement | undefined}
   */
  show(line, index) {
    const mark = this.sheet.marks[index];
    [this.#line, this.#mark] = [line, mark ? index : -1];
    this.#isChosen = mark ? ownLines(mark) : () => false;
    const block = Math.floor(Math.max(line - 1, 0) / BLOCK_LINES);
    for (const at of [block - 1, block, block + 1]) this.#draw(at);
    this.#paint(this.element);
    // The outline is kept while one line after another is chosen, so that it stays scrolled.
    if (mark || this.#inspector.className !== "outline") {
      this.#inspector.className = mark ? "detail" : "outline";
      this.#inspector.replaceChildren(mark ? this.#detail(index) : this.#outline());
      this.#inspector.scrollTop = 0;
    }
    const [target] = all(".line.here", this.element);
    const { top = 0, bottom = 0 } = target?.getBoundingClientRect() ?? {};
    // On a narrow screen, the inspector lies over the lower half.
    const covers = getComputedStyle(this.#inspector).position === "fixed";
    if (target && (top < 100 || bottom > innerHeight * (covers ? 0.45 : 0.85))) scrollBy(0, top - innerHeight / 4);
    return all("a.chosen", this.element)[0];
  }

  /**
   * The link to the mark after or before the chosen one or, with none chosen, the line.
   * @param {1 | -1} way
   */
  neighbour(way) {
    const { marks } = this.sheet;
    const nearest =
      way > 0
        ? this.#order.find((it) => marks[it].line >= this.#line)
        : this.#order.findLast((it) => marks[it].line < this.#line);
    const index = this.#mark < 0 ? nearest : this.#order[this.#order.indexOf(this.#mark) + way];
    return index === undefined ? undefined : this.sheet.linkToMark(index);
  }

  /** The link to the same line with no mark chosen. */
  released() {
    return this.sheet.link(this.#line);
  }

  /** @param {number} index */
  #detail(index) {
    const mark = this.sheet.marks[index];
    const { kind, label, sentence, notes, more } = mark;
    /** @type {(way: 1 | -1, text: string) => HTMLElement} */
    const step = (way, text) => html("a", { href: this.neighbour(way) }, text);
    const steps = [html("a", { href: this.released() }, "All chunks"), step(-1, "Previous"), step(1, "Next")];
    return html(
      "div",
      {},
      html("p", { class: "steps" }, steps),
      html(
        "h2",
        {},
        html("span", { class: `tag ${kind}` }, label),
        " ",
        html("code", {}, mark.function),
        " ",
        html("small", {}, rangeOf(mark)),
      ),
      sentence && html("p", {}, prose(sentence)),
      notes &&
        html(
          "ul",
          { class: "reasons" },
          notes.map((it) => html("li", {}, prose(it))),
        ),
      more && html("p", {}, html("a", { href: more }, "More in the results")),
      mark.plan && planOf(mark.plan),
      mark.graph && graph(mark.graph),
    );
  }

  #outline() {
    const { marks, data } = this.sheet;
    const list = html("div", {}, html("h2", {}, marks.length ? count(marks.length, "chunk") : "No chunks are marked"));
    let last = "";
    for (const index of this.#order.slice(0, MOST_OUTLINED)) {
      const mark = marks[index];
      if (mark.function !== last) list.append(html("h3", {}, html("code", {}, mark.function)));
      last = mark.function;
      const code = html("code", {}, this.sheet.lines.text[(mark.focus ?? mark.line) - 1]?.trim().slice(0, 200));
      const about = html(
        "span",
        {},
        html("span", { class: `tag ${mark.kind}` }, mark.label),
        " ",
        mark.sentence ? prose(mark.sentence) : code,
      );
      list.append(
        html("a", { class: "step", href: this.sheet.linkToMark(index) }, html("small", {}, rangeOf(mark)), about),
      );
    }
    if (marks.length > MOST_OUTLINED) list.append(html("p", { class: "faint" }, "The rest are named in the margin."));
    for (const [name, line] of marks.length ? [] : data.functions.slice(0, MOST_OUTLINED)) {
      list.append(
        html("a", { class: "step", href: this.sheet.link(line) }, html("small", {}, `${line}`), html("code", {}, name)),
      );
    }
    return list;
  }
}
