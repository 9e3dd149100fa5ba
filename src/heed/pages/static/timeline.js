// The timeline: lanes under one axis and one cursor.
//
// It fires "cursor" with {time} when a person moves the cursor, and "pick" with {lane, name}
// when they click a row's name. Setting `cursor` fires nothing.

import { button, element, onKeys, redrawing, theme, wheelZoom } from "./dom.js";
import { CYCLE } from "./history.js";
import { Lane } from "./lane.js";
import { clamp, lastAt, roundStep } from "./numbers.js";

/** Seconds across the timeline at the greatest zoom. */
const NARROWEST = 1;
/** Pixels within which a click lands on the start of a span, and between ticks at least. */
const [SNAP, TICK] = [5, 80];
/** The lanes that are told in words at the cursor, and have no rows. */
const UNDRAWN = ["cause"];

/** An arrangement: the keys of the lanes to show, from the top, and how to make each. */
export const EVERY_LANE = {
  keys: (history) =>
    [...history.lanes.values()]
      .sort((a, b) => a.rank - b.rank)
      .map(({ key }) => key)
      .filter((key) => !UNDRAWN.includes(key)),
  lane: (...parts) => new Lane(...parts),
};

export class TimelineView extends EventTarget {
  #history;
  #root;
  #lanes = new Map();
  #cursor = 0;
  /** The times at the edges, or null for all there is. */
  #zoomed = null;
  #axis = element("div", { className: "axis", role: "slider", tabIndex: 0, ariaLabel: "Time" });
  #needle = element("div", { className: "needle" });
  #body = element("div", { className: "lanes" }, this.#needle);
  #clock = element("output", { className: "clock", ariaLive: "off" });
  #redraw;
  #arrangement;

