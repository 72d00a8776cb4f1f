import { el } from "./dom.js";

/** A 3-D figure. Plotly is slow to load and to redraw, so it does both beside the player's frames. */
export class PlotlyPanel {
  /**
   * @param {Record<string, any>} panel
   * @param {import("./stage.js").Stage} stage
   */
  constructor(panel, stage) {
    Object.assign(this, { panel, stage });
    this.element = el("div.plotly-panel", {
      role: "img",
      "aria-label": `${stage.scene.title} in three dimensions`,
    });
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    this.moment = moment;
    if (!this.figure) {
      this.figure = this.stage.charts.take("plotly", () => {
        const element = el("div.figure");
        return { element, dispose: () => window.Plotly?.purge(element) };
      });
      this.element.append(this.figure.element);
    }
    if (this.busy) return;
    this.busy = true;
    this.drawing = this.catchUp().finally(() => (this.busy = false));
  }

  /**
   * @param {"svg"|"canvas"} _ WebGL gives pixels either way
   * @param {number} scale
   * @returns {Promise<{image: HTMLImageElement, box: DOMRect}[]>}
   */
  async picture(_, scale) {
    await this.drawing;
    const box = this.element.getBoundingClientRect();
    const image = el("img", {
      src: await window.Plotly.toImage(this.figure.element, { width: box.width, height: box.height, scale }),
    });
    await image.decode();
    return [{ image, box }];
  }

  async catchUp() {
    const { panel, stage } = this;
    if (!window.Plotly) await stage.host.loadPlotly();
    const { palette } = stage.host;
    this.coloured ??= JSON.parse(
      JSON.stringify(panel.figure),
      (_, value) => (value?.[0] === "@" && palette[value.slice(1)]) || value,
    );
    const tables = Object.entries(panel.tables).map(([trace, index]) => [trace, stage.scene.tables[index]]);
    while (this.element.isConnected) {
      const [width, height] = stage.sizeOf(this.element);
      const version = String([width, height, ...tables.map(([, table]) => table.version(this.moment))]);
      if (version === this.version || !width) break;
      this.version = version;
      const data = this.coloured.data.map((trace) => ({ ...trace }));
      for (const [trace, table] of tables) {
        const rows = table.rows(this.moment);
        for (const [name] of table.columns) data[trace][name] = rows.map((row) => row[name]);
      }
      const layout = {
        margin: { l: 0, r: 0, t: 0, b: 0 },
        showlegend: false,
        paper_bgcolor: "rgba(0,0,0,0)",
        font: { size: 14, color: palette.muted },
        uirevision: "kept",
        ...structuredClone(this.coloured.layout),
        width,
        height,
      };
      await window.Plotly.react(this.figure.element, data, layout, { displayModeBar: false });
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  }
}
