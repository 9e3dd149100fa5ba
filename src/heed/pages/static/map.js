// The map: a backdrop, the path in its winners' colours, and the robot at the cursor.
//
// It fires "pick" with {x, y, time} on a click: the place in metres, and when the robot was
// there, or null if the click is not on the path. A subclass that knows more of the present
// overrides `paintPast`, `paintPresent`, `inSight`, `pathSince` and `signs`.

import { DRAG, blank, button, element, onKeys, redrawing, theme, wheelZoom } from "./dom.js";
import { clamp, roundStep } from "./numbers.js";
import { paintHeading, paintPath } from "./path.js";

/** Metres that are shown around the path. */
const MARGIN = 2;
/** Pixels within which a click is on the path. */
const REACH = 14;
/** The factor by which a button or a key zooms. */
const ZOOM = 1.6;

export class MapView extends EventTarget {
  #history;
  #root;
  #backdrop = null;
  #cursor = 0;
  /** The centre in metres and the pixels to a metre, {x, y, scale}, once a person has set them. */
  #chosen = null;
  #camera = { x: 0, y: 0, scale: 1 };
  #size = [0, 0];
  #colours = null;
  /** What seldom changes is on the ground, and the present on the glass above it. */
  #ground = element("canvas");
  #glass = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "The robot's path" });
  #ruler = element("span", { className: "scale" });
  #legend = element("ul", { className: "legend" });
  /** Draws all of it again, at the next frame. */
  redraw;

