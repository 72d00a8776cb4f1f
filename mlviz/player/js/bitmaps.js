const FEWEST_TO_KEEP = 60;

/**
 * Vega repaints every mark that a moving one overlaps, so a turning boundary repaints all the points.
 * This has its canvas renderer keep a bitmap of each large mark for as long as that mark stays as it is.
 * @param {any} view a Vega view
 */
export function keepStillMarks(view) {
  const renderer = view._renderer;
  const [dirty, draw, resize] = ["dirty", "draw", "resize"].map((name) => renderer[name].bind(renderer));
  /** @type {WeakMap<object, {paints: number, bitmap?: OffscreenCanvas}>} */
  let kept = new WeakMap();

  renderer.dirty = (item) => {
    kept.delete(item.mark);
    dirty(item);
  };
  renderer.resize = (...size) => {
    kept = new WeakMap();
    return resize(...size);
  };
  renderer.draw = (context, mark, bounds) => {
    if (mark.marktype === "group" || mark.items.length < FEWEST_TO_KEEP) return draw(context, mark, bounds);
    if (!kept.has(mark)) kept.set(mark, { paints: 0 });
    const state = kept.get(mark);
    // A mark that changes on every other frame would only pay for bitmaps that it never uses.
    if (++state.paints < 4) return draw(context, mark, bounds);
    if (!state.bitmap) {
      state.bitmap = new OffscreenCanvas(context.canvas.width, context.canvas.height);
      const pen = Object.assign(state.bitmap.getContext("2d"), { pixelRatio: context.pixelRatio });
      pen.setTransform(context.getTransform());
      draw(pen, mark);
    }
    context.save();
    context.resetTransform();
    context.globalAlpha = 1;
    context.drawImage(state.bitmap, 0, 0);
    return context.restore();
  };
}
