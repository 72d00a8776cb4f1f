import { clamp, el, setText } from "./dom.js";
import { Filled, templated } from "./template.js";

/** More rows than this in the page cost frames, so a long table shows a window that moves as it scrolls. */
const GRID_WINDOW = 40;

export class GridPanel {
  /**
   * @param {Record<string, any>} panel
   * @param {import("./stage.js").Stage} stage
   */
  constructor(panel, stage) {
    Object.assign(this, { panel, stage, table: stage.scene.tables[panel.table], lines: [], first: 0 });
    this.sends = panel.click && stage.host.send;
    const heads = panel.columns.map((column) =>
      el(column.left ? "th.left" : "th", { scope: "col" }, column.title),
    );
    this.body = el("tbody");
    this.count = el("caption");
    const head = el("thead", {}, el("tr", {}, ...heads, this.sends && el("td")));
    this.element = el("div.grid.scrolls", { tabindex: 0 }, el("table", {}, this.count, head, this.body));
    this.element.onscroll = () => this.slide();
  }

  /** @param {number} place a row's place in the window */
  line(place) {
    const { panel, stage } = this;
    const row = () => this.rows[this.first + place];
    const cells = panel.columns.map(
      (column) => templated(column.left ? "td.left" : "td", column.text).element,
    );
    const element = el("tr", {}, ...cells);
    if (this.sends) {
      const onclick = () => stage.host.send({ name: panel.click, id: row().id });
      element.append(el("td", {}, el("button.chip", { onclick }, panel.button)));
    }
    if (panel.choose) {
      element.tabIndex = 0;
      element.classList.add("selectable");
      element.onclick = element.onfocus = () =>
        panel.key === "step" ? stage.host.scrub(row().step) : stage.choose({ [panel.key]: row()[panel.key] });
    }
    return { cells, filled: new Filled(element) };
  }

  /** Move the window when the reader has scrolled to one of its ends. */
  slide() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    if (!this.rows || scrollTop === this.placed) return;
    const direction = scrollTop < 20 ? -1 : scrollTop + clientHeight > scrollHeight - 20 ? 1 : 0;
    const first = clamp(this.first + direction * 10, 0, Math.max(0, this.rows.length - GRID_WINDOW));
    if (first === this.first) return;
    this.element.scrollTop -= (first - this.first) * this.body.firstChild.offsetHeight;
    this.first = first;
    this.fill();
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    const { key, where } = this.panel;
    const state = `${moment.step} ${moment.knob} ${moment.digits} ${JSON.stringify(moment.selected)}`;
    if (state === this.state) return;
    const version = `${this.table.version(moment)} ${where && moment.get(where)}`;
    if (version !== this.version) {
      this.rows = this.table.rows(moment, 1).filter((row) => !where || row[where] === moment.get(where));
    }
    Object.assign(this, { state, version, moment });
    this.lit = key ? this.rows.findIndex((row) => row[key] === moment.get(key)) : -1;
    if (this.lit >= 0 && (this.lit < this.first || this.lit >= this.first + GRID_WINDOW)) {
      this.first = this.lit - GRID_WINDOW / 2;
    }
    this.first = clamp(this.first, 0, Math.max(0, this.rows.length - GRID_WINDOW));
    this.fill();
    this.hiddenRow = this.lines[this.lit - this.first]?.filled.element;
  }

  fill() {
    const rows = this.rows.slice(this.first, this.first + GRID_WINDOW);
    while (this.body.childElementCount > rows.length) this.body.lastChild.remove();
    rows.forEach((row, place) => {
      const { cells, filled } = (this.lines[place] ??= this.line(place));
      if (!filled.element.parentNode) this.body.append(filled.element);
      filled.fill(this.moment, row);
      filled.element.classList.toggle("lit", this.first + place === this.lit);
      this.panel.columns.forEach(({ bar, tone }, index) => {
        if (bar) cells[index].style.setProperty("--bar", `${100 * (row[bar] || 0)}%`);
        if (tone) cells[index].style.color = row[tone] ? `var(--${row[tone]})` : "";
      });
    });
    const more = this.rows.length - this.first - rows.length;
    setText(this.count, more > 0 ? `${more} more below` : "");
  }

  /** Bring the lit row into sight, once every panel has written and the page is laid out. */
  settle() {
    const { element: box, hiddenRow: row } = this;
    this.hiddenRow = undefined;
    if (!row) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = clamp(box.scrollTop, lowest, row.offsetTop - this.body.offsetTop);
    this.placed = box.scrollTop;
  }
}
