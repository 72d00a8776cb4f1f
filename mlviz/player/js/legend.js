import { el, glyph } from "./dom.js";

const KEY_SHAPES = {
  line: "M-1.4-.22H1.4V.22H-1.4Z",
  dashed: "M-1.4-.22H-.3V.22H-1.4ZM.3-.22H1.4V.22H.3Z",
  ring: "M1.2 0A1.2 1.2 0 1 1-1.2 0A1.2 1.2 0 1 1 1.2 0ZM.8 0A.8 .8 0 1 0-.8 0A.8 .8 0 1 0 .8 0Z",
  arrow: "M-1.4-.22H.2V-.8L1.4 0L.2 .8V.22H-1.4Z",
  area: "M-1.3-1H1.3V1H-1.3Z",
};

/**
 * @param {{label: string, tone: string, shape: string}} key
 * @returns {HTMLElement}
 */
export function legendKey({ label, tone, shape }) {
  const mark = glyph(KEY_SHAPES[shape] ?? STYLE.markers[tone], "-1.4 -1.4 2.8 2.8");
  mark.style.color = `var(--${tone})`;
  if (shape === "area") mark.style.opacity = 0.7;
  return el("span.key", { title: label }, mark, el("span", {}, label));
}
