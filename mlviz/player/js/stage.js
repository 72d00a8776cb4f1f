import { el } from "./dom.js";
import { GridPanel } from "./grid.js";
import { legendKey } from "./legend.js";
import { MatrixPanel } from "./matrix.js";
import { Moment, firstStep } from "./moment.js";
import { PlotlyPanel } from "./plotly.js";
import { Pool } from "./pool.js";
import { Filled, templated } from "./template.js";
import { ViewPanel } from "./view.js";
import { CodePanel, TextPanel } from "./words.js";
import { WorkingPanel } from "./working.js";

const RUSH_MS = 60;
const PANEL_KINDS = {
  View: ViewPanel,
  Plotly: PlotlyPanel,
  Grid: GridPanel,
  Matrix: MatrixPanel,
  Working: WorkingPanel,
  Code: CodePanel,
  Text: TextPanel,
};

/**
 * @typedef {object} Host what a stage needs from the player
 * @property {() => void} redraw
 * @property {(step: number) => void} scrub
 * @property {((event: Record<string, any>) => void)=} send absent where there is no Python
 * @property {() => Promise<void>} loadPlotly
 * @property {Record<string, string>} palette
 */

/** One scene on screen: its sentence, its panels, and what the user has selected in them. */
export class Stage {
  /** @param {Host} host */
  constructor(host) {
    Object.assign(this, { host, charts: new Pool(), chosen: {}, hovered: {}, memory: { tabs: {} } });
    this.sentence = new Filled(el("p.sentence", { "aria-live": "polite", "aria-atomic": "true" }));
    this.body = el("div.panels");
    this.element = el("div.stage", {}, this.sentence.element, this.body);
    this.sizes = new Map();
    this.fits = new Map();
    this.observer = new ResizeObserver((entries) => {
      for (const { target } of entries) this.sizes.set(target, [target.clientWidth, target.clientHeight]);
      host.redraw();
    });
  }

  /**
   * @param {Record<string, any>} scene
   * @param {Record<string, any>} [layout]
   */
  show(scene, layout = scene.layout) {
    Object.assign(this, { scene, panels: [], followers: [], hovered: {}, chosen: {} });
    this.observer.disconnect();
    this.sizes.clear();
    if (this.fits.size > 100) this.fits.clear();
    this.charts.release();
    const typing =
      this.body.contains(document.activeElement) &&
      document.activeElement.matches("input") &&
      document.activeElement;
    const place = [...this.body.querySelectorAll("input")].indexOf(typing);
    const [text, unsent] = [typing.value, typing.value !== typing.defaultValue];
    if (typing) typing.defaultValue = text; // so that losing the focus does not send half a number
    this.body.replaceChildren(this.build(layout, () => true));
    // Someone tabbing from cell to cell must not lose their place, or their digits, when Python answers.
    const successor = this.body.querySelectorAll("input")[place];
    if (!successor) return;
    successor[unsent ? "value" : "defaultValue"] = text;
    successor.focus();
    successor.setSelectionRange(typing.selectionStart, typing.selectionEnd);
  }

  /**
   * @param {Record<string, any>} node
   * @param {() => boolean} inSight
   * @returns {HTMLElement}
   */
  build(node, inSight) {
    if (node.kind === "Tabs") return this.buildTabs(node, inSight);
    if (node.children) {
      const children = node.children.map((child, index) => {
        const element = this.build(child, inSight);
        const size = node.sizes[index] ?? 1;
        element.style.flex = typeof size === "string" ? `0 0 ${size}` : `${size} 1 0`;
        return element;
      });
      return el(`div.${node.kind.toLowerCase()}`, {}, ...children);
    }
    const panel = new PANEL_KINDS[node.kind](node, this);
    const title = templated("span.title", node.title);
    const header =
      (node.title || node.legend.length > 0) &&
      el("div.heading", {}, node.title && title.element, ...node.legend.map(legendKey));
    this.panels.push({ panel, title, inSight });
    return el(`div.panel.is-${node.kind.toLowerCase()}`, {}, header, panel.element);
  }

