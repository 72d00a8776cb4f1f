import { el, glyph } from "./dom.js";
import { Filled } from "./template.js";

const TRANSPORT_ICONS = {
  "First step": "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  "Previous step": "M15.5 4.5 8 12l7.5 7.5 1.8-1.8-5.7-5.7 5.7-5.7z",
  Play: "M8 4.5v15L20 12z",
  Pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  "Next step": "M8.5 4.5 16 12l-7.5 7.5-1.8-1.8 5.7-5.7-5.7-5.7z",
  "Last step": "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4, 10, 50];

/** The buttons, the scrubber, the counter and the speed. */
export class Transport {
  /**
   * @param {import("./clock.js").Clock} clock
   * @param {Record<string, () => void>} actions by the name of their button
   * @param {(step: number) => void} scrub
   */
  constructor(clock, actions, scrub) {
    this.clock = clock;
    const button = (name) =>
      el(
        "button.round",
        { "aria-label": name, title: name, onclick: actions[name] },
        glyph(TRANSPORT_ICONS[name]),
      );
    const buttons = ["First step", "Previous step", "Play", "Next step", "Last step"].map(button);
    this.play = buttons[2];
    this.play.classList.add("play");
    const oninput = () => scrub(this.scrubber.valueAsNumber);
    this.scrubber = el("input.scrubber", { type: "range", min: 0, "aria-label": "Step", oninput });
    this.counter = new Filled(el("span.counter"));
    const speeds = SPEEDS.map((speed) =>
      el("option", { value: speed, selected: speed === 1 ? "" : null }, `${speed}×`),
    );
    const onchange = ({ target }) => {
      clock.speed = Number(target.value);
      clock.due = performance.now();
    };
    const speed = el("select", { "aria-label": "Speed", title: "Speed", onchange }, ...speeds);
    this.element = el("div.transport", {}, ...buttons, this.scrubber, this.counter.element, speed);
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    const { step, last, playing } = this.clock;
    const name = playing ? "Pause" : "Play";
    if (this.play.title !== name) {
      this.play.title = this.play.ariaLabel = name;
      this.play.replaceChildren(glyph(TRANSPORT_ICONS[name]));
    }
    if (this.scrubber.max !== String(last)) this.scrubber.max = last;
    if (this.scrubber.valueAsNumber !== step) this.scrubber.value = step;
    this.counter.use(moment.scene.timeline.counter).fill(moment);
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {string|undefined} the action that a key asks for, unless the focused control needs the key
 */
export function actionOfKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (
    target.closest?.(
      "textarea, canvas, [role=dialog], dialog, [role=listbox], [aria-expanded=true][role=combobox]",
    )
  )
    return undefined;
  // A clicker must work wherever the last click left the focus.
  const clicker = { PageDown: "Next step", PageUp: "Previous step" }[key];
  if (clicker) return clicker;
  if (!target.matches?.(".scrubber") && target.closest?.("input, select, [role=slider], [role=radio]"))
    return undefined;
  if (key === " " && target.closest?.("button, summary, a")) return undefined;
  return {
    " ": "Play",
    ArrowRight: "Next step",
    ArrowLeft: "Previous step",
    Home: "First step",
    End: "Last step",
    Escape: "Leave",
    f: "Present",
    a: "Ask first",
  }[key.length === 1 ? key.toLowerCase() : key];
}
