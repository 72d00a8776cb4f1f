import { Clock } from "./clock.js";
import { el } from "./dom.js";
import { KnobControl } from "./knob.js";
import { nearestStep, readScene } from "./moment.js";
import { Stage } from "./stage.js";
import { Transport, actionOfKey } from "./transport.js";

/**
 * @typedef {object} Surroundings
 * @property {(event: Record<string, any>) => void} [send] to Python, where there is one
 * @property {() => Promise<void>} [loadPlotly]
 * @property {(step: number) => void} [onRest] called when the player has settled on a step
 */

export class Player {
  /**
   * @param {HTMLElement} parent
   * @param {Surroundings} [surroundings]
   */
  constructor(parent, { send, loadPlotly, onRest } = {}) {
    if (!document.getElementById("mlviz-style")) document.head.append(el("style", { id: "mlviz-style" }, STYLE.css));
    const clock = (this.clock = new Clock());
    const then = (action) => (argument) => {
      action(argument);
      this.wanted = undefined;
      this.redraw();
    };
    const jump = (step, glideMs) => {
      clock.playing = false;
      clock.go(step, glideMs);
    };
    this.actions = {
      "First step": then(() => jump(0)),
      "Previous step": then(() => clock.back()),
      Play: then(() => clock.playOrPause()),
      "Next step": then(() => clock.forward()),
      "Last step": then(() => jump(clock.last)),
    };
    this.host = { send, loadPlotly, renderer: "canvas", redraw: () => this.redraw(), scrub: then((step) => jump(step, 0)) };
    Object.assign(this, { onRest, digits: STYLE.digits[0], stage: new Stage(this.host), knob: new KnobControl(this.host) });
    this.transport = new Transport(clock, this.actions, this.host.scrub);
    this.problem = el("div.problem", { role: "alert", hidden: "" });
    this.notes = el("div.notes", { tabindex: 0 });
    this.stages = el("div.stages", {}, this.stage.element);
    const parts = [this.problem, this.stages, this.knob.element, this.transport.element, this.notes];
    this.root = parent.appendChild(el("div.mlviz", { tabindex: -1 }, ...parts));
    // A clicked button must not keep the focus, or the space bar would press it again instead of playing.
    this.root.addEventListener("click", (event) => {
      if (event.detail && event.target.closest("button")) this.root.focus({ preventScroll: true });
    });
    this.onKey = (event) => {
      const action = this.scene && this.root.isConnected && this.actions[actionOfKey(event)];
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    };
    document.addEventListener("keydown", this.onKey, true);
  }

  /** @param {"light"|"dark"} theme */
  setTheme(theme) {
    if (this.host.palette === STYLE.palettes[theme]) return;
    this.host.palette = STYLE.palettes[theme];
    for (const [tone, colour] of Object.entries(this.host.palette)) this.root.style.setProperty(`--${tone}`, colour);
    this.root.style.colorScheme = theme;
    this.restage();
  }

  /**
   * Show a scene. Without a step, the player keeps its place if the timeline is of the same kind.
   * @param {string} payload
   * @param {number|"start"} [step]
   */
  load(payload, step) {
    const { clock, scene: old } = this;
    const scene = payload === this.payload ? old : readScene(payload);
    const { timeline } = scene;
    if (step === undefined && old?.timeline.name === timeline.name) step = this.placeIn(scene);
    else Object.assign(this, { wanted: undefined }).clock.playing = false;
    Object.assign(this, { scene, payload });
    Object.assign(clock, { last: scene.last, pace: timeline.pace });
    clock.go(Number.isInteger(step) ? (step < 0 ? scene.last : step) : timeline.start, 0);
    this.knob.use(scene.knob);
    this.notes.textContent = scene.notes.join(" ");
    this.showProblem("");
    this.loads = (this.loads ?? 0) + 1;
    this.restage();
  }

  /**
   * @param {Record<string, any>} scene
   * @returns {number} the step of a new scene that matches the present one
   */
  placeIn(scene) {
    const { step, last } = this.clock;
    const { anchor } = scene.timeline;
    // Remembered, so that passing through a shorter run does not lose the place.
    this.wanted ??= { step, atEnd: step === last && step > 0, mark: this.scene.values[anchor]?.get(this.knob.index, step) };
    if (this.wanted.atEnd) return scene.last;
    return anchor && this.wanted.mark !== undefined
      ? nearestStep(scene, anchor, this.wanted.mark, scene.knob?.index ?? 0)
      : this.wanted.step;
  }

  /** @param {string} message shown in place of the scene */
  showProblem(message) {
    this.problem.textContent = message;
    this.problem.hidden = !message;
    this.root.classList.toggle("has-problem", Boolean(message));
    if (!message) return;
    this.clock.playing = false;
    this.root.dataset.mlvizScene = message;
    delete this.root.dataset.mlvizSteps;
    delete this.root.dataset.mlvizStep;
  }

  restage() {
    this.stale = true;
    this.redraw();
  }

  redraw() {
    this.dirty = true;
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  async draw() {
    const { clock, scene } = this;
    this.dirty = false;
    try {
      if (!scene || !this.problem.hidden) return;
      // Building and drawing in one frame is what keeps a changed setting from flashing.
      if (this.stale) this.stage.show(scene);
      this.stale = false;
      const mix = clock.tick();
      const position = { step: clock.step, from: clock.from, asking: clock.asking, mix, digits: this.digits };
      await this.stage.draw({ ...position, knob: this.knob.index });
      this.transport.draw(this.stage.moment);
      this.knob.draw(this.stage.moment);
      this.announce(position.step, scene);
      this.dirty ||= clock.playing || mix < 1;
    } finally {
      this.frame = undefined;
    }
    if (this.dirty) this.redraw();
  }

  /**
   * @param {number} step
   * @param {Record<string, any>} scene
   */
  announce(step, scene) {
    const { dataset } = this.root;
    if (dataset.mlvizSteps !== String(scene.timeline.steps)) dataset.mlvizSteps = scene.timeline.steps;
    if (scene === this.scene && dataset.mlvizScene !== String(this.loads)) dataset.mlvizScene = this.loads;
    if (dataset.mlvizStep !== String(step)) dataset.mlvizStep = step;
    // A screen reader cannot keep up with playing, and browsers ration changes to the address.
    this.stage.sentence.element.ariaLive = this.clock.playing && this.clock.interval < 1000 ? "off" : "polite";
    if (this.resting?.step === step) return;
    clearTimeout(this.resting?.timer);
    this.resting = { step, timer: setTimeout(() => this.onRest?.(step), 150) };
  }

  dispose() {
    document.removeEventListener("keydown", this.onKey, true);
    cancelAnimationFrame(this.frame);
    clearTimeout(this.resting?.timer);
    this.scene = undefined;
    this.stage.dispose();
    this.root.remove();
  }
}

/**
 * Start the player in a saved page or a notebook's output.
 * @param {string} payload
 * @param {number|null} step
 * @param {Surroundings} [surroundings]
 */
export function openPage(payload, step, surroundings) {
  const player = new Player(document.querySelector("main"), surroundings);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => {
    player.setTheme(dark.matches ? "dark" : "light");
    document.body.style.background = player.host.palette.paper;
  };
  dark.onchange();
  const asked = new URLSearchParams(location.search).get("step");
  player.load(payload, /^\d+$/.test(asked) ? Number(asked) : (step ?? "start"));
}
