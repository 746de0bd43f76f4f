// Builds elements. Text only ever enters the page as text nodes and attribute values.

/** @typedef {Record<string, string | number | false | undefined>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * An element that every page has.
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function the(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((it) => it instanceof HTMLElement);

/**
 * A sentence, with what stands between backticks as code.
 * @param {string} sentence
 */
export const prose = (sentence) => sentence.split("`").map((it, at) => (at % 2 ? html("code", {}, it) : it));

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A preference that outlives the page, where the browser lets it. */
export const preference = {
  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(`plansight.${name}`);
    } catch {
      return null;
    }
  },
  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    try {
      localStorage.setItem(`plansight.${name}`, value);
    } catch {
      // It then lasts as long as the page does.
    }
  },
};
