// Draws a chunk's dependency graph: its statements in order on the left, and the data between them on the right.
import { html, svg } from "./dom.js";

/** @import {Datum, Sketch} from "./atlas.js" */
/** @typedef {{at: number, datum: number, reads: boolean, writes: boolean}} Edge */

const WIDTH = 440;
const PITCH = 28;
const BOX = 20;
const INDENT = 12;
const CHARACTER = 6.65;
/** Room for the words "in out". */
const ROLE = 36;
const WIDEST_STATEMENT = 240;
const WIDEST_DATUM = 84;

/** @type {(text: string, width: number) => string} */
function fitted(text, width) {
  const [characters, room] = [[...text], Math.floor(width / CHARACTER)];
  return characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : text;
}

/** @param {number} depth */
const indentOf = (depth) => 1 + Math.min(depth, 6) * INDENT;

/** @type {(sketch: Sketch) => Edge[]} */
const edgesOf = ({ statements }) =>
  statements.flatMap(([, , , reads, writes], at) =>
    Array.from(new Set([...reads, ...writes]), (datum) => ({
      at,
      datum,
      reads: reads.includes(datum),
      writes: writes.includes(datum),
    })),
  );

/** Where things go. Each datum is as near as may be to the middle of its statements, so that few edges cross. */
class Layout {
  /**
   * @param {Sketch} sketch
   * @param {Edge[]} edges
   */
  constructor({ statements, data }, edges) {
    const widths = statements.map(([line, depth, code]) => indentOf(depth) + 18 + `${line}${code}`.length * CHARACTER);
    this.statementsEnd = Math.min(WIDEST_STATEMENT, Math.max(...widths));
    this.dataWidth = Math.min(WIDEST_DATUM, 18 + Math.max(...data.map((it) => it.name.length)) * CHARACTER);
    this.dataStart = Math.min(WIDTH - ROLE - this.dataWidth, this.statementsEnd + 130);
    this.height = Math.max(statements.length, data.length) * PITCH;
    this.lefts = statements.map((_, at) => ((at + 0.5) * this.height) / statements.length);
    const rights = data.map((_, datum) => {
      const own = edges.filter((it) => it.datum === datum);
      return own.reduce((sum, it) => sum + this.lefts[it.at], 0) / own.length;
    });
    const order = [...rights.keys()].sort((a, b) => rights[a] - rights[b]);
    let limit = -Infinity;
    for (const datum of order) limit = rights[datum] = Math.max(rights[datum], limit + PITCH);
    limit = this.height + PITCH / 2;
    for (const datum of order.toReversed()) limit = rights[datum] = Math.min(rights[datum], limit - PITCH);
    this.rights = rights;
  }

  /**
   * The edges of a node leave it at different heights, in the order of their other ends, so that each head can be seen.
   * @type {(edge: Edge, edges: Edge[]) => SVGElement}
   */
  arrow(edge, edges) {
    /** @param {Edge[]} peers */
    const offset = (peers) => (peers.indexOf(edge) - (peers.length - 1) / 2) * Math.min(6, 14 / peers.length);
    const ofStatement = edges
      .filter((it) => it.at === edge.at)
      .sort((a, b) => this.rights[a.datum] - this.rights[b.datum]);
    const left = this.lefts[edge.at] + offset(ofStatement);
    const right = this.rights[edge.datum] + offset(edges.filter((it) => it.datum === edge.datum));
    const [from, to] = [this.statementsEnd, this.dataStart];
    const bend = (to - from) / 4;
    return svg(
      "g",
      { class: edge.writes ? "edge writes" : "edge" },
      svg("path", { d: `M${from} ${left}h6C${from + bend} ${left} ${to - bend} ${right} ${to - 6} ${right}h7` }),
      edge.reads && svg("path", { d: `M${from} ${left}l6 -3v6z` }),
      edge.writes && svg("path", { d: `M${to + 1} ${right}l-7 -3v6z` }),
    );
  }

  /**
   * With a line from the statement that holds it.
   * @type {(sketch: Sketch, at: number) => SVGElement}
   */
  box({ statements }, at) {
    const [line, depth, code] = statements[at];
    const [x, y] = [indentOf(depth), this.lefts[at]];
    const above = this.lefts[statements.findLastIndex((it, other) => other < at && it[1] < depth)];
    const start = x + 12 + `${line}`.length * CHARACTER;
    return svg(
      "g",
      {},
      svg("title", {}, code),
      above !== undefined && svg("path", { class: "control", d: `M${x - INDENT / 2} ${above + BOX / 2}V${y}H${x}` }),
      svg("rect", { x, y: y - BOX / 2, width: this.statementsEnd - x, height: BOX, rx: 3 }),
      svg("text", { class: "faint", x: x + 5, y }, `${line}`),
      svg("text", { x: start, y }, fitted(code, this.statementsEnd - start - 3)),
    );
  }

  /** @type {(datum: Datum, at: number) => SVGElement} */
  pill({ name, input, output }, at) {
    const [x, y, width] = [this.dataStart, this.rights[at], this.dataWidth];
    const role = `${input ? "in" : ""} ${output ? "out" : ""}`.trim();
    return svg(
      "g",
      { class: role ? "datum port" : "datum" },
      svg("title", {}, name),
      svg("rect", { x, y: y - BOX / 2, width, height: BOX, rx: 7 }),
      svg("text", { x: x + width / 2, y, "text-anchor": "middle" }, fitted(name, width - 8)),
      svg("text", { class: "role", x: x + width + 5, y }, role),
    );
  }
}

/** @param {Sketch} sketch */
function inWords({ statements, data }) {
  /** @type {(verb: string, indices: number[]) => string[]} */
  const clause = (verb, indices) =>
    indices.length ? [`${verb} ${indices.map((it) => data[it].name).join(", ")}`] : [];
  const sentences = statements.flatMap(([line, , , reads, writes]) => {
    const clauses = [...clause("reads", reads), ...clause("writes", writes)];
    return clauses.length ? `Line ${line} ${clauses.join(" and ")}.` : [];
  });
  return `Dependency graph. ${sentences.join(" ")}`;
}

/** @param {Sketch} sketch */
export function graph(sketch) {
  const edges = edgesOf(sketch);
  const layout = new Layout(sketch, edges);
  const arrows = edges.map((edge) => layout.arrow(edge, edges));
  const size = { viewBox: `0 0 ${WIDTH} ${layout.height}` };
  const drawing = svg("svg", { class: "graph", ...size, role: "img", "aria-label": inWords(sketch) }, arrows);
  /**
   * Pointing at a node picks out its edges.
   * @type {(node: SVGElement, isOwn: (edge: Edge) => boolean) => void}
   */
  const add = (node, isOwn) => {
    const picked = [drawing, ...arrows.filter((_, at) => isOwn(edges[at]))];
    for (const name of ["pointerenter", "pointerleave"]) {
      node.addEventListener(name, () => {
        for (const it of picked) it.classList.toggle("picked", name === "pointerenter");
      });
    }
    drawing.append(node);
  };
  for (const at of sketch.statements.keys()) add(layout.box(sketch, at), (edge) => edge.at === at);
  for (const [at, datum] of sketch.data.entries()) add(layout.pill(datum, at), (edge) => edge.datum === at);
  const legend = `← reads · → writes${sketch.left_out ? ` · ${sketch.left_out} more not drawn` : ""}`;
  return html("div", {}, html("p", { class: "title" }, "Dependencies ", html("small", {}, legend)), drawing);
}
