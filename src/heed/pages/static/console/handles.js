// What can be taken hold of on the map: the simulator's things, and the robot's next goal.

import { DRAG, button, element, onKeys } from "../dom.js";
import { clamp } from "../numbers.js";
import { placeOf } from "./present.js";

/** Metres for each press of an arrow key. */
const STEP = 0.1;
/** Pixels from the goal to the middle of its button, so that a double click cannot press it. */
const ASIDE = 44;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Have the arrow keys shift a place, and not pan the map. */
function onArrows(target, shift) {
  target.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    shift(...ARROWS[event.key].map((sign) => sign * STEP));
  });
}

function moveTo(target, pixel) {
  target.style.translate = pixel.map((each) => `${Math.round(each)}px`).join(" ");
}

/** A grip on a thing. It is carried by a pointer or the arrow keys, and `drop` hears where to. */
export class Grip {
  #map;
  #lies;
  #carried = null;

  constructor(map, name, drop) {
    this.#map = map;
    const grip = (this.element = button("", `Move ${name}`, null));
    grip.className = "grip";
    grip.title = `Drag ${name}, or use the arrow keys and then Enter`;
    let pressed = null;
    grip.onpointerdown = (event) => {
      pressed = event;
      grip.setPointerCapture(event.pointerId);
    };
    grip.onpointermove = (event) => {
      if (!grip.hasPointerCapture(event.pointerId)) return;
      const moved = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
      if (this.#carried || moved > DRAG) this.#carry(map.placeAt(event));
    };
    grip.onpointerup = grip.onclick = () => {
      if (this.#carried) drop(this.#carried);
      this.#carry(null);
    };
    grip.onpointercancel = grip.onblur = () => this.#carry(null);
    onKeys(grip, { Backspace: () => this.#carry(null) });
    onArrows(grip, (east, north) => {
      const { x, y } = this.#carried ?? this.#lies;
      this.#carry({ x: x + east, y: y + north });
    });
  }

  show(at, pixels) {
    this.#lies = placeOf(at);
    this.element.style.setProperty("--side", `${Math.round(pixels)}px`);
    this.#carry(this.#carried);
  }

  #carry(place) {
    this.#carried = place;
    this.element.classList.toggle("carried", Boolean(place));
    moveTo(this.element, this.#map.project(place ?? this.#lies));
  }
}

/** A marker with a button. Nothing is sent until that is pressed. */
export class Goal {
  #place = null;
  #view;
  #marker = element("i", { className: "marker" });
  #go = element("button", { type: "button", className: "go" }, "Go here");
  element = element("div", { hidden: true }, this.#marker, this.#go);

  constructor(send) {
    this.#go.title = "The arrow keys move the marker, and Backspace takes it away";
    this.#go.onclick = () => {
      send(this.#place);
      this.mark(null);
    };
    this.#go.onblur = () => this.mark(null);
    this.#go.onmousedown = (event) => event.preventDefault(); // Safari would blur it
    // The Enter that placed the marker may still be down.
    this.#go.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
    onKeys(this.#go, { Backspace: () => this.mark(null) });
    onArrows(this.#go, (east, north) =>
      this.mark({ x: this.#place.x + east, y: this.#place.y + north }),
    );
  }

  mark(place) {
    this.#place = place;
    this.element.hidden = !place;
    this.show(this.#view);
    if (place) this.#go.focus({ preventScroll: true });
  }

  show(view) {
    this.#view = view;
    if (!this.#place) return;
    const [right, down] = view.project(this.#place);
    moveTo(this.#marker, [right, down]);
    const level = down > 2 * ASIDE ? down - ASIDE : down + ASIDE;
    moveTo(this.#go, [clamp(right, ASIDE, view.size[0] - ASIDE), level]);
  }
}
