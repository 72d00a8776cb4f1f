import { el } from "./dom.js";
import { Filled } from "./template.js";

/** The slider over a scene's precomputed values. Dragging only redraws; letting go tells Python. */
export class KnobControl {
  /** @param {import("./stage.js").Host} host */
  constructor(host) {
    this.index = 0;
    const commit = (value) => host.send?.({ name: "set", key: this.knob.key, value });
    this.slider = el("input", {
      type: "range",
      min: 0,
      onpointerdown: () => (this.held = true),
      onpointerup: () => (this.held = false),
      oninput: () => {
        this.index = this.slider.valueAsNumber;
        this.showValue();
        host.redraw();
      },
      onchange: () => commit(this.knob.values[this.index]),
    });
    this.exact = el("input.exact", {
      type: "text",
      inputmode: "decimal",
      onchange: () => commit(this.exact.value),
    });
    this.exact.readOnly = !host.send;
    this.label = el("span.name");
    this.remark = new Filled(el("span.remark"));
    this.element = el("div.knob", {}, this.label, this.slider, this.exact, this.remark.element);
  }

  /** @param {Record<string, any>|null} knob */
  use(knob) {
    const inHand = this.held ? this.knob.values[this.index] : undefined;
    this.knob = knob;
    this.element.hidden = !knob;
    this.index = knob?.index ?? 0;
    if (!knob) return;
    if (knob.values.includes(inHand)) this.index = knob.values.indexOf(inHand);
    this.label.textContent = this.slider.ariaLabel = knob.label;
    this.exact.ariaLabel = `${knob.label}, exact value`;
    this.slider.max = knob.values.length - 1;
    this.slider.value = this.index;
    const share = (place) => `${(100 * place) / knob.tones.length}%`;
    const stops = knob.tones.map((tone, place) => `var(--${tone}) ${share(place)} ${share(place + 1)}`);
    this.slider.style.setProperty(
      "--track",
      stops.length ? `linear-gradient(90deg, ${stops})` : "var(--faint)",
    );
    this.showValue();
  }

  showValue() {
    this.exact.value = this.slider.ariaValueText = String(this.knob.values[this.index]);
  }

  /** @param {import("./moment.js").Moment} moment */
  draw(moment) {
    if (this.knob) this.remark.use(this.knob.remark).fill(moment);
  }
}
