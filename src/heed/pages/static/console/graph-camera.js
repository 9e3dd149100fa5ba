// Where the graph is seen from. It frames the graph by itself until a person pans or zooms.

import { DRAG, wheelZoom } from "../dom.js";
import { clamp } from "../numbers.js";

const MARGIN = 6;
/** Zooms: the least that is chosen unasked, the most that is, and the most of all. */
const [READABLE, ROOMY, CLOSEST] = [0.72, 1.35, 3];
/** The zoom down to which a graph that nearly fits is shown whole. */
const SNUG = 0.62;
/** The zoom below which text cannot be read. */
export const LEGIBLE = 0.55;

/** Return a value moved by a share of the way to its goal, or the goal once it is `near`. */
export const ease = (value, goal, share, near) =>
  Math.abs(goal - value) < near ? goal : value + (goal - value) * share;

export class Camera {
  /** The point of the layout in the middle of the stage, and the zoom: {x, y, scale}. */
  now = null;
  /** Whether the last press moved the view, so that it is no click. */
  dragged = false;
  #chosen = null;
  #whole = false;
  #overflows = false;
  #narrowest = LEGIBLE;
  #farthest = READABLE;
  #stage;
  #changed;

  constructor(stage, changed) {
    [this.#stage, this.#changed] = [stage, changed];
    this.#listen();
  }

  /** The zoom from left to right, which stops falling once text cannot be read anyway. */
  get breadth() {
    return Math.max(this.now.scale, this.#narrowest);
  }

  /** Frame the graph again: all of it, or no more than can be read. */
  fit({ whole }) {
    [this.#chosen, this.#whole] = [null, whole];
    this.#changed();
  }

  /** Move a share of the way to the goal, and return whether there is further to go. */
  advance(layout, centre, [width, height], share) {
    const [across, down] = [width - 2 * MARGIN, height - 2 * MARGIN];
    const all = Math.max(Math.min(across / layout.width, down / layout.height, ROOMY), 1e-3);
    this.#narrowest = Math.min(across / layout.width, LEGIBLE);
    this.#farthest = Math.min(all, READABLE);
    const scale = this.#whole || all >= SNUG ? all : clamp(across / layout.width, READABLE, 1);
    const within = (at, size, seen) =>
      size <= seen ? size / 2 : clamp(at, seen / 2, size - seen / 2);
    if (this.#chosen) {
      const { x, y } = this.#chosen; // the graph cannot be pushed out of sight
      Object.assign(this.#chosen, { x: clamp(x, 0, layout.width), y: clamp(y, 0, layout.height) });
    }
    const goal = this.#chosen ?? {
      x: within(centre.x + centre.width / 2, layout.width, across / scale),
      y: within(centre.y, layout.height, down / scale),
      scale,
    };
    const from = this.now ?? goal;
    this.now = {
      x: ease(from.x, goal.x, share, 0.3),
      y: ease(from.y, goal.y, share, 0.3),
      scale: ease(from.scale, goal.scale, share, 0.002),
    };
    this.#overflows = goal.scale > all;
    return Object.keys(goal).some((key) => this.now[key] !== goal[key]);
  }

  /** Zoom about a point, in pixels from the middle of the stage. */
  zoom(factor, [right, down] = [0, 0]) {
    if (!this.now) return;
    const { x, y, scale } = this.now;
    const next = clamp(scale * factor, this.#farthest, CLOSEST);
    const sideways = 1 / this.breadth - 1 / Math.max(next, this.#narrowest);
    this.#jump({ x: x + right * sideways, y: y + down * (1 / scale - 1 / next), scale: next });
  }

  pan(right, down) {
    if (!this.now) return;
    const { x, y, scale } = this.now;
    this.#jump({ x: x + right / this.breadth, y: y + down / scale, scale });
  }

  /** Glide just far enough that a box is in view, and can be read. */
  reveal(box) {
    if (!this.now) return;
    const scale = Math.max(this.now.scale, READABLE);
    const reach = (side, size) => Math.max((side / 2 - MARGIN) / scale - size / 2, 0);
    const across = reach(this.#stage.clientWidth, box.width - 1);
    const down = reach(this.#stage.clientHeight, box.height - 1);
    const middle = box.x + box.width / 2;
    const x = clamp(this.now.x, middle - across, middle + across);
    const y = clamp(this.now.y, box.y - down, box.y + down);
    if (x === this.now.x && y === this.now.y && scale === this.now.scale) return;
    this.#chosen = { x, y, scale };
    this.#changed();
  }

  #jump(view) {
    this.now = this.#chosen = view;
    this.#changed();
  }

  #fromMiddle({ clientX, clientY }) {
    const { x, y, width, height } = this.#stage.getBoundingClientRect();
    return [clientX - x - width / 2, clientY - y - height / 2];
  }

  #listen() {
    const [stage, pressed] = [this.#stage, new Map()];
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    stage.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) pressed.clear();
      this.dragged = pressed.size > 0;
      pressed.set(event.pointerId, event);
    });
    stage.addEventListener("pointermove", (event) => {
      const last = pressed.get(event.pointerId);
      if (!last || !event.buttons || (!this.dragged && apart(last, event) <= DRAG)) return;
      this.dragged = true;
      stage.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, event);
      const other = [...pressed.values()].find((each) => each !== event);
      // Zooming about the finger that rests keeps both fingers on their spots.
      if (other) this.zoom(apart(event, other) / apart(last, other) || 1, this.#fromMiddle(other));
      else this.pan(last.clientX - event.clientX, last.clientY - event.clientY);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      stage.addEventListener(type, (event) => pressed.delete(event.pointerId));
    }
    const onWheel = (event) => {
      if (event.ctrlKey) this.zoom(wheelZoom(event), this.#fromMiddle(event));
      else if (this.#overflows) this.pan(event.deltaX, event.deltaY);
      else return; // the page may scroll
      event.preventDefault();
    };
    stage.addEventListener("wheel", onWheel, { passive: false });
  }
}
