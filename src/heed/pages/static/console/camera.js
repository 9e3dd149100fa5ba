// The camera's picture, with a named box around each detection.

import { element } from "../dom.js";

export class CameraView {
  #image = element("img", { alt: "What the camera sees", draggable: false });
  #boxes = element("div");
  #print = element("div", { className: "print", hidden: true }, this.#image, this.#boxes);
  #none = element("small", {}, "No picture");
  #shown = null;

  constructor(root) {
    root.classList.add("camera");
    root.append(this.#print, this.#none);
  }

  show({ image, picture }) {
    const shown = image === null ? null : picture;
    if (shown === this.#shown) return;
    this.#shown = shown;
    [this.#print.hidden, this.#none.hidden] = [!shown, Boolean(shown)];
    if (!shown) return;
    this.#image.src = shown.url;
    this.#print.style.setProperty("--aspect", shown.width / shown.height);
    this.#boxes.replaceChildren(...shown.boxes.map((box) => outline(box, shown)));
  }
}

function outline({ label, x, y, width, height }, picture) {
  const box = element("div", { className: "box" }, element("bdi", {}, label));
  const share = (pixels, side) => `${(100 * pixels) / picture[side]}%`;
  Object.assign(box.style, {
    left: share(x, "width"),
    top: share(y, "height"),
    width: share(width, "width"),
    height: share(height, "height"),
  });
  box.classList.toggle("high", y < picture.height / 6);
  box.classList.toggle("right", x > picture.width / 2);
  return box;
}
