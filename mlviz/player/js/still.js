/** A still picture of what is on screen, as a list of shapes that becomes an SVG or a canvas. */

/**
 * @param {Text} node
 * @returns {{text: string, box: DOMRect}[]} one for each line that it wraps to
 */
function textLines(node) {
  const range = document.createRange();
  const lines = [];
  for (const word of node.data.matchAll(/\S+/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && Math.abs(line.box.top - box.top) < 2) {
      line.text += ` ${word[0]}`;
      line.box.width = box.right - line.box.left;
    } else lines.push({ text: word[0], box });
  }
  return lines;
}

/**
 * @param {Element} element
 * @param {DOMRect} clip what its scrolling ancestors let through
 * @param {Map<Element, any>} plots the panel behind each plot
 * @returns {Generator<Record<string, any>>}
 */
function* shapesIn(element, clip, plots) {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  if (!element.checkVisibility({ visibilityProperty: true }) || element.matches(".tools, .tab-list")) return;
  if (box.bottom <= clip.top || box.top >= clip.bottom) return;
  const fill = style.color;
  if (style.backgroundColor !== "rgba(0, 0, 0, 0)") {
    yield { kind: "rect", box, fill: style.backgroundColor, radius: parseFloat(style.borderTopLeftRadius) };
  }
  const bar = parseFloat(element.style.getPropertyValue("--bar"));
  if (bar)
    yield {
      kind: "rect",
      box: new DOMRect(box.x, box.y + 4, (box.width * bar) / 100, box.height - 8),
      fill: style.getPropertyValue("--model"),
      radius: 0,
      opacity: 0.3,
    };
  if (plots.has(element)) return yield { kind: "plot", box, panel: plots.get(element) };
  if (element.matches("svg"))
    return yield {
      kind: "glyph",
      box,
      fill,
      path: element.firstChild.getAttribute("d"),
      opacity: Number(style.opacity),
    };
  if (element.matches("mfrac")) {
    const [top, bottom] = [...element.children].map((part) => part.getBoundingClientRect());
    yield {
      kind: "rect",
      box: new DOMRect(box.x + 1, (top.bottom + bottom.top) / 2 - 0.5, box.width - 2, 1),
      fill,
      radius: 0,
    };
  }
  if (element.matches("msqrt")) {
    const inside = element.firstChild.getBoundingClientRect().left;
    yield {
      kind: "stroke",
      fill,
      points: [
        [box.left, box.bottom - 9],
        [box.left + 4, box.bottom],
        [inside - 1, box.top + 1],
        [box.right, box.top + 1],
      ],
    };
  }
  for (const node of element.childNodes) {
    if (node.nodeType === Node.ELEMENT_NODE)
      yield* shapesIn(node, element.matches(".scrolls") ? box : clip, plots);
    if (node.nodeType !== Node.TEXT_NODE) continue;
    const slanted =
      style.fontStyle === "italic" || (element.matches("mi:not([mathvariant])") && node.length === 1);
    const font = {
      size: parseFloat(style.fontSize),
      weight: style.fontWeight,
      style: slanted ? "italic" : "normal",
      family: style.fontFamily,
    };
    const turned = style.writingMode !== "horizontal-tb";
    // A token of a formula sits on its own baseline, and its box is only as tall as its ink.
    const lines =
      element.closest("math") || turned || style.textOverflow === "ellipsis"
        ? [{ text: node.data, box }]
        : textLines(node);
    for (const line of lines) {
      if (line.box.bottom <= clip.bottom + 2 && line.box.top >= clip.top - 2)
        yield { kind: "text", ...line, fill, font, turned };
    }
  }
  return undefined;
}

export class Still {
  /**
   * @param {HTMLElement} element the stage, or one panel of it
   * @param {import("./stage.js").Stage[]} stages
   */
  constructor(element, stages) {
    const panels = stages
      .flatMap((stage) => stage.panels.map(({ panel }) => panel))
      .filter((panel) => panel.picture);
    const box = element.getBoundingClientRect();
    const margin = 12;
    this.frame = new DOMRect(
      box.x - margin,
      box.y - margin,
      Math.ceil(box.width) + 2 * margin,
      Math.ceil(box.height) + 2 * margin,
    );
    const paper = { kind: "rect", box: this.frame, fill: stages[0].host.palette.paper, radius: 0 };
    this.shapes = [paper, ...shapesIn(element, box, new Map(panels.map((panel) => [panel.element, panel])))];
    this.ruler = new OffscreenCanvas(1, 1).getContext("2d");
  }

