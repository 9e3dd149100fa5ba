// Building elements and preparing canvases. Strings always become text, never markup.

import { clamp } from "./numbers.js";

/** Pixels that a pointer moves before a press is a drag. */
export const DRAG = 4;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const byId = (id) => document.getElementById(id);

/** Set those of an element's properties that differ, since even an idle write costs a layout. */
export function put(target, properties) {
  for (const [name, value] of Object.entries(properties))
    if (target[name] !== value) target[name] = value;
}

export function button(text, label, onclick) {
  return element("button", { type: "button", title: label, ariaLabel: label, onclick }, text);
}

export function swatch(colour, className = "swatch") {
  const made = element("i", { className });
  made.style.color = colour;
  return made;
}

/** Return a canvas's context, cleared, sharp on any screen and measured in CSS pixels. */
export function blank(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Return the theme's colours as they are now, since a canvas cannot follow CSS. */
export function theme(root) {
  const style = getComputedStyle(root);
  const names = ["ink", "faint", "line", "card", "curve", "accent", "alarm"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
}

/** Return a function that asks for `draw` at the next frame. A new size or theme asks too. */
export function redrawing(watched, draw) {
  let asked = false;
  const ask = () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
  new ResizeObserver(ask).observe(watched);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", ask);
  return ask;
}

/** Bind keys by name, leaving the browser's own shortcuts alone. */
export function onKeys(target, actions, applies = () => true) {
  target.addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey; // both are AltGr
    if (isShortcut || !Object.hasOwn(actions, event.key) || !applies(event)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** Return the factor by which a turn of the wheel, or a pinch on a touchpad, magnifies. */
export const wheelZoom = ({ deltaY }) => Math.exp(-clamp(deltaY, -40, 40) / 100);
