import { PackedArray } from "./arrays.js";

/**
 * @param {Record<string, any>} field
 * @param {Record<string, string>} palette
 * @returns {Uint32Array} a pixel for each of the 256 byte values
 */
function rampColours({ ramp, tones, opacity }, palette) {
  const colours = new Uint8ClampedArray(1024);
  for (let byte = 0; byte < 256; byte++) {
    const [tone, strength] = {
      diverging: [tones[byte < 128 ? 0 : 1], Math.abs(byte - 127.5) / 127.5],
      sequential: [tones[0], byte / 255],
      classes: [tones[byte >> 4] ?? "rest", (byte & 15) / 15],
    }[ramp];
    const rgb = parseInt(palette[tone].slice(1), 16);
    colours.set([rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255 * strength * opacity], 4 * byte);
  }
  return new Uint32Array(colours.buffer);
}

/** Paints a field's bytes, smoothly scaled, on a canvas that lies under the view. */
export class FieldPainter {
  /**
   * @param {Record<string, any>} field
   * @param {Record<string, string>} palette
   * @param {HTMLCanvasElement} canvas
   */
  constructor(field, palette, canvas) {
    Object.assign(this, { field, canvas, pixels: new PackedArray(field.pixels) });
    this.colours = rampColours(field, palette);
    const [, boxes, height, width] = this.pixels.shape;
    this.image = new ImageData(width, height * boxes);
    this.sheet = new OffscreenCanvas(width, height * boxes);
  }

  /**
   * @param {import("./moment.js").Moment} moment
   * @param {import("./camera.js").Camera} camera
   */
  paint(moment, camera) {
    const [frames, boxes, height, width] = this.pixels.shape;
    const frame = frames > 1 ? moment.get(this.field.at) : 0;
    const version = `${frame} ${camera.size} ${camera.domains()}`;
    if (version === this.version) return;
    this.version = version;
    const target = new Uint32Array(this.image.data.buffer);
    const start = frame * boxes * height * width;
    for (let index = 0; index < target.length; index++)
      target[index] = this.colours[this.pixels.data[start + index]];
    this.sheet.getContext("2d").putImageData(this.image, 0, 0);

    const { canvas } = this;
    if (String([canvas.width, canvas.height]) !== String(camera.size))
      [canvas.width, canvas.height] = camera.size;
    const context = canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    this.field.boxes.forEach(([x0, x1, y0, y1], box) => {
      const [left, first] = camera.toPixel([x0, y0]);
      const [right, last] = camera.toPixel([x1, y1]);
      context.setTransform(right - left, 0, 0, last - first, left, first);
      context.drawImage(this.sheet, 0, box * height, width, height, 0, 0, 1, 1);
    });
  }
}
