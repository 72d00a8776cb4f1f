import { el } from "./dom.js";

let menusMade = 0;

/** The buttons beside the transport: Present, Share, and a menu of the rest. */
export class Toolbar {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    const button = (name, title) => el("button.chip", { title, onclick: player.actions[name] }, name);
    this.present = button("Present", "Full screen, with large text (F)");
    this.askFirst = button("Ask first", "A");
    this.pin = button("Pin this run");
    this.digits = el(
      "select",
      { "aria-label": "Decimals", onchange: () => player.setDigits(Number(this.digits.value)) },
      ...STYLE.digits.map((digits) => el("option", { value: digits }, `${digits} decimals`)),
    );
    const item = (control, help) => [control, el("span", {}, help)];
    const id = `mlviz-menu-${menusMade++}`;
    const menu = el(
      "div.menu",
      { id, popover: "" },
      ...item(this.askFirst, "Pose each step as a question before showing it (A)."),
      ...(player.host.send ? item(this.pin, "Keep it on screen, then change a setting to compare.") : []),
      ...item(
        this.digits,
        "Numbers are computed in full and rounded to be shown; ≈ marks where the rounded terms give a different last digit.",
      ),
    );
    const more = el(
      "button.chip",
      { popovertarget: id, "aria-label": "More tools", title: "Ask first, pin, decimals" },
      "More",
    );
    this.element = el(
      "div.toolbar",
      {},
      this.present,
      button("Share", "Link, QR code and exports"),
      more,
      menu,
    );
  }

  draw() {
    const { player } = this;
    this.present.ariaPressed = player.presenting;
    this.askFirst.ariaPressed = player.clock.asksFirst;
    this.pin.ariaPressed = Boolean(player.pin.run);
    this.digits.value = player.digits;
  }
}
