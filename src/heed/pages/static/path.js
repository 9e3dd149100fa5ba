// Painting the path. `project` takes {x, y} in metres to [right, down] in pixels.

import { element, swatch } from "./dom.js";
import { lastAt } from "./numbers.js";

/** How the start of each span of a lane is marked. */
const MARKS = {
  guard: { label: "guard", shape: "M-3.5 -3.5l7 7m0 -7l-7 7", sign: "✕" },
  partings: { label: "parting", shape: "M0 -5l5 5l-5 5l-5 -5z", sign: "◇" },
};
/** Pixels; the side of a square that holds one mark at most. */
const MARK_ROOM = 14;
/** Seconds beyond which a path crosses itself so often that it is drawn thinner. */
const LONG_RUN = 600;
const ARROW = new Path2D("M11 0L-7 7.5L-3.5 0L-7 -7.5z");

/** Paint an arrowhead at a pose, {x, y, yaw}. It reaches 11 pixels ahead, times `size`. */
export function paintHeading(context, { project, colours }, pose, size = 1) {
  context.save();
  context.translate(...project(pose));
  context.rotate(-pose.yaw);
  context.scale(size, size);
  const [fillStyle, strokeStyle] = [colours.ink, colours.card];
  Object.assign(context, { fillStyle, strokeStyle, lineWidth: 4, lineJoin: "round" });
  context.stroke(ARROW);
  context.fill(ARROW);
  context.restore();
}

/** Paint the path in its winners' colours from a time on, and return its legend of signs and names. */
export function paintPath(context, history, project, colours, since) {
  if (!history.path.times.length) return [];
  const legend = [];
  const width = history.end - since > LONG_RUN ? 1.75 : 3;
  const stroke = (shape, strokeStyle, lineWidth) =>
    Object.assign(context, { strokeStyle, lineWidth }).stroke(shape);
  const recent = (rows) => rows.map((row) => after(row, since)).filter((row) => row.times.length);
  context.lineCap = context.lineJoin = "round";

  // The briefest winners come last, so that they lie on top.
  const drivers = recent(history.longestFirst("wheels"));
  const whole = traced(history, project, { times: [since], stops: [history.end] });
  stroke(whole, drivers.length ? colours.faint : colours.accent, drivers.length ? 1 : width);
  for (const row of drivers) {
    const colour = history.nodeColour(row.name);
    stroke(traced(history, project, row), colour, width);
    if (history.hasColour(row.name)) legend.push([swatch(colour), row.name]);
  }
  if (legend.length < drivers.length) {
    legend.push([swatch(history.nodeColour(null)), "other, or nobody"]);
  }
  for (const row of recent(history.rows("takeover"))) {
    const shape = traced(history, project, row);
    stroke(shape, colours.ink, 7);
    stroke(shape, colours.card, 3);
    legend.push([swatch(colours.ink, "swatch hollow"), row.name]);
  }
  for (const [key, { label, shape, sign }] of Object.entries(MARKS)) {
    const starts = recent(history.rows(key)).flatMap((row) => row.times);
    const places = starts.map((time) => project(history.poseAt(time)));
    const marks = stamped(new Path2D(shape), places);
    stroke(marks, colours.card, 4);
    stroke(marks, colours.ink, 1.5);
    if (starts.length) legend.push([element("b", {}, sign), label]);
  }
  return legend;
}

/** Return a row without what its spans cover before a time. */
function after({ name, times, stops }, since) {
  const first = stops.findLastIndex((stop) => stop < since) + 1;
  const starts = times.slice(first).map((time) => Math.max(time, since));
  return { name, times: starts, stops: stops.slice(first) };
}

/** Return the parts of the path that were driven during some spans. */
function traced(history, project, { times: starts, stops }) {
  const [shape, { times, x, y }] = [new Path2D(), history.path];
  starts.forEach((start, span) => {
    shape.moveTo(...project(history.poseAt(start)));
    for (let i = lastAt(times, start) + 1; times[i] < stops[span]; i++) {
      shape.lineTo(...project({ x: x[i], y: y[i] }));
    }
    const [right, down] = project(history.poseAt(stops[span]));
    shape.lineTo(right + 0.01, down); // a line of no length would not be drawn
  });
  return shape;
}

function stamped(shape, places) {
  const square = (place) => place.map((pixels) => Math.round(pixels / MARK_ROOM)).join();
  const marks = new Path2D();
  for (const place of new Map(places.map((each) => [square(each), each])).values()) {
    marks.addPath(shape, new DOMMatrix().translate(...place));
  }
  return marks;
}
