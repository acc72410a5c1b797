// Drawing a panel. The server's shapes have integer coordinates up to `data.canvasSize`, y upwards.
function createShapes({ fills, outlines, ...rest }) {
  const createPath = (polylines) => {
    const path = new Path2D();
    for (const line of polylines) {
      path.moveTo(line[0], line[1]);
      for (let index = 2; index < line.length; index += 2) path.lineTo(line[index], line[index + 1]);
    }
    return path;
  };
  const paths = fills.map(({ colour, rings }) => ({ colour, path: createPath(rings) }));
  return { ...rest, fills: paths, outline: createPath(outlines) };
}

function drawPanel(canvas, data, shapes) {
  const size = canvas.clientWidth;
  const pixelSize = Math.round(size * devicePixelRatio);
  if (!size) return;
  if (canvas.width !== pixelSize) canvas.width = canvas.height = pixelSize;
  if (canvas.dataset.tool !== painter.tool) canvas.dataset.tool = painter.tool;
  const context = canvas.getContext("2d");
  const { color: foreground, backgroundColor: background, fontFamily } = getComputedStyle(canvas);
  const view = { size, foreground, background, fontFamily, canvasSize: data.canvasSize };
  const drawLayer = (context, draw, ...parameters) => {
    context.save();
    context.scale(pixelSize / size, pixelSize / size);
    context.lineJoin = "round";
    draw({ ...view, context }, ...parameters);
    context.restore();
  };
  // Copies the bitmap in `cache`, which `draw` renews only if one of `inputs` has changed.
  const copyLayer = (cache, inputs, draw) => {
    const key = [pixelSize, foreground, ...inputs];
    if (key.some((value, index) => value !== cache.key?.[index])) {
      cache.key = key;
      cache.bitmap ??= document.createElement("canvas");
      cache.bitmap.width = cache.bitmap.height = pixelSize;
      draw(cache.bitmap.getContext("2d"));
    }
    context.drawImage(cache.bitmap, 0, 0);
  };
  context.reset();
  copyLayer((canvas.regionLayer ??= {}), [data, JSON.stringify(painter.data.axes)], (layer) => {
    if (shapes) drawLayer(layer, drawRegions, shapes, data.isPending ? 0.45 : 1);
    drawLayer(layer, drawAxes);
  });
  copyLayer(painter.pointLayer, [painter.frameCount], (layer) => drawLayer(layer, drawPoints));
  if (painter.highlight) drawLayer(context, drawHighlight, Boolean(data.viewer));
  if (painter.cursor) drawLayer(context, drawCursor);
}

function drawRegions({ context, size, foreground, canvasSize }, shapes, opacity) {
  const scale = size / canvasSize;
  context.transform(scale, 0, 0, -scale, 0, size);
  context.globalAlpha = opacity;
  for (const { colour, path } of shapes.fills) {
    context.fillStyle = colour;
    context.fill(path, "evenodd");
  }
  context.globalAlpha = 0.7 * opacity;
  context.strokeStyle = foreground;
  context.lineWidth = 1.25 / scale;
  context.stroke(shapes.outline);
}

function drawAxes({ context, size, foreground, fontFamily }) {
  const [x, y] = painter.data.axes;
  const MARGIN = 4;
  Object.assign(context, { fillStyle: foreground, globalAlpha: 0.7, font: `11px ${fontFamily}` });
  const write = (text, left, top, textAlign, textBaseline) =>
    Object.assign(context, { textAlign, textBaseline }).fillText(text, left, top);
  const xNameLeft = size - context.measureText(x.name).width - 2 * MARGIN;
  for (const [fraction, text] of x.ticks) {
    const [left, halfWidth] = [fraction * size, context.measureText(text).width / 2];
    context.fillRect(left - 0.5, size - 3, 1, 3);
    if (left > halfWidth + MARGIN && left + halfWidth < xNameLeft) write(text, left, size - MARGIN, "center", "bottom");
  }
  for (const [fraction, text] of y.ticks) {
    const top = (1 - fraction) * size;
    context.fillRect(0, top - 0.5, 3, 1);
    if (top > 22 && top < size - 20) write(text, MARGIN + 1, top, "left", "middle");
  }
  context.font = `600 11px ${fontFamily}`;
  write(x.name, size - MARGIN - 1, size - MARGIN, "right", "bottom");
  write(y.name, MARGIN + 1, MARGIN, "left", "top");
}

function drawPoints({ context, size, background }) {
  const { points, data } = painter;
  const radius = Math.min(Math.max(size / 72, 2.6), 5) * (points.length > 3 * 600 ? 0.8 : 1);
  // Copying a sprite is several times faster than filling and stroking a circle.
  const side = Math.ceil(2 * (radius + 1) * devicePixelRatio);
  const sprites = data.classes.map(({ colour }) => getSprite(colour, background, radius, side));
  const width = side / devicePixelRatio;
  const [xScale, yScale] = data.axes.map((axis) => size / axis.stepCount);
  for (let index = 0; index < points.length; index += 3) {
    const [left, top] = [points[index] * xScale - width / 2, size - points[index + 1] * yScale - width / 2];
    context.drawImage(sprites[points[index + 2]], left, top, width, width);
  }
}

const spriteCache = new Map();

function getSprite(colour, outline, radius, side) {
  const key = `${colour} ${outline} ${side}`;
  if (!spriteCache.has(key)) {
    const sprite = Object.assign(document.createElement("canvas"), { width: 2 * side, height: 2 * side });
    const context = sprite.getContext("2d");
    for (const [fillStyle, margin] of [[outline, 0.6], [colour, -0.3]]) {
      context.beginPath();
      context.arc(side, side, 2 * (radius + margin) * devicePixelRatio, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle }).fill();
    }
    spriteCache.set(key, sprite);
  }
  return spriteCache.get(key);
}

function drawHighlight({ context, size, foreground, background, canvasSize }, isOwnTree) {
  const [left, bottom, right, top] = painter.highlight.map((value) => 1 + (value * (size - 2)) / canvasSize);
  const box = [left, size - top, right - left, top - bottom];
  if (isOwnTree) {
    context.rect(0, 0, size, size);
    context.rect(...box);
    Object.assign(context, { fillStyle: background, globalAlpha: 0.72 }).fill("evenodd");
  } else context.setLineDash([4, 3]);
  Object.assign(context, { strokeStyle: foreground, globalAlpha: isOwnTree ? 1 : 0.6, lineWidth: isOwnTree ? 2.5 : 1 });
  context.strokeRect(...box);
}

function drawCursor({ context, size, foreground }) {
  const { cursor, tool } = painter;
  const grabbedIndex = tool === "move" ? painter.findGrabbedIndex(cursor) : -1;
  const [x, y] = grabbedIndex < 0 ? cursor : painter.getPosition(grabbedIndex);
  const radius = { paint: 0.04, erase: painter.ERASER_RADIUS, move: grabbedIndex < 0 ? 0.01 : 0.03 }[tool];
  context.arc(x * size, (1 - y) * size, radius * size, 0, 2 * Math.PI);
  if (tool === "paint") {
    Object.assign(context, { fillStyle: painter.data.classes[painter.label].colour, globalAlpha: 0.45 }).fill();
  }
  if (tool === "erase") context.setLineDash([4, 3]);
  Object.assign(context, { strokeStyle: foreground, globalAlpha: 0.9, lineWidth: 1.5 }).stroke();
}
