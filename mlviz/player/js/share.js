/** The dialog for links and exports. */
import { el } from "./dom.js";
import { Still } from "./still.js";

const MOST_GIF_FRAMES = 60;
const FROM_PYTHON = {
  html: ["Playable page", "One HTML file, with no server or network"],
  solution: ["Worked solution", "Every step, as a page to print"],
  latex: ["LaTeX", "The same solution, to edit"],
  csv: ["Steps as CSV", "For a spreadsheet"],
  python: ["Python", "The lines that reproduce this run"],
  lesson: ["Lesson file", "Data and settings, to open in mlviz"],
};

/**
 * @param {string} name
 * @param {Blob} blob
 */
function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {{name: string, url: string}} file from Python, as a data URL */
const downloadReply = async ({ name, url }) => download(name, await (await fetch(url)).blob());

export class ShareDialog {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.status = el("p.status", { role: "status" });
    this.linkBox = el("div.link");
    this.whole = el("input", { type: "checkbox", checked: "" });
    const button = (label, help, work) =>
      el(
        "button.export",
        { onclick: () => this.attempt(work) },
        el("strong", {}, label),
        el("span", {}, help),
      );
    const pictures = [
      button("PNG", "This step", () => this.savePicture("png")),
      button("SVG", "This step, sharp at any size", () => this.savePicture("svg")),
      player.ask && button("GIF", `The run, in up to ${MOST_GIF_FRAMES} frames`, () => this.saveGif()),
    ];
    const files = Object.entries(FROM_PYTHON).map(([kind, words]) =>
      button(...words, async () => downloadReply(await player.ask({ kind, step: player.clock.step }))),
    );
    this.element = el(
      "dialog.share",
      { "aria-label": "Share and export" },
      el("button.chip.close", { onclick: () => this.element.close() }, "Close"),
      ...(player.ask ? [el("h2", {}, "Link to this step"), this.linkBox] : []),
      el("h2", {}, "Pictures"),
      el("div.exports", {}, ...pictures),
      el("label", {}, this.whole, " With the sentence and the working"),
      ...(player.ask ? [el("h2", {}, "Files"), el("div.exports", {}, ...files)] : []),
      this.status,
    );
  }

  open() {
    const { player } = this;
    player.clock.playing = false;
    player.redraw();
    this.linkBox.replaceChildren();
    this.element.showModal();
    if (!player.ask) return;
    this.attempt(async () =>
      this.showLink(await player.ask({ kind: "link", step: player.clock.step, page: location.href })),
    );
  }

  /** @param {{link?: string, qr?: string, note: string}} reply */
  showLink({ link, qr, note }) {
    const words = el("p", {}, note);
    if (!link) return this.linkBox.replaceChildren(words);
    const box = el("textarea", { readonly: "", "aria-label": "Link", rows: 4 }, link);
    const copy = () => {
      box.select();
      // The newer clipboard API is missing on plain http, which is what a classroom uses.
      this.status.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy.";
    };
    const code =
      qr &&
      el("img", {
        src: qr,
        alt: "QR code of the link",
        title: "Click to enlarge",
        onclick: () => code.classList.toggle("large"),
      });
    return this.linkBox.replaceChildren(
      el("div", {}, box, el("button.chip", { onclick: copy }, "Copy link"), words),
      code || "",
    );
  }

  /** @param {() => Promise<void>} work */
  async attempt(work) {
    this.status.textContent = "Working…";
    try {
      await work();
      this.status.textContent = "";
    } catch (error) {
      this.status.textContent = error.message;
    }
  }

  still() {
    const { stage, stages, pin } = this.player;
    const main = [...stage.element.querySelectorAll(".panel")].find((panel) => panel.checkVisibility());
    return new Still(this.whole.checked ? stages : main, [stage, pin.stage]);
  }

  /** @param {"png"|"svg"} kind */
  async savePicture(kind) {
    const { scene, clock } = this.player;
    const name = `${scene.title.toLowerCase().replace(/\W+/g, "-")}-step-${clock.step}.${kind}`;
    if (kind === "svg") download(name, new Blob([await this.still().svg()], { type: "image/svg+xml" }));
    else (await this.still().canvas(2)).toBlob((blob) => download(name, blob));
  }

  async saveGif() {
    const { player } = this;
    const { step, last } = player.clock;
    const count = Math.min(last + 1, MOST_GIF_FRAMES);
    const frames = [];
    for (let frame = 0; frame < count && this.element.open; frame++) {
      this.status.textContent = `Drawing frame ${frame + 1} of ${count}…`;
      await player.drawStep(Math.round((frame * last) / Math.max(1, count - 1)));
      const still = this.still();
      frames.push((await still.canvas(Math.min(1, 1200 / still.frame.width))).toDataURL());
    }
    await player.drawStep(step);
    if (frames.length === count) await downloadReply(await player.ask({ kind: "gif", frames }));
  }
}
