import { PackedTable, glide, unpackAll } from "./arrays.js";

/**
 * @param {string} payload
 * @returns {Record<string, any>} the scene, with its arrays unpacked
 */
export function readScene(payload) {
  const scene = JSON.parse(payload);
  scene.values = unpackAll(scene.values);
  scene.tables = scene.tables.map((table) => new PackedTable(table));
  scene.last = scene.timeline.steps - 1;
  return scene;
}

/**
 * @param {Record<string, any>} scene
 * @param {string} name a value that changes with the step
 * @param {number} wanted
 * @param {number} knob
 * @returns {number} the first step at which the value is nearest
 */
export function nearestStep(scene, name, wanted, knob) {
  let [best, least] = [0, Infinity];
  for (let step = 0; step <= scene.last; step++) {
    const distance = Math.abs(scene.values[name].get(knob, step) - wanted);
    if (distance < least) [best, least] = [step, distance];
  }
  return best;
}

/**
 * @param {Record<string, any>} scene
 * @param {string} name
 * @param {string} wanted
 * @returns {number} the first step at which a value is these words
 */
export function firstStep(scene, name, wanted) {
  const { data, words } = scene.values[name];
  return Math.max(0, data.indexOf(words.indexOf(wanted)));
}

/** The values of a scene at one instant: a step, reached `mix` of the way from the step shown before. */
export class Moment {
  /**
   * @param {Record<string, any>} scene
   * @param {{step: number, from: number, mix: number, knob: number, digits: number}} position
   * @param {Record<string, any>} selected
   */
  constructor(scene, { step, from, mix, knob, digits }, selected) {
    Object.assign(this, { scene, mix, knob, digits, selected });
    this.step = Math.min(step, scene.last);
    this.from = Math.min(from, scene.last);
  }

  /**
   * @param {string} name
   * @param {number} [step]
   * @returns {any}
   */
  get(name, step = this.step) {
    if (name in this.selected) return this.selected[name];
    if (name === "step") return step;
    if (name === "last") return this.scene.last;
    if (name === "mix") return this.mix;
    return this.scene.values[name]?.get(this.knob, step) ?? null;
  }

  /** @param {string} name */
  before(name) {
    return this.get(name, this.from);
  }

  /** @param {string} name */
  gliding(name) {
    return this.scene.smooth.includes(name)
      ? glide(this.before(name), this.get(name), this.mix)
      : this.get(name);
  }

  /** @param {Record<string, any>} [when] */
  meets(when) {
    for (const name in when) {
      const [wanted, value] = [when[name], this.get(name)];
      // Loose on purpose: Python's True is sent as true in a condition and as 1 in an array.
      if (Array.isArray(wanted) ? !wanted.includes(value) : wanted != value) return false;
    }
    return true;
  }
}
