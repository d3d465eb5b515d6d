// Paints the server's shapes on a canvas that lies over the video. analysis/overlay.py describes them.

/** @typedef {{kind: string, points: number[], colours: string[], width: number, text?: string}} Shape */
/** @typedef {Record<string, Shape[]>} Layers */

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
  const unit = Math.max(width, height) / 1000;
  for (const [name, shapes] of Object.entries(layers)) {
    if (hidden.has(name)) continue;
    for (const shape of shapes) {
      // Points are mirrored, not the canvas, so that text stays readable.
      const points = shape.points.map((value, index) => (mirrored && index % 2 === 0 ? width - value : value));
      const paint = shape.kind === "text" ? paintText : shape.kind === "dots" ? paintDots : paintLine;
      paint(context, shape, points, shape.width * unit);
    }
  }
  context.restore();
}

/** @typedef {(context: CanvasRenderingContext2D, shape: Shape, points: number[], size: number) => void} Painter */

/** @type {Painter} */
function paintLine(context, { colours }, points, size) {
  context.lineWidth = size;
  for (let index = 0; index + 3 < points.length; index += 2) {
    context.strokeStyle = colours[(index / 2) % colours.length];
    context.beginPath();
    context.moveTo(points[index], points[index + 1]);
    context.lineTo(points[index + 2], points[index + 3]);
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
function paintText(context, { colours, text = "" }, [x, y], size) {
  context.font = `600 ${size}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  const length = context.measureText(text).width + size;
  context.fillStyle = colours[0];
  context.beginPath();
  context.roundRect(x - length / 2, y + 0.8 * size, length, 1.6 * size, size / 3);
  context.fill();
  context.fillStyle = "#000";
  context.fillText(text, x, y + 1.6 * size);
}
