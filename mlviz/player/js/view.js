import { Chart, chartKey, logTicks } from "./chart.js";
import { el } from "./dom.js";
import { FieldPainter } from "./field.js";
import { listenToPointer } from "./gestures.js";
import { legendKey } from "./legend.js";

let viewsMade = 0;

export class ViewPanel {
  /**
   * @param {Record<string, any>} panel
   * @param {import("./stage.js").Stage} stage
   */
  constructor(panel, stage) {
    Object.assign(this, { panel, stage, serial: viewsMade++ });
    const room = (axis, usual) => axis.room ?? (axis.title === null ? 4 : usual - (axis.title ? 0 : 18));
    this.padding = { left: room(panel.y, 62), bottom: room(panel.x, 42), top: 8, right: 10 };
    const { send } = stage.host;
    const cursor = panel.scrubs ? ".scrubs" : panel.click && send ? ".clicks" : panel.zoom ? ".pans" : "";
    this.plot = el(`div.plot${cursor}`, { role: "img", "aria-label": this.description() });
    if (panel.field) {
      const canvas = el("canvas.field", { style: `left:${this.padding.left}px;top:${this.padding.top}px` });
      this.field = new FieldPainter(panel.field, stage.host.palette, this.plot.appendChild(canvas));
    }
    const needsPython = panel.click || panel.drags;
    const hint = panel.hint && (send || !needsPython) && el("span.hint", {}, panel.hint);
    this.tools = el("div.tools", {}, hint, ...this.zoomButtons(), panel.editable && send && this.editTools());
    this.element = el("div.view", {}, this.plot, this.tools);
    listenToPointer(this);
  }

  description() {
    const { x, y } = this.panel;
    return `${this.stage.scene.title}: ${x.title && y.title ? `${y.title} against ${x.title}` : "diagram"}`;
  }

  /** @returns {string|null|undefined} the class that a click adds; null to remove; undefined if not editing */
  get tool() {
    const { editable } = this.panel;
    const { tool } = this.stage.memory;
    if (!editable || !this.stage.host.send) return undefined;
    const known =
      tool === null ||
      (editable.classes.length ? editable.classes.some((key) => key.label === tool) : tool === "");
    return known ? tool : undefined;
  }

  zoomButtons() {
    const button = (text, label, factor) => {
      const onclick = () => {
        this.chart.camera.magnify(factor);
        this.stage.host.redraw();
      };
      return el("button.chip", { "aria-label": label, title: label, onclick }, text);
    };
    return this.panel.zoom
      ? [button("+", "Zoom in", 1.4), button("−", "Zoom out", 1 / 1.4), button("Fit", "Fit all", 0)]
      : [];
  }

  editTools() {
    const { classes } = this.panel.editable;
    const box = el("span.edit");
    const chip = (content, tool, label) => {
      const onclick = () => {
        this.stage.memory.tool = tool;
        show();
      };
      const pressed = tool !== undefined && tool === this.tool;
      return el("button.chip", { onclick, "aria-pressed": pressed, "aria-label": label }, content);
    };
    const show = () => {
      this.plot.classList.toggle("editing", this.tool !== undefined);
      if (this.tool === undefined)
        return box.replaceChildren(chip("✎ Edit points", classes[0]?.label ?? "", "Edit points"));
      const adders = classes.length
        ? classes.map((key) => chip(legendKey(key), key.label, `Add ${key.label}`))
        : [chip("Add", "")];
      return box.replaceChildren(...adders, chip("Remove", null), chip("Done", undefined));
    };
    show();
    return box;
  }

  /**
   * @param {"svg"|"canvas"} kind
   * @param {number} scale
   * @returns {Promise<{image: string|CanvasImageSource, box: DOMRect}[]>} the layers of a still, lowest first
   */
  async picture(kind, scale) {
    const { view } = this.chart;
    const field = this.field
      ? [{ image: this.field.canvas, box: this.field.canvas.getBoundingClientRect() }]
      : [];
    return [
      ...field,
      {
        image: await (kind === "svg" ? view.toSVG() : view.toCanvas(scale)),
        box: this.plot.getBoundingClientRect(),
      },
    ];
  }

  /** @param {import("./moment.js").Moment} moment */
  async draw(moment) {
    const { panel, padding, stage } = this;
    if (!this.chart) {
      this.chart = stage.charts.take(chartKey(panel), () => new Chart(panel));
      this.plot.append(this.chart.element);
      this.chart.signal("padding", padding);
      const frame = JSON.stringify([panel.x, panel.y]);
      if (frame !== this.chart.frame) Object.assign(this.chart, { frame, toggled: [] }).camera.reset();
    }
    const { chart, dragged } = this;
    const [width, height] = stage.sizeOf(this.plot);
    const size = [width - padding.left - padding.right, height - padding.top - padding.bottom].map((side) =>
      Math.max(side, 20),
    );
    this.moment = moment;
    chart.camera.aim(panel, moment, size);
    chart.signal("width", size[0]);
    chart.signal("height", size[1]);
    chart.signal("palette", stage.host.palette);
    chart.camera.domains().forEach((domain, index) => {
      const side = "xy"[index];
      chart.signal(`${side}Domain`, domain);
      chart.signal(`${side}Unit`, Math.abs(chart.camera.units[index]));
      if (panel[side].log) chart.signal(`${side}Ticks`, logTicks(domain, size[index] / (index ? 35 : 70)));
      chart.signal(`${side}Title`, panel[side].title);
      chart.signal(`${side}Labels`, panel[side].labels);
      chart.signal(`${side}Room`, index ? padding.left : padding.bottom);
    });
    const own = { toggled: chart.toggled, live: Boolean(stage.host.send) };
    for (const name of chart.values) chart.signal(`$${name}`, own[name] ?? moment.gliding(name));
    for (const [name, index] of Object.entries(panel.tables)) {
      const table = stage.scene.tables[index];
      const moved = dragged?.table === name ? dragged : null;
      chart.data(name, `${this.serial} ${table.version(moment)} ${moved?.x} ${moved?.y}`, () =>
        table
          .rows(moment)
          .map((row) => (moved && row.id === moved.id ? { ...row, x: moved.x, y: moved.y } : row)),
      );
    }
    this.field?.paint(moment, chart.camera);
    await chart.render();
  }
}