  constructor(root, history) {
    super();
    this.#root = root;
    this.#history = history;
    root.classList.add("map");
    const tools = element(
      "div",
      { className: "tools" },
      button("−", "Zoom the map out (−)", () => this.#zoom(1 / ZOOM)),
      button("+", "Zoom the map in (+)", () => this.#zoom(ZOOM)),
      button("Fit", "Fit the map (0)", () => this.#look(null)),
    );
    const stage = element(
      "div",
      { className: "stage" },
      this.#ground,
      this.#glass,
      tools,
      this.#ruler,
    );
    root.append(stage, this.#legend);
    this.redraw = redrawing(stage, () => this.#draw());
    history.addEventListener("change", this.redraw);
    this.#listen();
  }

  /** Lay {image, x, y, width, height} under the path: a URL, and its lower left and size in metres. */
  async setBackdrop(backdrop) {
    const picture = backdrop && element("img", { src: backdrop.image });
    await picture?.decode();
    this.#backdrop = backdrop && { ...backdrop, picture };
    this.redraw();
  }

  set cursor(time) {
    this.#cursor = time;
    this.#drawPresent();
  }

  #drawPresent() {
    if (!this.#colours) return;
    const [{ scale }, size, colours] = [this.#camera, this.#size, this.#colours];
    this.paintPresent(blank(this.#glass, ...size), { project: this.project, scale, size, colours });
  }

  /** Paint the path, and return its legend. */
  paintPast(context, colours) {
    return paintPath(context, this.#history, this.project, colours, this.pathSince());
  }

  paintPresent(context, view) {
    const pose = this.#history.poseAt(this.#cursor);
    if (pose) paintHeading(context, view, pose);
  }

  /** Return the places that a fitted map shows, as {x: [...], y: [...]}; it is given the backdrop. */
  inSight() {
    return this.#history.path;
  }

  /** Return the time from which the path is drawn. */
  pathSince() {
    return 0;
  }

  /** Return more for the legend: a sign and a name for each. */
  signs() {
    return [];
  }

  /** Return [right, down] in pixels for {x, y} in metres. */
  project = (place) => {
    const [[width, height], { x, y, scale }] = [this.#size, this.#camera];
    return [width / 2 + (place.x - x) * scale, height / 2 - (place.y - y) * scale];
  };

  /** Return {x, y} in metres under a pointer. */
  placeAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#glass.getBoundingClientRect();
    const [right, down] = [clientX - left - width / 2, clientY - top - height / 2];
    const { x, y, scale } = this.#camera;
    return { x: x + right / scale, y: y - down / scale };
  }

  /** Return a camera on the path and its surroundings, as far as the backdrop shows any. */
  #fitted() {
    const sight = this.inSight(this.#backdrop);
    const [across, up] = [
      ["x", "width"],
      ["y", "height"],
    ].map(([axis, side]) => {
      const values = Float64Array.from(sight[axis]).sort();
      const near = this.#backdrop?.[axis] ?? Infinity;
      const far = this.#backdrop ? near + this.#backdrop[side] : -Infinity;
      const [low, high] = values.length ? [values[0], values.at(-1)] : [near, far];
      if (low > high) return [-MARGIN, MARGIN];
      return [clamp(near, low - MARGIN, low) - 0.3, clamp(far, high, high + MARGIN) + 0.3];
    });
    const [width, height] = this.#size;
    const scale = 0.92 * Math.min(width / (across[1] - across[0]), height / (up[1] - up[0]));
    return { x: (across[0] + across[1]) / 2, y: (up[0] + up[1]) / 2, scale };
  }

  #look(camera) {
    this.#chosen = camera;
    this.#camera = camera ?? this.#camera;
    this.redraw();
  }

  #zoom(factor, about = this.#history.poseAt(this.#cursor) ?? this.#camera) {
    const { x, y, scale } = this.#camera;
    const shrink = scale / clamp(scale * factor, 0.1, 2000);
    this.#look({
      x: about.x + (x - about.x) * shrink,
      y: about.y + (y - about.y) * shrink,
      scale: scale / shrink,
    });
  }

  #pan(right, down) {
    const { x, y, scale } = this.#camera;
    this.#look({ x: x + right / scale, y: y - down / scale, scale });
  }

  #draw() {
    this.#size = [this.#glass.clientWidth, this.#glass.clientHeight];
    if (!this.#size.every(Boolean)) return;
    this.#camera = this.#chosen ?? this.#fitted();
    const [context, colours] = [blank(this.#ground, ...this.#size), theme(this.#root)];
    this.#colours = colours;
    if (this.#backdrop) this.#drawBackdrop(context, colours);
    const entry = ([sign, name]) => element("li", { title: name }, sign, element("bdi", {}, name));
    const legend = this.paintPast(context, colours);
    this.#legend.replaceChildren(...[...this.signs(), ...legend].map(entry));
    this.#drawPresent();
    const metres = roundStep(50 / this.#camera.scale);
    this.#ruler.textContent = `${Number(metres.toPrecision(1))} m`;
    this.#ruler.style.width = `${metres * this.#camera.scale}px`;
  }

  #drawBackdrop(context, colours) {
    const [{ picture, x, y, width, height }, { scale }] = [this.#backdrop, this.#camera];
    context.save();
    context.imageSmoothingEnabled = width * scale * devicePixelRatio < 2 * picture.width;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, ...this.project({ x, y: y + height }), width * scale, height * scale);
    context.globalCompositeOperation = "source-in";
    context.fillStyle = colours.faint;
    context.fillRect(0, 0, ...this.#size);
    context.restore();
  }

  #timeNear(place) {
    const { times, x, y } = this.#history.path;
    let [time, nearest] = [null, REACH / this.#camera.scale];
    times.forEach((when, i) => {
      const distance = Math.hypot(x[i] - place.x, y[i] - place.y);
      if (distance < nearest) [time, nearest] = [when, distance];
    });
    return time;
  }

  #listen() {
    const glass = this.#glass;
    let [dragged, last] = [0, null];
    glass.addEventListener("pointerdown", (event) => {
      [dragged, last] = [0, event];
      glass.setPointerCapture(event.pointerId);
    });
    glass.addEventListener("pointermove", (event) => {
      if (!glass.hasPointerCapture(event.pointerId)) return;
      const back = [last.clientX - event.clientX, last.clientY - event.clientY];
      [dragged, last] = [dragged + Math.hypot(...back), event];
      if (dragged > DRAG) this.#pan(...back);
    });
    glass.addEventListener("click", (event) => {
      if (dragged > DRAG) return;
      const place = this.placeAt(event);
      this.dispatchEvent(
        new CustomEvent("pick", { detail: { ...place, time: this.#timeNear(place) } }),
      );
    });
    const onWheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(wheelZoom(event), this.placeAt(event));
    };
    glass.addEventListener("wheel", onWheel, { passive: false });
    onKeys(this.#root, {
      ArrowLeft: () => this.#pan(-60, 0),
      ArrowRight: () => this.#pan(60, 0),
      ArrowUp: () => this.#pan(0, -60),
      ArrowDown: () => this.#pan(0, 60),
      "+": () => this.#zoom(ZOOM),
      "=": () => this.#zoom(ZOOM),
      "-": () => this.#zoom(1 / ZOOM),
      0: () => this.#look(null),
    });
  }
}
