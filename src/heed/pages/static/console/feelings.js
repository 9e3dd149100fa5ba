// How the robot is: its mood and the cause, its battery, its needs by level, and its emotions.

import { element, swatch } from "../dom.js";
import { clamp } from "../numbers.js";

/** The share of a charge below which the battery stands out. */
const LOW = 0.2;

export class FeelingsView {
  #mood = element("p", { className: "mood" });
  #battery = element("span", { className: "battery" });
  #needs = new Bars("Needs");
  #emotions = new Bars("Emotions");
  #said = null;

  constructor(root) {
    root.classList.add("feelings");
    root.append(this.#mood, this.#battery, this.#needs.element, this.#emotions.element);
  }

  show({ needs, emotions, mood, battery }) {
    this.#needs.show(byLevel(needs));
    this.#emotions.show(Object.entries(emotions).map(([name, value]) => ({ name, value })));
    const percent = battery === null ? null : Math.round(100 * battery);
    const said = JSON.stringify([mood?.name, mood?.cause, percent]);
    if (said === this.#said) return;
    this.#said = said;
    const words = mood
      ? [swatch(mood.colour), element("b", {}, mood.name), " ", element("span", {}, mood.cause)]
      : [element("small", {}, "No mood is known")];
    this.#mood.replaceChildren(...words);
    this.#mood.title = mood?.cause ?? "";
    Object.assign(this.#battery, { hidden: percent === null, title: "Battery" });
    this.#battery.textContent = `${percent} %`;
    this.#battery.style.setProperty("--share", battery);
    this.#battery.classList.toggle("low", battery < LOW);
  }
}

/** Return a bar for each level, as long as its most pressing need and noting which that is. */
function byLevel(needs) {
  // A need of no known level, such as the level itself, goes by its own name.
  return [...Map.groupBy(needs, (need) => need.level || need.name)].map(([name, members]) => {
    const worst = members.reduce((a, b) => (b.value > a.value ? b : a));
    const hint = members.map((need) => `${need.name} ${need.value.toFixed(1)}`).join(", ");
    const note = worst.value >= 0.1 && worst.name !== name ? worst.name : "";
    return { name, value: worst.value, note, hint };
  });
}

/** Named bars from 0 to 1. The page is touched only where a change would show. */
class Bars {
  #title;
  #names = null;
  #rows = [];
  element = element("div", { className: "bars", role: "group" });

  constructor(title) {
    this.#title = element("small", {}, title);
    this.element.ariaLabel = title;
  }

  show(bars) {
    const names = JSON.stringify(bars.map((bar) => bar.name));
    if (names !== this.#names) {
      this.#names = names;
      this.#rows = bars.map(({ name }) => {
        const meter = element("span", { role: "meter", ariaLabel: name, ariaValueMax: 1 });
        return element("div", {}, element("bdi", {}, name), meter);
      });
      this.element.replaceChildren(this.#title, ...this.#rows);
      this.element.hidden = !bars.length;
    }
    bars.forEach(({ value, note = "", hint = "" }, index) => {
      const [meter, share] = [this.#rows[index].lastChild, clamp(value, 0, 1).toFixed(2)];
      if (meter.ariaValueNow === share && meter.textContent === note) return;
      Object.assign(meter, { ariaValueNow: share, textContent: note, title: hint || share });
      meter.style.setProperty("--share", share);
    });
  }
}
