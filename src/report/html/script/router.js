// Shows the place that the address's fragment names, so that every place has a link and the browser's history works.
import { placeOf, sheetOf } from "./atlas.js";
import { all, html, the } from "./dom.js";
import { drawPieces } from "./pieces.js";
import { Source } from "./source.js";
import { enliven, filterRows } from "./tables.js";

const overview = the("#overview", HTMLElement);
const view = the("#view", HTMLElement);
const reportTitle = document.title;

export const pages = new Map(all("template[data-page]").map((it) => [it.dataset.page ?? "", it]));

/** @type {Source | undefined} The file that is shown, if one is. */
export let source;

export const shown = () => (overview.hidden ? view : overview);

/**
 * @param {string} link
 * @param {boolean} isStep Going back passes over it.
 */
export function go(link, isStep = false) {
  history.replaceState({ top: scrollY }, "");
  if (isStep || link === location.hash) history.replaceState(null, "", link);
  else history.pushState(null, "", link);
  route().focus({ preventScroll: true });
}

/** Gives the element that should have the focus. */
export function route() {
  const place = placeOf(location.hash);
  const sheet = place.file === null ? undefined : sheetOf(place.file);
  const isNew = !sheet || sheet !== source?.sheet;
  if (isNew) {
    source?.close();
    source = sheet && new Source(sheet);
    const name = place.file ?? place.page;
    [overview.hidden, view.hidden] = [name !== null, name === null];
    view.replaceChildren(source?.element ?? (name === null ? "" : page(name)));
    enliven(view);
    document.title = name === null ? reportTitle : `${all("h1", view)[0].textContent} · ${reportTitle}`;
    if (name === null) filterRows(place.only);
    scrollTo(0, 0);
  }
  const target = source ? source.show(place.line, place.mark) : reveal(place.at);
  if (history.state) scrollTo(0, history.state.top);
  markContents();
  return target ?? the("main", HTMLElement);
}

/** @param {string} name */
function page(name) {
  const template = pages.get(name);
  if (template instanceof HTMLTemplateElement) return html("div", { class: "page" }, template.content.cloneNode(true));
  const way = html("a", { href: "#" }, "Go to the overview");
  return html(
    "div",
    { class: "page" },
    html("h1", {}, "Not in this report"),
    html("p", {}, `It has no ${name}. `, way),
  );
}

/** @param {string | null} id */
function reveal(id) {
  const element = id ? all(`#${CSS.escape(id)}`, overview)[0] : undefined;
  element?.closest("details")?.setAttribute("open", "");
  drawPieces(shown());
  element?.scrollIntoView();
  const target = element && all("summary, h2", element)[0];
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  return target;
}

/** Marks the entry of the contents for what is shown. */
function markContents() {
  /** @param {string} link */
  const nameOf = (link) => {
    const { file, page, at } = placeOf(link);
    return file ?? page ?? at;
  };
  const [links, name] = [all("#contents a"), nameOf(location.hash)];
  const own = links.find((it) => nameOf(it.getAttribute("href") ?? "") === name);
  const current = own ?? (overview.hidden ? undefined : links[0]);
  for (const link of all("#contents [aria-current]")) link.ariaCurrent = null;
  if (!current) return;
  current.ariaCurrent = "page";
  current.closest("details")?.setAttribute("open", "");
  const contents = the("#contents", HTMLElement);
  const below = current.getBoundingClientRect().top - contents.getBoundingClientRect().top;
  if (below < 0 || below > contents.clientHeight - 40) contents.scrollTop += below - contents.clientHeight / 2;
}