  /**
   * @param {Record<string, any>} node
   * @param {() => boolean} inSight
   */
  buildTabs({ tabs, follows }, inSight) {
    const names = Object.keys(tabs);
    const open = () => this.memory.tabs[names] ?? names[0];
    const pages = names.map((name) => this.build(tabs[name], () => inSight() && open() === name));
    const buttons = names.map((name) => {
      const onclick = () => {
        if (follows) return this.host.scrub(firstStep(this.scene, follows, name));
        show(name);
        return this.host.redraw();
      };
      return el("button", { role: "tab", onclick }, name);
    });
    const mark = () =>
      names.forEach((name, index) => {
        pages[index].hidden = name !== open();
        buttons[index].setAttribute("aria-selected", name === open());
      });
    const list = el("div.tab-list", { role: "tablist" }, ...buttons);
    // On a narrow screen the list scrolls. Measuring waits for the layout that this frame needs anyway.
    const reveal = () =>
      setTimeout(() => list.scrollTo(buttons[names.indexOf(open())].offsetLeft - list.clientWidth / 3, 0));
    const show = (name) => {
      if (name === open()) return;
      this.memory.tabs[names] = name;
      mark();
      reveal();
    };
    mark();
    if (follows) this.followers.push((moment) => show(moment.get(follows)));
    return el("div.tabs", {}, list, ...pages);
  }

  /**
   * Measured once and then watched: asking the page on each frame would force a layout.
   * @param {HTMLElement} element
   * @returns {number[]}
   */
  sizeOf(element) {
    if (!this.sizes.get(element)?.[0]) {
      this.sizes.set(element, [element.clientWidth, element.clientHeight]);
      this.observer.observe(element);
    }
    return this.sizes.get(element);
  }

  /** @param {Record<string, any>} values */
  hover(values) {
    if (JSON.stringify(values) === JSON.stringify(this.hovered)) return;
    this.hovered = values;
    this.host.redraw();
  }

  /** @param {Record<string, any>} values */
  choose(values) {
    Object.assign(this.chosen, values);
    this.host.redraw();
  }

  /** @param {Record<string, any>} values choosing them again lets go of them */
  toggleChoice(values) {
    const again = Object.keys(values).every((name) => this.chosen[name] === values[name]);
    this.chosen = again ? {} : { ...values };
    this.host.redraw();
  }

  /** @param {{step: number, from: number, mix: number, knob: number, digits: number, asking: boolean}} position */
  async draw(position) {
    const { scene } = this;
    if (position.step !== this.step) {
      this.step = position.step;
      for (const name in this.chosen) if (!scene.lasting.includes(name)) delete this.chosen[name];
    }
    const selected = { ...this.chosen, ...this.hovered };
    const coming =
      position.asking && position.step < scene.last
        ? new Moment(scene, { ...position, step: position.step + 1 }, {})
        : undefined;
    if (coming) for (const name of scene.given) selected[name] = coming.get(name);
    const moment = new Moment(scene, position, selected);
    const sentence = scene.sentences[moment.get("case")] ?? Object.values(scene.sentences)[0];
    this.sentence.use(coming ? scene.question : sentence).fill(coming ?? moment);
    this.sentence.element.classList.toggle("question", Boolean(coming));
    for (const follow of this.followers) follow(moment);
    const visible = this.due(position);
    for (const { title } of visible) title.fill(moment);
    await Promise.all(visible.map(({ panel }) => panel.draw(moment, coming)));
    this.moment = moment;
  }

  /**
   * While steps fly past faster than anyone can read, the main picture keeps up and the other panels take
   * turns. `behind` then asks for one more frame, in which they all catch up.
   * @param {{step: number, knob: number}} position
   * @returns {Record<string, any>[]} the panels to draw now
   */
  due({ step, knob }) {
    const [main, ...others] = this.panels.filter(({ inSight }) => inSight());
    const [place, now] = [`${step} ${knob}`, performance.now()];
    const last = this.lastMove;
    const streak = last && last.place !== place && now - last.time < RUSH_MS ? last.streak + 1 : 0;
    this.lastMove = { place, time: now, streak };
    this.behind = streak > 3 && others.length > 1;
    return [main, ...(this.behind ? [others[streak % others.length]] : others)];
  }

  settle() {
    for (const { panel } of this.panels) panel.settle?.();
  }

  dispose() {
    this.observer.disconnect();
    this.charts.release(0);
    this.element.remove();
  }
}
