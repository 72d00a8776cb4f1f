/** What the pointer does on a view: select, scrub, pan, zoom, drag a point, or click for Python. */
import { nearestStep } from "./moment.js";

const [REACH, SLOP] = [14, 4];

/** @param {import("./view.js").ViewPanel} view */
export function listenToPointer(view) {
  const { panel, stage, plot } = view;
  const { send } = stage.host;
  let press = null;

  const pixelOf = (event) => {
    const box = plot.getBoundingClientRect();
    const scale = box.width / plot.clientWidth;
    return [
      (event.clientX - box.left) / scale - view.padding.left,
      (event.clientY - box.top) / scale - view.padding.top,
    ];
  };
  const pointAt = (pixel) => {
    const [x, y] = view.chart.camera.toData(pixel);
    return { x, y };
  };
  const selection = () => {
    const value = view.chart.pointed?.[panel.selects];
    return value === undefined ? {} : { [panel.selects]: value };
  };
  const handleNear = (pixel) => {
    const table = view.tool === undefined ? send && panel.drags : "points";
    if (!table) return null;
    let [nearest, least] = [null, REACH];
    for (const row of stage.scene.tables[panel.tables[table]].rows(view.moment)) {
      const [x, y] = view.chart.camera.toPixel([row.x, row.y]);
      const distance = Math.hypot(x - pixel[0], y - pixel[1]);
      if (distance < least) [nearest, least] = [{ table, id: row.id }, distance];
    }
    return nearest;
  };
  const scrub = (pixel) =>
    stage.host.scrub(nearestStep(stage.scene, panel.scrubs, pointAt(pixel).x, view.moment.knob));
  const edit = (action, details) => send({ name: "edit", action, editable: panel.editable, ...details });

  const dropped = (handle, pixel) => {
    if (view.tool === undefined) send({ name: handle.table, id: handle.id, ...pointAt(pixel) });
    else edit("move", { id: handle.id, ...pointAt(pixel) });
  };
  const clicked = (handle, pixel) => {
    if (pixel.some((value, side) => value < 0 || value > view.chart.camera.size[side])) return;
    if (view.tool === null) {
      if (handle) edit("remove", { id: handle.id });
    } else if (view.tool !== undefined) edit("add", { label: view.tool, ...pointAt(pixel) });
    else if (panel.click && send) send({ name: panel.click, id: view.chart.pointed?.id, ...pointAt(pixel) });
    else if (panel.selects) stage.toggleChoice(selection());
  };

  plot.onpointerdown = (event) => {
    if (event.button) return;
    const pixel = pixelOf(event);
    press = { start: pixel, pixel, handle: handleNear(pixel), moved: false };
    if (panel.scrubs && !press.handle) scrub(pixel);
  };
  plot.onpointermove = (event) => {
    if (!view.moment) return;
    const pixel = pixelOf(event);
    if (!event.buttons) press = null;
    if (!press) {
      if (panel.selects) stage.hover(selection());
      plot.classList.toggle("on-handle", Boolean(handleNear(pixel)));
      return;
    }
    press.moved ||= Math.hypot(pixel[0] - press.start[0], pixel[1] - press.start[1]) > SLOP;
    if (press.moved) plot.setPointerCapture(event.pointerId);
    if (press.handle && press.moved) view.dragged = { ...press.handle, ...pointAt(pixel) };
    else if (panel.scrubs) scrub(pixel);
    else if (panel.zoom) view.chart.camera.pan(pixel.map((value, side) => value - press.pixel[side]));
    press.pixel = pixel;
    stage.host.redraw();
  };
  plot.onpointerup = (event) => {
    if (press?.moved && press.handle) dropped(press.handle, pixelOf(event));
    else if (press && !press.moved) clicked(press.handle, pixelOf(event));
    press = null;
  };
  plot.onpointerleave = () => panel.selects && stage.hover({});
  plot.ondblclick = () => {
    const { chart } = view;
    const value = chart.pointed?.[panel.toggles];
    if (value === undefined) return;
    chart.toggled = chart.toggled.includes(value)
      ? chart.toggled.filter((other) => other !== value)
      : [...chart.toggled, value];
    stage.host.redraw();
  };
  if (panel.zoom) {
    plot.onwheel = (event) => {
      event.preventDefault();
      view.chart.camera.magnify(Math.exp(-event.deltaY / 400), pixelOf(event));
      stage.host.redraw();
    };
  }
}
