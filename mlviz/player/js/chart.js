/** One live Vega view. Building one is slow, so a stage keeps them and gives them new data. */
import { keepStillMarks } from "./bitmaps.js";
import { Camera } from "./camera.js";
import { el } from "./dom.js";
import { followZoom } from "./zoom.js";

/**
 * @param {"x"|"y"} side
 * @param {Record<string, any>} axis
 * @returns {Record<string, any>}
 */
function vegaAxis(side, axis) {
  const tone = (name) => ({ signal: `palette.${name}` });
  const labels = `${side}Labels`;
  const extreme = (value) => `abs(${value}) >= 1e6 || (${value} && abs(${value}) < 1e-4)`;
  // A log axis writes all its ticks in one way.
  const judged = axis.log ? [`${side}Domain[0]`, `${side}Domain[1]`] : ["datum.value"];
  const plain = `${judged.map(extreme).join(" || ")} ? '.3~e' : ',.8~r'`;
  const number = `${axis.whole ? "datum.value % 1 ? '' : " : ""}format(datum.value, ${plain})`;
  const text = axis.labels.length ? `${labels}[datum.value]` : number;
  return {
    scale: side,
    orient: side === "x" ? "bottom" : "left",
    title: { signal: `${side}Title` },
    tickCount: { signal: side === "x" ? "max(2, width / 90)" : "max(2, height / 55)" },
    ...(axis.log && { values: { signal: `${side}Ticks` }, tickCount: 1000 }),
    ...(axis.whole && { tickMinStep: 1 }),
    ...(axis.labels.length && {
      values: { signal: `sequence(length(${labels}))` },
      tickCount: { signal: `length(${labels}) + 1` },
    }),
    encode: { labels: { update: { text: { signal: text } } } },
    grid: !axis.labels.length,
    domain: false,
    ticks: false,
    labelPadding: 6,
    labelOverlap: "greedy",
    labelSeparation: 4,
    labelFlush: side === "x" && !axis.labels.length,
    labelFontSize: 14,
    labelLimit: side === "y" ? Math.max(60, axis.room - 10) : 140,
    titleFontSize: 14,
    titleFontWeight: 600,
    titleLimit: { signal: side === "x" ? "width" : "height + 30" },
    titlePadding: 0,
    minExtent: { signal: `${side}Room - 19` },
    maxExtent: { signal: `${side}Room - 19` },
    labelFont: STYLE.chartFont,
    titleFont: STYLE.chartFont,
    labelColor: tone("muted"),
    titleColor: tone("muted"),
    gridColor: tone("grid"),
  };
}

/**
 * @param {number[]} ends of a log axis
 * @param {number} most how many ticks there is room for
 * @returns {number[]} powers of ten, with values between them where few are in view
 */
export function logTicks(ends, most) {
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const span = Math.log10(high / low);
  const every = Math.max(1, Math.ceil(span / most));
  const ticks = [];
  for (let power = every * Math.floor(Math.log10(low) / every); power <= Math.log10(high); power += every) {
    const multiples =
      span < 0.8 ? [1, 1.5, 2, 3, 4, 5, 6, 8] : span * 3 <= most || span < 2 ? [1, 2, 5] : [1];
    ticks.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/**
 * @param {Record<string, any>} panel
 * @returns {string} equal for two panels that one chart can draw
 */
export function chartKey({ spec, x, y }) {
  return (
    JSON.stringify(
      [x, y].map((axis) => [axis.title === null, axis.log, axis.whole, !axis.labels.length, axis.room]),
    ) + spec
  );
}

export class Chart {
  /** @param {Record<string, any>} panel */
  constructor(panel) {
    Object.assign(this, {
      panel,
      camera: new Camera(),
      toggled: [],
      sent: new Map(),
      signals: {},
      tables: {},
    });
    this.values = [...new Set(panel.spec.match(/(?<=\$)[a-zA-Z]\w*/g))];
    this.element = el("div.chart");
    /** @type {Record<string, any>|undefined} the row of the mark under the pointer */
    this.pointed = undefined;
  }

  /**
   * Give the compiled spec its axes, and its first signals and rows.
   * @param {Record<string, any>} spec
   * @returns {Record<string, any>}
   */
  complete(spec) {
    const { panel } = this;
    const sides = ["x", "y"];
    const { width, height, padding, ...signals } = this.signals;
    const scale = (side) => ({
      name: side,
      type: panel[side].log ? "log" : "linear",
      domain: { signal: `${side}Domain` },
      range: side === "x" ? "width" : "height",
      zero: false,
    });
    this.named = new Set(spec.data.map((table) => table.name));
    return {
      ...spec,
      ...{ width, height, padding },
      data: spec.data.map((table) =>
        table.name in this.tables ? { ...table, values: this.tables[table.name]() } : table,
      ),
      signals: [...Object.entries(signals).map(([name, value]) => ({ name, value })), ...spec.signals],
      scales: [...sides.map(scale), ...spec.scales],
      axes: sides.filter((side) => panel[side].title !== null).map((side) => vegaAxis(side, panel[side])),
    };
  }

  async start() {
    const bare = { actions: false, tooltip: false, hover: false, defaultStyle: false };
    ({ view: this.view } = await window.vegaEmbed(this.element, JSON.parse(this.panel.spec), {
      ...bare,
      mode: "vega",
      renderer: "canvas",
      patch: (spec) => this.complete(spec),
    }));
    keepStillMarks(this.view);
    await followZoom(this.view);
    for (const type of ["pointermove", "pointerdown"]) {
      this.view.addEventListener(type, (_, item) => (this.pointed = item?.datum));
    }
  }

  /**
   * @param {string} name
   * @param {any} value
   */
  signal(name, value) {
    const version = typeof value === "object" ? JSON.stringify(value) : value;
    if (this.sent.has(name) && Object.is(this.sent.get(name), version)) return;
    this.sent.set(name, version);
    this.signals[name] = value;
  }

  /**
   * @param {string} name
   * @param {string} version
   * @param {() => Record<string, any>[]} rows
   */
  data(name, version, rows) {
    if (this.sent.get(`table ${name}`) === version) return;
    this.sent.set(`table ${name}`, version);
    this.tables[name] = rows;
  }

  /** Draw, if any signal or table has changed. */
  async render() {
    const [signals, tables] = [Object.entries(this.signals), Object.entries(this.tables)];
    if (!this.view) await this.start();
    else if (signals.length || tables.length) {
      for (const [name, value] of signals) this.view.signal(name, value);
      for (const [name, rows] of tables) if (this.named.has(name)) this.view.data(name, rows());
      await this.view.runAsync();
    }
    Object.assign(this, { signals: {}, tables: {} });
  }

  dispose() {
    this.view?.finalize();
  }
}
