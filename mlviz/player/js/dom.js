/**
 * @param {string} tag a tag, then any classes: "div.row.lit"
 * @param {Record<string, any>} [attributes] `onclick` and the like are listeners
 * @param {...(Node|string|null|false)} children strings stay text
 * @returns {HTMLElement}
 */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null) element.setAttribute(key, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/**
 * @param {string} path
 * @param {string} [viewBox]
 * @returns {SVGElement}
 */
export function glyph(path, viewBox = "0 0 24 24") {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", path);
  return svg;
}

/**
 * Writing the same text again would still cost a layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Make pointing at an element, or choosing it, set scene values.
 * @param {HTMLElement} element
 * @param {() => Record<string, any>} values
 * @param {import("./stage.js").Stage} stage
 */
export function selectable(element, values, stage) {
  element.tabIndex = 0;
  element.classList.add("selectable");
  element.onpointerenter = element.onfocus = () => stage.hover(values());
  element.onpointerleave = element.onblur = () => stage.hover({});
  element.onclick = () => stage.toggleChoice(values());
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
