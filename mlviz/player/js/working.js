import { el, selectable, setText } from "./dom.js";
import { Moment } from "./moment.js";
import { Filled, templated } from "./template.js";

/** The type is as large as the panel has room for. With many different lines, trying sizes would be slow. */
const WORKING_SIZES = [1.3, 1.15, 1, 0.93];
const MOST_LINES_TO_TRY = 40;
const stacked = matchMedia("(max-width: 720px)");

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

  /** @param {Moment} moment */
  linesAt(moment) {
    return this.panel.lines.filter((line) => moment.meets(line.when));
  }

  /**
   * @param {Record<string, any>[]} lines
   * @param {Moment} moment
   * @param {boolean} [asked] hides the result
   */
  write(lines, moment, asked = false) {
    if (lines.length !== this.shown.length || lines.some((line, index) => line !== this.shown[index])) {
      this.element.replaceChildren(...lines.map((line) => this.build(line).element));
      this.shown = lines;
    }
    for (const line of lines) {
      const filled = this.build(line);
      filled.fill(moment, line.slots);
      if (line.sets) filled.element.classList.toggle("lit", moment.meets(line.sets));
      filled.element.classList.toggle("asked", asked);
      if (!asked) continue;
      const result = [...filled.element.querySelectorAll(".formula > span:has([data-slot]):not(.remark)")].at(
        -1,
      );
      result?.querySelectorAll("mn[data-slot]").forEach((slot) => setText(slot, "?"));
    }
  }

  /** @param {number} [spare] pixels that must stay free below the last line */
  shrinkToFit(spare = 0) {
    const { element, fit } = this;
    // Where panels stack, this one is as tall as its lines. It never shrinks, so that the page holds still.
    if (stacked.matches) element.style.minHeight = `${element.scrollHeight}px`;
    const overflows = () => {
      const last = element.lastChild;
      const tall =
        last && last.offsetTop + last.offsetHeight + (fit.size < 2 ? spare : 0) > element.clientHeight + 2;
      return (tall && !stacked.matches) || element.scrollWidth > element.clientWidth + 2;
    };
    while (fit.size < WORKING_SIZES.length - 1 && overflows())
      element.style.fontSize = `${WORKING_SIZES[++fit.size]}em`;
  }

  /**
   * Settle the size on a sample of steps, so that it does not change while playing.
   * @param {Moment} now
   */
  chooseSize(now) {
    const { panel, stage } = this;
    const { scene } = stage;
    const few = panel.lines.length <= MOST_LINES_TO_TRY;
    const size = stage.sizeOf(this.element.parentNode).slice(0, stacked.matches ? 1 : 2);
    const key = `${scene.timeline.name} ${size} ${now.digits} ${few && panel.lines.map((line) => line.formula)}`;
    if (key === this.fit?.key) return;
    const known = stage.fits.get(key);
    this.fit = known ?? { key, size: few && !stacked.matches ? 0 : 2 };
    stage.fits.set(key, this.fit);
    Object.assign(this.element.style, { fontSize: `${WORKING_SIZES[this.fit.size]}em`, minHeight: "" });
    if (known || !few) return;
    const samples = new Map();
    for (let place = 0; place <= 40; place++) {
      const step = place < 20 ? place : Math.round(((place - 20) / 20) * scene.last);
      const moment = new Moment(scene, { ...now, step, from: step, mix: 1 }, {});
      samples.set(String(this.linesAt(moment).map((line) => panel.lines.indexOf(line))), moment);
    }
    for (const moment of [...samples.values()].slice(0, 8)) {
      this.write(this.linesAt(moment), moment);
      this.shrinkToFit(30);
    }
  }

  /**
   * @param {Moment} now
   * @param {Moment} [coming] the step that the class is asked to predict
   */
  draw(now, coming) {
    this.chooseSize(now);
    const state = `${this.fit.key} ${now.step} ${now.knob} ${Boolean(coming)} ${JSON.stringify(now.selected)}`;
    if (state === this.state) return;
    this.state = state;
    // Which lines follow the first would give the answer away.
    if (coming)
      this.write(
        this.linesAt(coming)
          .filter((line) => line.formula != null)
          .slice(0, 1),
        coming,
        true,
      );
    else this.write(this.linesAt(now), now);
    this.unmeasured = true;
  }

  /** Called once every panel has written, so that the page is laid out only once. */
  settle() {
    if (this.unmeasured) this.shrinkToFit();
    this.unmeasured = false;
  }
}
