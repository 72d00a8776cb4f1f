import { clamp } from "./dom.js";

const GLIDE_MS = 450;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Where the player is on the timeline, and how it moves. It draws nothing. */
export class Clock {
  constructor() {
    Object.assign(this, {
      step: 0,
      from: 0,
      last: 0,
      pace: 1,
      speed: 1,
      playing: false,
      glideMs: 0,
      since: 0,
    });
    /** "Ask first": each step is posed as a question before it is taken. */
    this.asksFirst = false;
    this.asking = false;
  }

  /**
   * @param {number} step
   * @param {number} [glideMs]
   */
  go(step, glideMs = GLIDE_MS) {
    this.from = this.step;
    this.step = clamp(step, 0, this.last);
    this.asking = false;
    this.since = performance.now();
    this.glideMs = reducedMotion.matches || this.from === this.step ? 0 : glideMs;
  }

  forward() {
    this.playing = false;
    if (this.asksFirst && !this.asking && this.step < this.last) this.asking = true;
    else this.go(this.step + 1);
  }

  back() {
    this.playing = false;
    if (this.asking) this.asking = false;
    else this.go(this.step - 1);
  }

  playOrPause() {
    this.playing = !this.playing && this.last > 0;
    if (!this.playing) return;
    if (this.step === this.last) this.go(0, 0);
    this.due = performance.now() + (this.step || this.from === 0 ? 0 : this.interval);
  }

  get interval() {
    return 1000 / (this.pace * this.speed);
  }

  /**
   * Take the steps that are due.
   * @returns {number} how far the step has arrived, from 0 to 1
   */
  tick() {
    const now = performance.now();
    if (this.playing && now >= this.due) {
      // After a stall, such as a hidden tab, go on from here rather than leap.
      this.due = Math.max(this.due, now - 100);
      const steps = 1 + Math.floor((now - this.due) / this.interval);
      this.due += steps * this.interval;
      this.go(this.step + steps, this.interval < 50 ? 0 : Math.min(GLIDE_MS, this.interval));
      this.playing = this.step < this.last;
    }
    const time = this.glideMs ? clamp((now - this.since + 8) / this.glideMs, 0, 1) : 1;
    return 1 - (1 - time) ** 2;
  }
}
