// DOM construction. Text only becomes text nodes, so a title cannot inject markup.

/** @type {(id: string) => HTMLElement} */
export function getElement(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element with id ${id}`);
  return element;
}

/** @type {(content: Content) => (Node | string)[]} */
export function flattenContent(content) {
  if (Array.isArray(content)) return content.flatMap(flattenContent);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** @type {<E extends Element>(element: E, ...children: Content[]) => E} */
export function setChildren(element, ...children) {
  element.replaceChildren(...flattenContent(children));
  return element;
}

/** @type {<E extends HTMLElement | SVGElement>(element: E, attributes: Attributes, children: Content) => E} */
function initializeElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (name === "style") {
      for (const property of Object.keys(value)) element.style.setProperty(property, value[property]);
    } else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

/**
 * The element factories html, svg, div and span are named after what they create, as in hyperscript.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function html(tag, attributes = {}, ...children) {
  return initializeElement(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 * @returns {SVGElementTagNameMap[T]}
 */
export function svg(tag, attributes = {}, ...children) {
  return initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @type {(className: string, ...children: Content[]) => HTMLElement} */
export function div(className, ...children) {
  return html("div", { class: className }, children);
}

/** @type {(className: string, ...children: Content[]) => HTMLElement} */
export function span(className, ...children) {
  return html("span", { class: className }, children);
}

/** @type {(...children: Content[]) => HTMLElement} */
export function createNote(...children) {
  return html("p", { class: "note" }, children);
}

/** @type {(label: Content, onclick: () => void, attributes?: Attributes) => HTMLElement} */
export function createButton(label, onclick, attributes) {
  return html("button", { type: "button", class: "button", onclick, ...attributes }, label);
}

/** @type {(title: string, description: string, ...children: Content[]) => HTMLElement} */
export function createPanel(title, description, ...children) {
  return div("panel", html("h3", {}, title), description && createNote(description), children);
}

/**
 * Returns a link if url is an HTTPS URL, and otherwise the label alone.
 * @type {(url: string | undefined, label: string, className?: string) => HTMLElement}
 */
export function createExternalLink(url, label, className = "") {
  if (!isWebURL(url)) return span(className, label);
  return html("a", { href: url, class: className, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** @type {(url: string | undefined) => boolean} */
export function isWebURL(url) {
  return url?.startsWith("https://") ?? false;
}
