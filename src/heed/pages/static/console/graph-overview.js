// Working memory from too far to read: a plan of blocks and straight lines, which is squeezed in
// height alone so that a tall graph does not shrink to a thread.

/** Draw a scene, as `Painter.paint` takes it, with the context in the layout's coordinates. */
export function paintOverview(context, { ink, faint, curve }, scene) {
  const { layout, memory, hues, selected, view } = scene;
  const line = ({ through }, strokeStyle, globalAlpha, pixels) => {
    const [from, to] = [through[0], through.at(-1)];
    context.beginPath();
    context.moveTo(from.now.x + from.width, from.now.y);
    context.lineTo(to.now.x, to.now.y);
    context.save();
    context.resetTransform(); // or the squeeze would thin the level lines
    Object.assign(context, { strokeStyle, globalAlpha, lineWidth: pixels }).stroke();
    context.restore();
  };
  const open = layout.routes.filter(({ edge }) => edge.open);
  for (const route of open) line(route, curve, 0.35, 1);
  for (const route of open.filter(({ edge }) => memory.attended.has(edge))) {
    line(route, hues.get(route.edge.child), 1, 2.5 * devicePixelRatio);
  }
  for (const [node, { now, width, height }] of layout.cards) {
    const marked = hues.has(node) || node.name === selected;
    const tall = marked ? Math.max(height, 7 / view.scale) : height / (node.released ? 1 : 2);
    context.fillStyle = hues.get(node) ?? (marked ? ink : node.released ? curve : faint);
    context.globalAlpha = marked ? 1 : node.released ? 0.55 : 0.2;
    context.fillRect(now.x, now.y - tall / 2, width, tall);
  }
}