  constructor(root, history, arrangement = EVERY_LANE) {
    super();
    this.#root = root;
    this.#history = history;
    root.classList.add("timeline");
    const tools = element(
      "div",
      { className: "tools" },
      button("‹", "Previous event ( , )", () => this.seek(-1)),
      button("›", "Next event ( . )", () => this.seek(1)),
      button("−", "Zoom out (−)", () => this.#zoom(2)),
      button("+", "Zoom in (+)", () => this.#zoom(0.5)),
      button("All", "Show all (0)", () => this.#show(0, Infinity)),
    );
    root.append(
      element("div", { className: "row ruler" }, tools, this.#axis, this.#clock),
      this.#body,
    );
    this.#redraw = redrawing(this.#axis, () => this.#draw());
    root.addEventListener("more", this.#redraw);
    history.addEventListener("change", () => this.#update());
    this.#listenToKeys();
    this.#listenToPointers();
    history.addEventListener("clear", () => this.arrange(this.#arrangement));
    this.arrange(arrangement);
  }

  /** Make the lanes anew, in an arrangement such as EVERY_LANE. */
  arrange(arrangement) {
    this.#arrangement = arrangement;
    this.#lanes.clear();
    this.#body.replaceChildren(this.#needle);
    this.#update();
  }

  get cursor() {
    return this.#cursor;
  }

  set cursor(time) {
    this.#cursor = clamp(time, 0, this.#history.reach);
    const [from, to] = this.#window;
    if (this.#cursor < from || this.#cursor > to)
      this.#show(this.#cursor - (to - from) / 2, to - from);
    this.#read();
  }

  /** Move to the next start of a span, or with -1 the previous, in one row or else in any. */
  seek(direction, { lane, name } = {}) {
    const rows = [...this.#lanes.keys()]
      .filter((key) => key === (lane ?? key))
      .flatMap((key) => this.#history.rows(key))
      .filter((row) => row.stops && row.name === (name ?? row.name));
    const starts = rows
      .map(({ times }) => times[lastAt(times, this.#cursor + direction * 1e-6) + (direction > 0)])
      .filter((time) => time !== undefined);
    if (starts.length) this.#move(direction > 0 ? Math.min(...starts) : Math.max(...starts));
    else if (name && rows.length) this.#move(rows[0].times[0]);
  }

  focus() {
    this.#axis.focus({ preventScroll: true, focusVisible: false });
  }

  get #window() {
    return this.#zoomed ?? [0, Math.max(this.#history.reach, NARROWEST)];
  }

  #move(time) {
    this.cursor = Math.round(time * 1000) / 1000;
    this.dispatchEvent(new CustomEvent("cursor", { detail: { time: this.#cursor } }));
  }

  #show(from, length) {
    const start = clamp(from, 0, this.#history.reach - length);
    this.#zoomed = length < this.#history.reach ? [start, start + length] : null;
    this.#redraw();
  }

  #zoom(factor, about = clamp(this.#cursor, ...this.#window)) {
    const [from, to] = this.#window;
    const length = Math.max((to - from) * factor, NARROWEST);
    this.#show(about - ((about - from) / (to - from)) * length, length);
  }

  #update() {
    const onpick = (detail) => this.dispatchEvent(new CustomEvent("pick", { detail }));
    let above = this.#needle;
    if (this.#history.reach && this.#zoomed?.[1] > this.#history.reach) this.#zoomed = null;
    for (const key of this.#arrangement.keys(this.#history)) {
      if (!this.#lanes.has(key)) {
        this.#lanes.set(key, this.#arrangement.lane(this.#history, key, onpick));
        above.after(this.#lanes.get(key).root);
      }
      this.#lanes.get(key).update();
      above = this.#lanes.get(key).root;
    }
    this.#redraw();
  }

  #draw() {
    const [from, to] = this.#window;
    const width = this.#axis.clientWidth;
    if (!width) return;
    const colours = theme(this.#root);
    for (const lane of this.#lanes.values()) lane.paint({ from, to, width }, colours);

    const step = roundStep(((to - from) * TICK) / width);
    const ticks = []; // each label needs most of a step to its right
    for (let count = Math.ceil(from / step); (count + 0.7) * step <= to; count++) {
      ticks.push(element("span", {}, `${Number((count * step).toFixed(2))} s`));
      ticks.at(-1).style.left = `${((count * step - from) / (to - from)) * width}px`;
    }
    this.#axis.replaceChildren(...ticks);
    this.#read();
  }

  #read() {
    const [from, to] = this.#window;
    const share = (this.#cursor - from) / (to - from);
    this.#needle.hidden = share < 0 || share > 1;
    this.#needle.style.setProperty("--share", share);
    this.#clock.textContent = this.#axis.ariaValueText = `${this.#cursor.toFixed(2)} s`;
    Object.assign(this.#axis, { ariaValueNow: this.#cursor, ariaValueMax: this.#history.reach });
    for (const lane of this.#lanes.values()) lane.read(this.#cursor);
  }

  #listenToKeys() {
    const nudge = (direction, { shiftKey }) => {
      const [from, to] = this.#window;
      const step = Math.max((to - from) / 200, CYCLE) * (shiftKey ? 10 : 1);
      this.#move(this.#cursor + direction * step);
    };
    onKeys(this.#root, {
      ArrowLeft: (event) => nudge(-1, event),
      ArrowRight: (event) => nudge(1, event),
      Home: () => this.#move(0),
      End: () => this.#move(this.#history.reach),
      ",": () => this.seek(-1),
      ".": () => this.seek(1),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      0: () => this.#show(0, Infinity),
    });
  }

  #listenToPointers() {
    const perPixel = () => (this.#window[1] - this.#window[0]) / this.#axis.clientWidth;
    const timeAt = ({ clientX }) =>
      this.#window[0] + (clientX - this.#axis.getBoundingClientRect().left) * perPixel();
    const pan = (pixels) => {
      const [from, to] = this.#window;
      this.#show(from + pixels * perPixel(), to - from);
    };
    let lastX = 0;
    this.#root.addEventListener("pointerdown", (event) => {
      if (event.button || !event.target.matches("canvas, .axis")) return;
      event.preventDefault();
      event.target.setPointerCapture(event.pointerId);
      this.focus();
      lastX = event.clientX;
      if (event.target === this.#axis && this.#zoomed) return;
      this.#move(this.#snapped(event.target, timeAt(event), SNAP * perPixel()));
    });
    this.#root.addEventListener("pointermove", (event) => {
      if (event.clientX === lastX || !event.target.hasPointerCapture(event.pointerId)) return;
      if (event.target === this.#axis && this.#zoomed) pan(lastX - event.clientX);
      else if (event.target.matches("canvas, .axis")) this.#move(timeAt(event));
      lastX = event.clientX;
    });
    const onWheel = (event) => {
      // A plain wheel scrolls the page. A pinch on a touchpad comes as Ctrl and the wheel.
      if (event.ctrlKey) this.#zoom(1 / wheelZoom(event), timeAt(event));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX);
      else return;
      event.preventDefault();
    };
    this.#root.addEventListener("wheel", onWheel, { passive: false });
  }

  /** Return the nearest start of a span on a canvas, if within reach: it may be under a pixel. */
  #snapped(canvas, time, reach) {
    const strips = [...this.#lanes.values()].flatMap((lane) => lane.strips);
    const rows = strips.find((strip) => strip.canvas === canvas)?.rows ?? [];
    const starts = rows.flatMap((row) => (row.stops ? row.times : []));
    const off = (start) => Math.abs(start - time);
    return starts.filter((start) => off(start) <= reach).sort((a, b) => off(a) - off(b))[0] ?? time;
  }
}
