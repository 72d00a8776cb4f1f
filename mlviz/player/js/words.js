/** The panels that are made of words: worked lines, pseudocode and paragraphs. */
import { el, selectable, setText } from "./dom.js";
import { Filled, templated } from "./template.js";

export class WorkingPanel {
  /**
   * @param {Record<string, any>} panel
   * @param {import("./stage.js").Stage} stage
   */
  constructor(panel, stage) {
    Object.assign(this, { panel, stage, built: new Map(), shown: [] });
    this.element = el(`div.working.scrolls${panel.inline ? ".inline" : ""}`, { tabindex: 0 });
  }

  /**
   * @param {Record<string, any>} line
   * @returns {Filled}
   */
  build(line) {
    if (!this.built.has(line)) {
      const formula = line.formula != null && el("div.formula");
      // Formulas are mlviz's own templates; users' text only ever enters their slots.
      if (formula) formula.innerHTML = this.stage.scene.formulas[line.formula];
      const label = line.label && templated("div.label", line.label).element;
      const remark = line.remark && templated("span.remark", line.remark).element;
      if (formula && remark) formula.append(remark);
      const element = el("div.line", {}, label, formula || remark);
      if (line.sets) selectable(element, () => line.sets, this.stage);
      this.built.set(line, new Filled(element));
    }
    return this.built.get(line);
  }

  /**
   * @param {import("./moment.js").Moment} now
   * @param {import("./moment.js").Moment} [coming] the step that the class is asked to predict
   */
  draw(now, coming) {
    const moment = coming ?? now;
    let lines = this.panel.lines.filter((line) => moment.meets(line.when));
    // Which lines follow the first would give the answer away.
    if (coming) lines = lines.filter((line) => line.formula != null).slice(0, 1);
    if (lines.length !== this.shown.length || lines.some((line, index) => line !== this.shown[index])) {
      this.element.replaceChildren(...lines.map((line) => this.build(line).element));
      this.shown = lines;
    }
    for (const line of lines) {
      const filled = this.build(line);
      filled.fill(moment, line.slots);
      if (line.sets) filled.element.classList.toggle("lit", moment.meets(line.sets));
      filled.element.classList.toggle("asked", Boolean(coming));
      if (!coming) continue;
      const result = [...filled.element.querySelectorAll(".formula > span:has([data-slot]):not(.remark)")].at(
        -1,
      );
      result?.querySelectorAll("mn[data-slot]").forEach((slot) => setText(slot, "?"));
    }
  }
}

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
