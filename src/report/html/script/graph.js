// Draws a chunk's dependency graph: its statements in order on the left, and the data between them on the right.
import { html, svg } from "./dom.js";

/** @import {Sketch} from "./atlas.js" */

const WIDTH = 440;
const PITCH = 28;
const BOX = 20;
const INDENT = 12;
const CHARACTER = 6.65;
const STATEMENTS_END = 254;
const DATA_START = 318;
const DATA_WIDTH = 86;

/** @type {(text: string, width: number) => string} */
function fitted(text, width) {
  const [characters, room] = [[...text], Math.floor(width / CHARACTER)];
  return characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : text;
}

/**
 * The height of each datum: as near as may be to the middle of the statements that touch it, so that few edges cross.
 * @type {(sketch: Sketch, heights: number[], bottom: number) => number[]}
 */
function settled({ statements, data }, heights, bottom) {
  const wanted = data.map((_, datum) => {
    const users = heights.filter((_, at) => [...statements[at].reads, ...statements[at].writes].includes(datum));
    return users.reduce((sum, it) => sum + it, 0) / users.length;
  });
  const order = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b]);
  let limit = -Infinity;
  for (const datum of order) limit = wanted[datum] = Math.max(wanted[datum], limit + PITCH);
  limit = bottom + PITCH / 2;
  for (const datum of order.toReversed()) limit = wanted[datum] = Math.min(wanted[datum], limit - PITCH);
  return wanted;
}

/** @type {(isWrite: boolean, left: number, right: number) => SVGElement} */
function edge(isWrite, left, right) {
  const [from, to, middle] = [STATEMENTS_END, DATA_START, (STATEMENTS_END + DATA_START) / 2];
  const head = isWrite ? `M${to} ${right}l-6 -3v6z` : `M${from} ${left}l6 -3v6z`;
  const curve = `M${from} ${left}h5C${middle + 4} ${left} ${middle - 4} ${right} ${to - 5} ${right}h5`;
  return svg("g", { class: isWrite ? "write" : "read" }, svg("path", { d: curve }), svg("path", { d: head }));
}

/**
 * Pointing at a node picks out its edges.
 * @type {(node: SVGElement, edges: SVGElement[]) => SVGElement}
 */
function pointable(node, edges) {
  for (const name of ["pointerenter", "pointerleave"]) {
    node.addEventListener(name, () => {
      for (const it of [node.ownerSVGElement, ...edges]) it?.classList.toggle("picked", name === "pointerenter");
    });
  }
  return node;
}

/** @param {Sketch} sketch */
function inWords({ statements, data }) {
  /** @type {(verb: string, indices: number[]) => string[]} */
  const clause = (verb, indices) =>
    indices.length ? [`${verb} ${indices.map((it) => data[it].name).join(", ")}`] : [];
  const sentences = statements.flatMap((it) => {
    const clauses = [...clause("reads", it.reads), ...clause("writes", it.writes)];
    return clauses.length ? `Line ${it.line} ${clauses.join(" and ")}.` : [];
  });
  return `Dependency graph. ${sentences.join(" ")}`;
}

/** @param {Sketch} sketch */
export function graph(sketch) {
  const { statements, data } = sketch;
  const height = Math.max(statements.length, data.length) * PITCH;
  const lefts = statements.map((_, at) => ((at + 0.5) * height) / statements.length);
  const rights = settled(sketch, lefts, height);
  const edges = statements.flatMap(({ reads, writes }, at) => [
    ...reads.map((datum) => ({ at, datum, line: edge(false, lefts[at] - 4, rights[datum] - 4) })),
    ...writes.map((datum) => ({ at, datum, line: edge(true, lefts[at] + 4, rights[datum] + 4) })),
  ]);
  /** @param {(edge: (typeof edges)[number]) => boolean} isWanted */
  const lines = (isWanted) => edges.filter(isWanted).map((it) => it.line);

  const boxes = statements.map(({ line, depth, code }, at) => {
    const [x, y] = [1 + Math.min(depth, 6) * INDENT, lefts[at]];
    const parent = statements.findLastIndex((it, other) => other < at && it.depth < depth);
    const start = x + 10 + `${line}`.length * CHARACTER;
    const box = svg(
      "g",
      {},
      svg("title", {}, code),
      parent >= 0 && svg("path", { class: "control", d: `M${x - INDENT / 2} ${lefts[parent] + BOX / 2}V${y}H${x}` }),
      svg("rect", { x, y: y - BOX / 2, width: STATEMENTS_END - x, height: BOX, rx: 3 }),
      svg("text", { class: "faint", x: x + 5, y }, `${line}`),
      svg("text", { x: start, y }, fitted(code, STATEMENTS_END - start - 3)),
    );
    return pointable(
      box,
      lines((it) => it.at === at),
    );
  });
  const pills = data.map(({ name, input, output }, datum) => {
    const [y, role] = [rights[datum], input && output ? "in out" : input ? "in" : output ? "out" : ""];
    const pill = svg(
      "g",
      { class: role ? "datum port" : "datum" },
      svg("title", {}, name),
      svg("rect", { x: DATA_START, y: y - BOX / 2, width: DATA_WIDTH, height: BOX, rx: BOX / 2 }),
      svg("text", { x: DATA_START + DATA_WIDTH / 2, y, "text-anchor": "middle" }, fitted(name, DATA_WIDTH - 6)),
      svg("text", { class: "role", x: DATA_START + DATA_WIDTH + 5, y }, role),
    );
    return pointable(
      pill,
      lines((it) => it.datum === datum),
    );
  });

  const drawing = { class: "graph", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": inWords(sketch) };
  const legend = `← reads · → writes${sketch.left_out ? ` · ${sketch.left_out} more not drawn` : ""}`;
  return html(
    "div",
    {},
    html("h3", {}, "Dependencies ", html("small", {}, legend)),
    svg(
      "svg",
      drawing,
      lines(() => true),
      boxes,
      pills,
    ),
  );
}
