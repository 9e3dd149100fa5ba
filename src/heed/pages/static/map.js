// The map: a backdrop, the path in its winners' colours, and the robot at the cursor.
//
// It fires "pick" with {x, y, time} on a click: the place in metres, and when the robot was
// there, or null if the click is not on the path.

import { blank, button, element, onKeys, redrawing, theme } from "./dom.js";
import { clamp, roundStep } from "./numbers.js";
import { paintPath } from "./path.js";

/** Metres that are shown around the path. */
const MARGIN = 2;
/** Pixels within which a click is on the path, and beyond which it is a drag. */
const [REACH, DRAG] = [14, 4];
const ROBOT = new Path2D("M11 0L-7 7.5L-3.5 0L-7 -7.5z");

export class MapView extends EventTarget {
  #history;
  #root;
  #backdrop = null;
  #cursor = 0;
  /** The centre in metres and the pixels to a metre, {x, y, scale}, once a person has set them. */
  #chosen = null;
  #camera = { x: 0, y: 0, scale: 1 };
  #ground = element("canvas");
  #glass = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "The robot's path" });
  #ruler = element("span", { className: "scale" });
  #legend = element("ul", { className: "legend" });
  #redraw;

  constructor(root, history) {
    super();
    this.#root = root;
    this.#history = history;
    root.classList.add("map");
    const tools = element(
      "div",
      { className: "tools" },
      button("−", "Zoom the map out (−)", () => this.#zoom(1 / 1.6)),
      button("+", "Zoom the map in (+)", () => this.#zoom(1.6)),
      button("Fit", "Fit the path (0)", () => this.#look(null)),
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
    this.#redraw = redrawing(stage, () => this.#draw());
    history.addEventListener("change", this.#redraw);
    this.#listen();
  }

  /** Lay {image, x, y, width, height} under the path: a URL, and its lower left and size in metres. */
  async setBackdrop(backdrop) {
    const picture = element("img", { src: backdrop.image });
    await picture.decode();
    this.#backdrop = { ...backdrop, picture };
    this.#redraw();
  }

  set cursor(time) {
    this.#cursor = time;
    this.#drawRobot();
  }

  get #size() {
    return [this.#glass.clientWidth, this.#glass.clientHeight];
  }

  /** Return a function from {x, y} in metres to [right, down] in pixels. */
  #projection() {
    const [[width, height], { x, y, scale }] = [this.#size, this.#camera];
    return (place) => [width / 2 + (place.x - x) * scale, height / 2 - (place.y - y) * scale];
  }

  #placeAt({ offsetX, offsetY }) {
    const [[width, height], { x, y, scale }] = [this.#size, this.#camera];
    return { x: x + (offsetX - width / 2) / scale, y: y - (offsetY - height / 2) / scale };
  }

  /** Return a camera on the path and its surroundings, as far as the backdrop shows any. */
  #fitted() {
    const [across, up] = [
      ["x", "width"],
      ["y", "height"],
    ].map(([axis, side]) => {
      const values = Float64Array.from(this.#history.path[axis]).sort();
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
    this.#redraw();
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
    if (!this.#size.every(Boolean)) return;
    this.#camera = this.#chosen ?? this.#fitted();
    const [context, colours] = [blank(this.#ground, ...this.#size), theme(this.#root)];
    if (this.#backdrop) this.#drawBackdrop(context, colours);
    const entry = ([sign, name]) => element("li", { title: name }, sign, element("bdi", {}, name));
    const legend = paintPath(context, this.#history, this.#projection(), colours);
    this.#legend.replaceChildren(...legend.map(entry));
    this.#drawRobot();
    const metres = roundStep(50 / this.#camera.scale);
    this.#ruler.textContent = `${Number(metres.toPrecision(1))} m`;
    this.#ruler.style.width = `${metres * this.#camera.scale}px`;
  }

  #drawBackdrop(context, colours) {
    const [{ picture, x, y, width, height }, { scale }] = [this.#backdrop, this.#camera];
    context.save();
    context.imageSmoothingEnabled = width * scale * devicePixelRatio < 2 * picture.width;
    context.imageSmoothingQuality = "high";
    context.drawImage(
      picture,
      ...this.#projection()({ x, y: y + height }),
      width * scale,
      height * scale,
    );
    context.globalCompositeOperation = "source-in";
    context.fillStyle = colours.faint;
    context.fillRect(0, 0, ...this.#size);
    context.restore();
  }

  #drawRobot() {
    const [context, pose] = [blank(this.#glass, ...this.#size), this.#history.poseAt(this.#cursor)];
    if (!pose) return;
    const { ink, card } = theme(this.#root);
    context.translate(...this.#projection()(pose));
    context.rotate(-pose.yaw);
    Object.assign(context, { fillStyle: ink, strokeStyle: card, lineWidth: 4, lineJoin: "round" });
    context.stroke(ROBOT);
    context.fill(ROBOT);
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
      const place = this.#placeAt(event);
      this.dispatchEvent(
        new CustomEvent("pick", { detail: { ...place, time: this.#timeNear(place) } }),
      );
    });
    const onWheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.#placeAt(event));
    };
    glass.addEventListener("wheel", onWheel, { passive: false });
    onKeys(this.#root, {
      ArrowLeft: () => this.#pan(-60, 0),
      ArrowRight: () => this.#pan(60, 0),
      ArrowUp: () => this.#pan(0, -60),
      ArrowDown: () => this.#pan(0, 60),
      "+": () => this.#zoom(1.6),
      "=": () => this.#zoom(1.6),
      "-": () => this.#zoom(1 / 1.6),
      0: () => this.#look(null),
    });
  }
}
