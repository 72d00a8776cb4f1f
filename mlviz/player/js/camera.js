import { clamp } from "./dom.js";

/** Which part of the plane a view shows. Lengths are in axis units: logarithms, on a log axis. */
export class Camera {
  constructor() {
    this.reset();
  }

  reset() {
    this.zoom = 1;
    this.centre = null;
    this.followed = null;
  }

  /**
   * @param {Record<string, any>} panel
   * @param {import("./moment.js").Moment} moment
   * @param {number[]} size the plot's width and height in pixels
   */
  aim(panel, moment, size) {
    this.axes = [panel.x, panel.y];
    this.size = size;
    const resolved = (given) => (typeof given === "string" ? moment.gliding(given) : given);
    const ends = this.axes.map((axis) =>
      [axis.low, axis.high].map((end) => {
        const value = resolved(end);
        return axis.log ? Math.log(value) : value;
      }),
    );
    const spans = ends.map(([low, high]) => high - low || 1);
    let fitting = spans.map((span, side) => size[side] / Math.abs(span));
    if (panel.equal) fitting = fitting.map(() => Math.min(...fitting));
    const readable = fitting.map((unit, side) => Math.max(unit, resolved(this.axes[side].least_unit)));
    this.widest = Math.min(...fitting.map((unit, side) => unit / readable[side]));
    this.units = readable.map(
      (unit, side) => Math.sign(spans[side]) * Math.max(unit * this.zoom, fitting[side]),
    );
    const middle = ends.map(([low, high]) => (low + high) / 2);
    const point = panel.follow?.map((name) => moment.gliding(name));
    if (point?.every(Number.isFinite) && String(point) !== this.followed) {
      [this.centre, this.followed] = [point, String(point)];
    }
    this.looking = middle.map((value, side) => {
      const slack = Math.max(0, Math.abs(spans[side]) - size[side] / Math.abs(this.units[side])) / 2;
      return clamp(this.centre?.[side] ?? value, value - slack, value + slack);
    });
  }

  /**
   * @param {number[]} pixel from the plot's top left corner
   * @returns {number[]} data coordinates
   */
  toData(pixel) {
    return this.offsets(pixel).map((offset, side) => {
      const value = this.looking[side] + offset;
      return this.axes[side].log ? Number(Math.exp(value).toPrecision(12)) : value;
    });
  }

  /**
   * @param {number[]} point
   * @returns {number[]}
   */
  toPixel(point) {
    const [x, y] = point.map(
      (value, side) =>
        ((this.axes[side].log ? Math.log(value) : value) - this.looking[side]) * this.units[side],
    );
    return [this.size[0] / 2 + x, this.size[1] / 2 - y];
  }

  /** @param {number[]} pixel */
  offsets([x, y]) {
    return [(x - this.size[0] / 2) / this.units[0], (this.size[1] / 2 - y) / this.units[1]];
  }

  /** @returns {number[][]} the ends of x and of y */
  domains() {
    const [left, bottom] = this.toData([0, this.size[1]]);
    const [right, top] = this.toData([this.size[0], 0]);
    return [
      [left, right],
      [bottom, top],
    ];
  }

  /** @param {number[]} pixels */
  pan([dx, dy]) {
    this.centre = this.looking = [this.looking[0] - dx / this.units[0], this.looking[1] + dy / this.units[1]];
  }

  /**
   * @param {number} factor
   * @param {number[]} [pixel] stays where it is
   */
  magnify(factor, pixel = this.size.map((length) => length / 2)) {
    const zoom = clamp(this.zoom * factor, this.widest, 20);
    this.centre = this.offsets(pixel).map(
      (offset, side) => this.looking[side] + offset * (1 - this.zoom / zoom),
    );
    this.zoom = zoom;
  }
}
