// One box that finds results, pages, files, functions, chunks and lines of code, in that order.
import { encoded, everySheet } from "./atlas.js";
import { all, count, html, the } from "./dom.js";
import { go, pages } from "./router.js";

/** @typedef {{kind: string, name: string, about: string, link: () => string}} Hit */

const MOST_OF_A_KIND = 20;
/** Fewer characters are on nearly every line. */
const SHORTEST_IN_CODE = 2;

const box = the("#search", HTMLDialogElement);
const field = the("#search input", HTMLInputElement);
const hitList = the("#hits", HTMLElement);

/** @type {{hit: Hit, name: string, text: string}[] | undefined} */
let index;
/** @type {Hit[]} */
let hits = [];
let chosen = 0;

/** @param {Element | null | undefined} element */
const wordsOf = (element) => (element?.textContent ?? "").replace(/\s+/g, " ").trim();

/** @returns {Generator<Hit>} */
function* named() {
  for (const [number, it] of all("#overview [data-search]").entries()) {
    const title = it.querySelector("summary") ?? it;
    const link = it.getAttribute("href") ?? `#${it.id || `result-${number}`}`;
    it.id ||= `result-${number}`;
    const name = wordsOf(title.querySelector("b") ?? title);
    yield { kind: it.dataset.search ?? "", name, about: wordsOf(title).replace(name, "").trim(), link: () => link };
  }
  for (const [key, it] of pages) {
    const about = wordsOf(it instanceof HTMLTemplateElement ? it.content.querySelector(".lead") : null);
    const name = key.slice(key.indexOf("/") + 1);
    yield { kind: it.dataset.search ?? "", name, about, link: () => `#page=${encoded(key)}` };
  }
  const sheets = everySheet().filter((it) => !it.data.is_plan);
  for (const sheet of sheets) yield { kind: "File", name: sheet.path, about: "", link: () => sheet.link() };
  for (const sheet of sheets) {
    for (const [name, line] of sheet.data.functions) {
      yield { kind: "Function", name, about: `${sheet.path}:${line}`, link: () => sheet.link(line) };
    }
  }
  for (const sheet of sheets) {
    for (const [at, mark] of sheet.marks.entries()) {
      const about = `${sheet.path}:${mark.line} ${mark.sentence.replaceAll("`", "")}`;
      if (mark.kind === "plan") yield { kind: "In code", name: mark.label, about, link: () => sheet.linkToMark(at) };
    }
  }
}

/**
 * Those that have every word. Whole names come first, then the starts of names, and then any part.
 * @param {string} query
 */
function byName(query) {
  index ??= Array.from(named(), (hit) => {
    return { hit, name: hit.name.toLowerCase(), text: `${hit.name} ${hit.about}`.toLowerCase() };
  });
  const words = query.split(/\s+/);
  /** @type {Hit[][]} */
  const grades = [[], [], [], []];
  for (const { hit, name, text } of index) {
    if (!words.every((word) => text.includes(word))) continue;
    grades[name === query ? 0 : name.startsWith(query) ? 1 : name.includes(query) ? 2 : 3].push(hit);
  }
  const counts = new Map();
  return grades.flat().filter(({ kind }) => counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) <= MOST_OF_A_KIND);
}

/** @param {string} query */
function inCode(query) {
  /** @type {Hit[]} */
  const found = [];
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const own = everySheet().filter((it) => !it.data.is_plan);
  // Only a catalogue is about the plans' files.
  const sheets = own.length ? own : everySheet();
  for (const sheet of query.length < SHORTEST_IN_CODE ? [] : sheets) {
    if (!pattern.test(sheet.data.text)) continue;
    for (const [at, text] of sheet.lines.text.entries()) {
      if (!pattern.test(text)) continue;
      const name = text
        .slice(Math.max(0, text.search(pattern) - 40))
        .trim()
        .slice(0, 120);
      found.push({ kind: "Line", name, about: `${sheet.path}:${at + 1}`, link: () => sheet.link(at + 1) });
      if (found.length === 2 * MOST_OF_A_KIND) return found;
    }
  }
  return found;
}

/** @param {number} at */
function choose(at) {
  chosen = (at + hits.length) % hits.length;
  for (const [other, option] of all("[role=option]", hitList).entries()) option.ariaSelected = `${other === chosen}`;
  field.setAttribute("aria-activedescendant", hits.length ? `hit-${chosen}` : "");
  hitList.children[chosen]?.scrollIntoView({ block: "nearest" });
}

/** @param {Hit} hit */
function follow(hit) {
  box.close();
  go(hit.link());
}

/** @type {(text: string, query: string) => (string | HTMLElement)[]} */
function stressed(text, query) {
  const at = text.toLowerCase().indexOf(query);
  const end = at + query.length;
  return at < 0 ? [text] : [text.slice(0, at), html("mark", {}, text.slice(at, end)), text.slice(end)];
}

function update() {
  const query = field.value.trim().toLowerCase();
  hits = query ? [...byName(query), ...inCode(query)] : [];
  const options = hits.map((hit, at) => {
    const [name, about] = [html("b", {}, stressed(hit.name, query)), html("span", {}, stressed(hit.about, query))];
    const option = html(
      "div",
      { role: "option", id: `hit-${at}`, "data-kind": hit.kind },
      html("small", {}, hit.kind),
      name,
      about,
    );
    option.addEventListener("click", () => follow(hit));
    return option;
  });
  hitList.replaceChildren(...options);
  field.ariaExpanded = `${hits.length > 0}`;
  const tally = hits.length ? `${count(hits.length, "result")} shown · ↑ ↓ to choose, Enter to open` : "Nothing found";
  the("#tally", HTMLElement).textContent = query && tally;
  choose(0);
}

export function openSearch() {
  box.showModal();
  field.select();
}

field.addEventListener("input", update);
field.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(chosen + (event.key === "ArrowUp" ? -1 : 1));
  else if (event.key === "Enter" && !event.isComposing && hits[chosen]) follow(hits[chosen]);
  else return;
  event.preventDefault();
});
