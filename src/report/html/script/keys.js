// The keyboard, the buttons of the top bar and the theme.
import { all, preference, the } from "./dom.js";
import { go, shown, source } from "./router.js";
import { openSearch } from "./search.js";

const help = the("#help", HTMLDialogElement);
const keyed = the("#keyed", HTMLInputElement);
const menu = the("#menu", HTMLElement);
const theme = the("#theme", HTMLElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {string | null} name Without one, the system chooses. */
function setTheme(name) {
  if (name) document.documentElement.dataset.theme = name;
  theme.ariaPressed = `${name ? name === "dark" : prefersDark.matches}`;
}

function switchTheme() {
  const name = theme.ariaPressed === "true" ? "light" : "dark";
  preference.set("theme", name);
  setTheme(name);
}

/** @param {boolean} isOpen */
export function setMenu(isOpen) {
  menu.ariaExpanded = `${isOpen}`;
}

/**
 * To the next or previous chunk of a file, or result of any other page.
 * @param {1 | -1} way
 */
function stepInPage(way) {
  if (source) {
    const link = source.neighbour(way);
    if (link) go(link, true);
    return;
  }
  const steps = all("[data-step]", shown()).filter((it) => it.checkVisibility());
  const from = document.activeElement ?? document.body;
  const side = way > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = (way > 0 ? steps : steps.toReversed()).find((it) => from.compareDocumentPosition(it) & side);
  next?.focus();
}

/** @param {1 | -1} way */
function stepInContents(way) {
  const links = all("#contents .pages a");
  const link = links[links.findIndex((it) => it.ariaCurrent) + way]?.getAttribute("href");
  if (link) go(link);
}

function letGo() {
  if (menu.ariaExpanded === "true") setMenu(false);
  else if (source) go(source.released(), true);
}

const actions = new Map([
  ["/", openSearch],
  ["?", () => help.showModal()],
  ["j", () => stepInPage(1)],
  ["k", () => stepInPage(-1)],
  ["n", () => stepInContents(1)],
  ["p", () => stepInContents(-1)],
  ["o", () => go("#")],
  ["t", switchTheme],
  ["Escape", letGo],
]);

document.addEventListener("keydown", (event) => {
  const action = keyed.checked || event.key === "Escape" ? actions.get(event.key) : undefined;
  if (!action || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  action();
});

theme.addEventListener("click", switchTheme);
menu.addEventListener("click", () => setMenu(menu.ariaExpanded !== "true"));
keyed.addEventListener("change", () => preference.set("keys", `${keyed.checked}`));
prefersDark.addEventListener("change", () => setTheme(document.documentElement.dataset.theme ?? null));
the("#find", HTMLElement).addEventListener("click", openSearch);
the("#ask", HTMLElement).addEventListener("click", () => help.showModal());
the("#close", HTMLElement).addEventListener("click", () => help.close());
the("#skip", HTMLElement).addEventListener("click", () => the("main", HTMLElement).focus());

keyed.checked = preference.get("keys") !== "false";
setTheme(preference.get("theme"));
