/** The panels of plain words: pseudocode and paragraphs. */
import { el } from "./dom.js";
import { Filled, templated } from "./template.js";

export class CodePanel {
  /** @param {Record<string, any>} panel */
  constructor(panel) {
    this.lines = panel.lines.map(([template, when]) => ({ filled: templated("div", template), when }));
    this.element = el("div.code.scrolls", { tabindex: 0 }, ...this.lines.map((line) => line.filled.element));
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    for (const { filled, when } of this.lines) {
      filled.fill(moment);
      filled.element.classList.toggle("lit", Boolean(when) && moment.meets(when));
    }
  }
}

export class TextPanel {
  /** @param {Record<string, any>} panel */
  constructor(panel) {
    const paragraphs = panel.paragraphs.map((template) => templated("p", template).element);
    this.element = el("div.text.scrolls", { tabindex: 0 }, ...paragraphs);
    this.filled = new Filled(this.element);
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    this.filled.fill(moment);
  }
}
