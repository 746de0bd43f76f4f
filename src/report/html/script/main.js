// Starts the page, and follows links, opened cards and printing.
import { all, the } from "./dom.js";
import { setMenu } from "./keys.js";
import { drawPieces } from "./pieces.js";
import { go, route, shown, source } from "./router.js";
import { enliven } from "./tables.js";

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]")?.getAttribute("href");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  setMenu(false);
  go(link);
});

// This event does not bubble.
document.addEventListener("toggle", (event) => event.target instanceof Element && drawPieces(event.target), true);

addEventListener("popstate", route);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const closed = all("details:not([open])", shown());
  for (const it of closed) it.setAttribute("open", "");
  drawPieces(shown());
  source?.drawAll();
  const restore = () => {
    for (const it of closed) it.removeAttribute("open");
  };
  addEventListener("afterprint", restore, { once: true });
});

history.scrollRestoration = "manual";
enliven(the("#overview", HTMLElement));
route();
