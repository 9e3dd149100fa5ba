// Driving by a stick on the screen. The finger or the mouse button on it is the dead-man.

import { element } from "../dom.js";
import { clamp } from "../numbers.js";

export class DriveStick {
  /** The press that holds it. Travel counts from there, so that a mere touch moves nothing. */
  #press = null;
  #stick = null;
  #knob = element("i");
  element = element("div", { className: "stick", title: "Drag to drive" }, this.#knob);

  constructor({ changed, lost }) {
    const base = this.element;
    const isOurs = (event) => event.pointerId === this.#press?.pointerId;
    base.onpointerdown = (event) => {
      if (this.#press || event.button) return;
      base.setPointerCapture(event.pointerId);
      [this.#press, this.#stick] = [event, { forward: 0, turn: 0 }];
      changed();
    };
    base.onpointermove = (event) => {
      if (!isOurs(event)) return;
      const reach = base.clientWidth / 2;
      const along = (axis) => clamp((this.#press[axis] - event[axis]) / reach, -1, 1);
      this.#stick = { forward: along("clientY"), turn: along("clientX") };
    };
    base.onpointerup = (event) => {
      if (!isOurs(event)) return;
      this.drop();
      changed();
    };
    base.onlostpointercapture = (event) => isOurs(event) && lost();
    base.oncontextmenu = (event) => {
      event.preventDefault(); // a finger that rests would open it
      event.stopPropagation();
    };
  }

  read() {
    return this.#stick;
  }

  drop() {
    this.#press = this.#stick = null;
  }

  /** Put the knob where a command is, whichever device gave it. */
  show({ forward, turn }) {
    this.#knob.style.translate = `${-60 * turn}% ${-60 * forward}%`;
  }
}
