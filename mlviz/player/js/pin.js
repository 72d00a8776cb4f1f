import { el } from "./dom.js";
import { Stage } from "./stage.js";

/** A run kept beside the current one, on the same timeline, to compare settings. */
export class Pin {
  /** @param {import("./stage.js").Host} host */
  constructor(host) {
    this.stage = new Stage(Object.create(host, { send: { value: undefined } }));
    this.stage.element.hidden = true;
    this.stage.sentence.element.ariaLive = "off";
    this.stage.panels = [];
    this.labels = [el("p.pin-label"), el("p.pin-label")];
    /** @type {{scene: Record<string, any>, knob: number, settings: Record<string, string>}|undefined} */
    this.run = undefined;
  }

  /**
   * Say in which settings the two runs differ.
   * @param {import("./stage.js").Stage} current
   * @param {Record<string, string>} settings by label
   */
  describe(current, settings) {
    this.stage.element.hidden = !this.run;
    if (!this.run) return this.labels.forEach((label) => label.remove());
    const pinned = this.run.settings;
    const differing = Object.keys({ ...pinned, ...settings }).filter(
      (label) => pinned[label] !== settings[label],
    );
    const listed = (values) =>
      differing
        .filter((label) => label in values)
        .map((label) => `${label}: ${values[label]}`)
        .join(" · ");
    this.labels[0].textContent = `Pinned  ${listed(pinned)}`;
    this.labels[1].textContent = `Now  ${differing.length ? listed(settings) : "Change a setting to compare"}`;
    this.stage.element.prepend(this.labels[0]);
    return current.element.prepend(this.labels[1]);
  }
}
