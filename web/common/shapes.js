// Paints the server's shapes on a canvas that lies over the video. analysis/overlay.py describes them.

/** @typedef {{kind: string, points: number[], colours: string[], width: number, text?: string, row?: number}} Shape */
/** @typedef {Record<string, Shape[]>} Layers */

// In CSS pixels, so that shapes can be made out on a phone.
const SMALLEST = { line: 1.5, dots: 3.5, text: 13 };
const SMALLEST_UNIT = 0.65;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layers} layers
 * @param {{width: number, height: number, mirrored?: boolean, hidden?: Set<string>}} picture
 *   The size that the shapes are measured in; it is stretched over the whole canvas.
 */
export function paintShapes(context, layers, { width, height, mirrored = false, hidden = new Set() }) {
  context.save();
  context.scale(context.canvas.width / width, context.canvas.height / height);
  context.lineCap = context.lineJoin = "round";
  const pixel = (width * devicePixelRatio) / context.canvas.width;
  const unit = Math.max(width / 1000, height / 1000, SMALLEST_UNIT * pixel);
  for (const [name, shapes] of Object.entries(layers)) {
    if (hidden.has(name)) continue;
    for (const shape of shapes) {
      // Points are mirrored, not the canvas, so that text stays readable.
      const points = shape.points.map((value, index) => (mirrored && index % 2 === 0 ? width - value : value));
      const kind = /** @type {keyof PAINTERS} */ (shape.kind);
      PAINTERS[kind](context, shape, points, Math.max(shape.width * unit, SMALLEST[kind] * pixel), [width, height]);
    }
  }
  context.restore();
}

/** @typedef {(context: CanvasRenderingContext2D, shape: Shape, points: number[], size: number, room: number[]) => void} Painter */

const PAINTERS = { line: paintLine, dots: paintDots, text: paintText };

/** One stroke for each colour, which is far quicker than one for each piece. @type {Painter} */
function paintLine(context, { colours }, points, size) {
  context.lineWidth = size;
  for (const colour of new Set(colours)) {
    context.strokeStyle = colour;
    context.beginPath();
    for (let index = 0, reached = -1; index + 3 < points.length; index += 2) {
      if (colours[(index / 2) % colours.length] !== colour) continue;
      if (reached !== index) context.moveTo(points[index], points[index + 1]);
      context.lineTo(points[(reached = index + 2)], points[index + 3]);
    }
    context.stroke();
  }
}

/** @type {Painter} */
function paintDots(context, { colours }, points, size) {
  context.fillStyle = colours[0];
  context.beginPath();
  for (let index = 0; index < points.length; index += 2) {
    context.moveTo(points[index], points[index + 1]);
    context.arc(points[index], points[index + 1], size / 2, 0, 2 * Math.PI);
  }
  context.fill();
}

/** @type {Painter} */
function paintText(context, { colours, text = "", row = 0 }, [x, y], size, [width, height]) {
  context.font = `600 ${size}px Inter, system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  const [length, tall, pitch] = [Math.min(context.measureText(text).width + size, width), 1.5 * size, 1.8 * size];
  const left = Math.max(0, Math.min(x - length / 2, width - length));
  const top = Math.max(0, Math.min(y + 0.15 * size + row * pitch, height - tall - Math.max(row, 0) * pitch));
  context.fillStyle = colours[0];
  context.beginPath();
  context.roundRect(left, top, length, tall, size / 3);
  context.fill();
  context.fillStyle = "#000";
  context.fillText(text, left + length / 2, top + 0.53 * tall, length - size / 2);
}
