/**
 * On a large screen or a stage, CSS enlarges a plot as it is. Vega does not know of that,
 * so this gives its canvas the extra pixels, and its pointer the right place.
 * @param {any} view a Vega view
 */
export async function followZoom(view) {
  const { _renderer: renderer, _handler: handler } = view;
  const canvas = renderer.canvas();
  const zoom = () => {
    const plot = canvas.closest(".plot");
    return Number(plot && getComputedStyle(plot).zoom) || 1;
  };
  const [resize, pickEvent] = [renderer.resize.bind(renderer), handler.pickEvent.bind(handler)];

  renderer.resize = (width, height, origin, ...rest) => {
    resize(width, height, origin, ...rest);
    const ratio = devicePixelRatio * zoom();
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const context = Object.assign(canvas.getContext("2d"), { pixelRatio: ratio });
    context.setTransform(ratio, 0, 0, ratio, ratio * origin[0], ratio * origin[1]);
    return renderer;
  };
  handler.pickEvent = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return pickEvent({ clientX: left + (clientX - left) / zoom(), clientY: top + (clientY - top) / zoom() });
  };
  if (zoom() === 1) return;
  view._resize = 1; // the first picture was drawn before this could be set up
  await view.runAsync();
}
