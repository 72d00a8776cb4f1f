import { el, selectable, setText } from "./dom.js";
import { slotText } from "./notation.js";

export class MatrixPanel {
  /**
   * @param {Record<string, any>} panel
   * @param {import("./stage.js").Stage} stage
   */
  constructor({ table, rows, columns, row_title, column_title, edits }, stage) {
    this.table = stage.scene.tables[table];
    this.cells = Array.from({ length: this.table.length }, (_, index) => {
      const send = ({ target }) => {
        if (!target.isConnected || target.value === target.defaultValue) return;
        target.defaultValue = target.value;
        stage.host.send({ name: edits, id: index, x: target.value });
      };
      const name = `${row_title} ${rows[Math.floor(index / columns.length)]}, ${column_title} ${columns[index % columns.length]}`;
      const typed =
        edits &&
        stage.host.send &&
        el("input.count", { inputmode: "numeric", "aria-label": name, onchange: send, onblur: send });
      const cell = el("td", {}, el("span.tag"), typed || el("span.count"));
      selectable(cell, () => ({ cell: this.rows[index].cell }), stage);
      return cell;
    });
    const heading = (text, scope) => el("th", { scope, title: text }, el("span", {}, text));
    const side = el("th.axis.side", { rowspan: rows.length }, el("span", {}, row_title));
    const lines = rows.map((text, row) => {
      const cells = this.cells.slice(row * columns.length, (row + 1) * columns.length);
      return el("tr", {}, row === 0 && side, heading(text, "row"), ...cells);
    });
    const corner = el("td.corner", { colspan: 2, rowspan: 2 });
    const head = el(
      "thead",
      {},
      el("tr", {}, corner, el("th.axis", { colspan: columns.length }, column_title)),
      el("tr", {}, ...columns.map((text) => heading(text, "col"))),
    );
    const grid = el("table", { style: `--columns:${columns.length}` }, head, el("tbody", {}, ...lines));
    this.element = el("div.matrix.scrolls", {}, grid);
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    const [pointed, metric] = [moment.get("cell"), moment.get("metric")];
    const version = `${this.table.version(moment)} ${pointed} ${metric} ${moment.digits}`;
    if (version === this.version) return;
    this.version = version;
    this.rows = this.table.rows(moment, 1);
    const lit = this.rows.map((row) => row.cell === pointed || row.lit_by.split(" ").includes(metric));
    this.element.classList.toggle("has-lit", lit.includes(true));
    this.rows.forEach((row, index) => {
      const cell = this.cells[index];
      setText(cell.firstChild, row.tag);
      const count = cell.lastChild;
      if (!count.matches("input"))
        setText(count, slotText(row.count, Number.isInteger(row.count) ? "n" : "", moment.digits));
      else if (count.defaultValue !== String(row.count)) count.defaultValue = row.count;
      cell.style.background = `color-mix(in srgb, var(--${row.tone}) ${5 + 35 * row.shade}%, var(--paper))`;
      cell.classList.toggle("lit", lit[index]);
    });
  }
}