  /**
   * @param {Record<string, any>} shape some text
   * @returns {{font: string, x: number, y: number, width: number}} where its middle meets its baseline
   */
  place({ text, box, font, turned }) {
    this.ruler.font = `${font.style} ${font.weight} ${font.size}px ${font.family}`;
    const size = this.ruler.measureText(text);
    const height = turned ? box.width : box.height;
    const tight = height < size.fontBoundingBoxAscent + size.fontBoundingBoxDescent - 4;
    const [up, down] = tight
      ? [size.actualBoundingBoxAscent, size.actualBoundingBoxDescent]
      : [size.fontBoundingBoxAscent, size.fontBoundingBoxDescent];
    const [x, y, drop] = [box.x + box.width / 2, box.y + box.height / 2, (up - down) / 2];
    const width = Math.min(size.width, turned ? box.height : box.width + 2);
    return { font: this.ruler.font, width, x: x + (turned ? drop : 0), y: y + (turned ? 0 : drop) };
  }

  /**
   * @param {number} scale
   * @returns {Promise<HTMLCanvasElement>}
   */
  async canvas(scale) {
    const { x, y, width, height } = this.frame;
    const canvas = Object.assign(document.createElement("canvas"), {
      width: width * scale,
      height: height * scale,
    });
    const pen = canvas.getContext("2d");
    for (const shape of this.shapes) {
      const { kind, box } = shape;
      pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
      Object.assign(pen, {
        fillStyle: shape.fill,
        strokeStyle: shape.fill,
        globalAlpha: shape.opacity ?? 1,
        textAlign: "center",
      });
      pen.beginPath();
      if (kind === "rect") pen.roundRect(box.x, box.y, box.width, box.height, shape.radius);
      if (kind === "rect") pen.fill();
      if (kind === "stroke") pen.stroke(new Path2D(`M${shape.points.join("L")}`));
      if (kind === "glyph") {
        pen.transform(box.width / 2.8, 0, 0, box.height / 2.8, box.x + box.width / 2, box.y + box.height / 2);
        pen.fill(new Path2D(shape.path));
      }
      if (kind === "text") {
        const placed = this.place(shape);
        pen.font = placed.font;
        pen.translate(placed.x, placed.y);
        if (shape.turned) pen.rotate(-Math.PI / 2);
        pen.fillText(shape.text, 0, 0, placed.width);
      }
      if (kind !== "plot") continue;
      for (const { image, box: where } of await shape.panel.picture("canvas", scale)) {
        pen.drawImage(image, where.x, where.y, where.width, where.height);
      }
    }
    return canvas;
  }

  /** @returns {Promise<string>} */
  async svg() {
    const make = (tag, attributes, text = "") => {
      const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [name, value] of Object.entries(attributes))
        if (value !== undefined) element.setAttribute(name, value);
      element.textContent = text;
      return element;
    };
    const at = ({ x, y, width, height }) => ({ x, y, width, height });
    const { x, y, width, height } = this.frame;
    const svg = make("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height });
    for (const shape of this.shapes) {
      const { kind, box, opacity, font } = shape;
      const fill = shape.fill && this.plainColour(shape.fill);
      if (kind === "rect") svg.append(make("rect", { ...at(box), rx: shape.radius, fill, opacity }));
      if (kind === "stroke")
        svg.append(make("polyline", { points: shape.points.join(" "), stroke: fill, fill: "none" }));
      if (kind === "glyph")
        svg
          .appendChild(make("svg", { ...at(box), viewBox: "-1.4 -1.4 2.8 2.8" }))
          .append(make("path", { d: shape.path, fill, opacity }));
      if (kind === "text") {
        const placed = this.place(shape);
        const position = {
          transform: `translate(${placed.x} ${placed.y}) rotate(${shape.turned ? -90 : 0})`,
          x: -placed.width / 2,
        };
        const face = {
          "font-size": font.size,
          "font-weight": font.weight,
          "font-style": font.style,
          "font-family": font.family,
        };
        // The reader may lack these fonts, so each piece of text is held to its width.
        svg.append(
          make(
            "text",
            { ...position, ...face, fill, textLength: placed.width, lengthAdjust: "spacingAndGlyphs" },
            shape.text,
          ),
        );
      }
      if (kind !== "plot") continue;
      for (const { image, box: where } of await shape.panel.picture("svg", 2)) {
        const drawn =
          typeof image === "string" &&
          new DOMParser().parseFromString(image, "image/svg+xml").documentElement;
        const layer = svg.appendChild(
          drawn || make("image", { href: image.src ?? image.toDataURL(), preserveAspectRatio: "none" }),
        );
        for (const [name, value] of Object.entries(at(where))) layer.setAttribute(name, value);
      }
    }
    return new XMLSerializer().serializeToString(svg);
  }

  /**
   * @param {string} colour
   * @returns {string} as rgb(), since drawing programs do not read CSS's newer notations
   */
  plainColour(colour) {
    const parts = colour.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);
    return parts ? `rgb(${parts.slice(1).map((part) => Math.round(part * 255))})` : colour;
  }
}
