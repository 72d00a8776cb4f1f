/** The arrays and tables of a payload (payload.py writes them). */

const ARRAY_TYPES = { u1: Uint8Array, i2: Int16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export class PackedArray {
  /** @param {{shape: number[], byKnob: boolean, type: string, bytes: string, words?: string[]}} packed */
  constructor({ shape, byKnob, type, bytes, words }) {
    const text = atob(bytes);
    const raw = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) raw[index] = text.charCodeAt(index);
    this.data = new ARRAY_TYPES[type](raw.buffer);
    this.shape = shape;
    this.byKnob = byKnob;
    this.words = words;
    this.size = shape.reduce((product, length) => product * length, 1);
  }

  /**
   * @param {number} knob
   * @param {number} index into the flattened array; a scalar ignores it
   * @returns {number|string}
   */
  get(knob, index) {
    const value = this.data[(this.byKnob ? knob * this.size : 0) + (this.shape.length ? index : 0)];
    return this.words ? this.words[value] : value;
  }
}

/**
 * @param {Record<string, any>} packed
 * @returns {Record<string, PackedArray>}
 */
export function unpackAll(packed) {
  return Object.fromEntries(Object.entries(packed).map(([name, array]) => [name, new PackedArray(array)]));
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} mix
 */
export const glide = (from, to, mix) =>
  mix < 1 && Number.isFinite(from - to) ? from + (to - from) * mix : to;

export class PackedTable {
  /** @param {Record<string, any>} packed */
  constructor({ columns, at, since, until, smooth }) {
    this.columns = Object.entries(unpackAll(columns));
    this.at = at;
    this.since = since && new PackedArray(since);
    this.until = until && new PackedArray(until);
    this.smooth = smooth;
    const arrays = this.columns.map(([, array]) => array);
    const shaped = arrays.filter((array) => array.shape.length);
    this.length = shaped.length ? shaped[0].shape.at(-1) : 1;
    this.byKnob = arrays.some((array) => array.byKnob);
    this.changes = Boolean(since || until) || arrays.some((array) => array.shape.length === 2);
  }

  /**
   * Equal for two moments exactly when `rows` would be.
   * @param {import("./moment.js").Moment} moment
   * @returns {string}
   */
  version(moment) {
    const frame = this.changes ? moment.get(this.at) : 0;
    const gliding = this.smooth.length && moment.mix < 1 && moment.before(this.at) !== frame;
    return `${this.byKnob ? moment.knob : 0} ${frame} ${gliding ? moment.mix : 1}`;
  }

  /**
   * @param {import("./moment.js").Moment} moment
   * @param {number} [mix] 1 gives the values that the step ends on
   * @returns {Record<string, any>[]}
   */
  rows(moment, mix = moment.mix) {
    const [frame, earlier] = this.changes ? [moment.get(this.at), moment.before(this.at)] : [0, 0];
    const { knob } = moment;
    const rows = [];
    for (let index = 0; index < this.length; index++) {
      if (this.since?.get(knob, index) > frame || this.until?.get(knob, index) <= frame) continue;
      const row = {};
      for (const [name, array] of this.columns) {
        const stride = array.shape.length === 2 ? this.length : 0;
        row[name] = array.get(knob, frame * stride + index);
        if (stride && mix < 1 && this.smooth.includes(name)) {
          row[name] = glide(array.get(knob, earlier * stride + index), row[name], mix);
        }
      }
      rows.push(row);
    }
    return rows;
  }
}
