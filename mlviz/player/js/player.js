import { focused } from "./arrangement.js";
import { Clock } from "./clock.js";
import { el } from "./dom.js";
import { KnobControl } from "./knob.js";
import { nearestStep, readScene } from "./moment.js";
import { Pin } from "./pin.js";
import { ShareDialog } from "./share.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";
import { Transport, actionOfKey } from "./transport.js";

/** Below this width, text large enough to present leaves room for two panels only. */
const ROOMY_STAGE = 1500;

/**
 * @typedef {object} Surroundings
 * @property {(event: Record<string, any>) => void} [send] to Python, where there is one
 * @property {(request: Record<string, any>) => Promise<Record<string, any>>} [ask] Python for a link or a file
 * @property {() => Promise<void>} [loadPlotly]
 * @property {(step: number) => void} [onRest] called when the player has settled on a step
 * @property {number} [digits]
 */

export class Player {
  /**
   * @param {HTMLElement} parent
   * @param {Surroundings} [surroundings]
   */
  constructor(parent, { send, ask, loadPlotly, onRest, digits } = {}) {
    if (!document.getElementById("mlviz-style"))
      document.head.append(el("style", { id: "mlviz-style" }, STYLE.css));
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
      Present: () => this.present(!this.presenting),
      Leave: () => this.present(false),
      Share: () => this.share.open(),
      "Ask first": () => {
        Object.assign(clock, { asksFirst: !clock.asksFirst, asking: false });
        this.restage();
      },
      "Pin this run": () => {
        this.pin.run = this.pin.run
          ? undefined
          : { scene: this.scene, knob: this.knob.index, settings: this.settings };
        this.restage();
      },
    };
    this.host = {
      send,
      loadPlotly,
      redraw: () => this.redraw(),
      scrub: then((step) => jump(step, 0)),
    };
    Object.assign(this, {
      onRest,
      digits: STYLE.digits.includes(digits) ? digits : STYLE.digits[0],
      stage: new Stage(this.host),
      knob: new KnobControl(this.host),
    });
    Object.assign(this, { ask, settings: {}, presenting: false, pin: new Pin(this.host) });
    this.transport = new Transport(clock, this.actions, this.host.scrub);
    this.toolbar = new Toolbar(this);
    this.share = new ShareDialog(this);
    this.transport.element.append(this.toolbar.element);
    this.problem = el("div.problem", { role: "alert", hidden: "" });
    this.notes = el("div.notes", { tabindex: 0 });
    this.stages = el("div.stages", {}, this.pin.stage.element, this.stage.element);
    const parts = [
      this.problem,
      this.stages,
      this.knob.element,
      this.transport.element,
      this.notes,
      this.share.element,
    ];
    this.root = parent.appendChild(el("div.mlviz", { tabindex: -1 }, ...parts));
    // A clicked button must not keep the focus, or the space bar would press it again instead of playing.
    this.root.addEventListener("click", (event) => {
      if (event.detail && event.target.closest("button") && !this.share.element.open)
        this.root.focus({ preventScroll: true });
    });
    this.onKey = (event) => {
      const action = this.scene && this.root.isConnected && this.actions[actionOfKey(event)];
      if (!action || (action === this.actions.Leave && !this.presenting)) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    };
    document.addEventListener("keydown", this.onKey, true);
    this.root.onfullscreenchange = () => (document.fullscreenElement ? this.restage() : this.present(false));
  }

  /** @param {boolean} on */
  present(on) {
    this.presenting = on;
    this.root.classList.toggle("presenting", on);
    // Where full screen is refused, the stage still fills the window.
    if (on) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.root.focus({ preventScroll: true });
    this.restage();
  }

  /** @param {number} digits */
  setDigits(digits) {
    this.digits = digits;
    this.onRest?.(this.clock.step);
    this.restage();
  }

  /** @param {"light"|"dark"} theme */
  setTheme(theme) {
    if (this.host.palette === STYLE.palettes[theme]) return;
    this.host.palette = STYLE.palettes[theme];
    for (const [tone, colour] of Object.entries(STYLE.text[theme]))
      this.root.style.setProperty(`--${tone}`, colour);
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
    Object.assign(clock, { last: this.lastStep(), pace: timeline.pace });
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
    this.wanted ??= {
      step,
      atEnd: step === last && step > 0,
      mark: this.scene.values[anchor]?.get(this.knob.index, step),
    };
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

  lastStep() {
    return Math.max(this.scene.last, this.pin.run?.scene.last ?? 0);
  }

  /** @param {number} step shown at once; the promise settles when it is drawn */
  drawStep(step) {
    this.host.scrub(step);
    this.stage.lastMove = this.pin.stage.lastMove = undefined; // every panel must be at this step
    return new Promise((resolve) => (this.awaited = { step, resolve }));
  }

  arrange() {
    const { scene, clock, pin } = this;
    const cramped = this.presenting && innerWidth < ROOMY_STAGE;
    const layout = (shown) =>
      pin.run || cramped ? focused(shown.layout, pin.run ? "Column" : "Row") : shown.layout;
    pin.describe(this.stage, this.settings);
    if (pin.run) pin.stage.show(pin.run.scene, layout(pin.run.scene));
    this.stage.show(scene, layout(scene));
    this.root.classList.toggle("comparing", Boolean(pin.run));
    clock.last = this.lastStep();
    clock.step = Math.min(clock.step, clock.last);
    this.toolbar.draw();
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
      if (this.stale) this.arrange();
      this.stale = false;
      const mix = clock.tick();
      const position = { step: clock.step, from: clock.from, asking: clock.asking, mix, digits: this.digits };
      const { run } = this.pin;
      const [knob, loads] = [this.knob.index, this.loads];
      await Promise.all([
        this.stage.draw({ ...position, knob }),
        run && this.pin.stage.draw({ ...position, knob: run.knob }),
      ]);
      this.transport.draw(this.stage.moment);
      this.knob.draw(this.stage.moment);
      for (const stage of [this.stage, this.pin.stage]) stage.settle();
      this.announce(position.step, scene, loads);
      this.dirty ||= clock.playing || mix < 1 || this.stage.behind || (run && this.pin.stage.behind);
    } finally {
      this.frame = undefined;
    }
    if (this.dirty) this.redraw();
  }

  /**
   * @param {number} step
   * @param {Record<string, any>} scene
   * @param {number} loads counts the scenes shown so far
   */
  announce(step, scene, loads) {
    if (this.awaited?.step === step) this.awaited.resolve();
    const { dataset } = this.root;
    if (dataset.mlvizSteps !== String(scene.timeline.steps)) dataset.mlvizSteps = scene.timeline.steps;
    if (dataset.mlvizScene !== String(loads)) dataset.mlvizScene = loads;
    if (dataset.mlvizStep !== String(step)) dataset.mlvizStep = step;
    // A screen reader cannot keep up with playing, and browsers ration changes to the address.
    this.stage.sentence.element.ariaLive =
      this.clock.playing && this.clock.interval < 1000 ? "off" : "polite";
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
    this.pin.stage.dispose();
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
  // A chart measures its text once, so the font must be there first.
  document.fonts
    .load('14px "Source Sans"')
    .then(() => player.load(payload, /^\d+$/.test(asked) ? Number(asked) : (step ?? "start")));
}
