import { el, setText } from "./dom.js";
import { slotText } from "./notation.js";

/**
 * @param {string} template
 * @returns {(Node|string)[]} its words, with an empty element for each slot
 */
function templateNodes(template) {
  return template.split(/(\*\*.+?\*\*|\[\[\w+\|.+?\]\]|<<[\w:%]+>>)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const inside = piece.slice(2, -2);
    if (piece[0] === "*") return el("strong", {}, ...templateNodes(inside));
    const [head, ...rest] = inside.split(piece[0] === "[" ? "|" : ":");
    if (piece[0] === "[")
      return el("strong", { style: `color:var(--${head})` }, ...templateNodes(rest.join("|")));
    return el("span", { "data-slot": head, "data-style": rest[0] ?? "" });
  });
}

/** An element whose slots are filled as text, so that users' words are never markup. */
export class Filled {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.findSlots();
  }

  findSlots() {
    this.slots = [...this.element.querySelectorAll("[data-slot]")];
  }

  /**
   * @param {string} template
   * @returns {Filled}
   */
  use(template) {
    if (template !== this.template) {
      this.template = template;
      this.element.replaceChildren(...templateNodes(template));
      this.findSlots();
    }
    return this;
  }

  /**
   * @param {import("./moment.js").Moment} moment
   * @param {Record<string, any>} [own] looked up before the scene's values
   */
  fill(moment, own = {}) {
    for (const slot of this.slots) {
      const name = slot.dataset.slot;
      setText(slot, slotText(name in own ? own[name] : moment.get(name), slot.dataset.style, moment.digits));
    }
  }
}

/**
 * @param {string} tag
 * @param {string} template
 * @returns {Filled}
 */
export const templated = (tag, template) => new Filled(el(tag)).use(template);
