// Moving through time: the timeline, playing and pausing, and the way back to the present.

import { byId, put } from "../dom.js";
import { EVERY_LANE, TimelineView } from "../timeline.js";
import { Ribbon } from "./ribbon.js";

/** The lanes of the compact timeline, with their short titles. */
const RIBBONS = { wheels: "Wheels", takeover: "Takeovers", guard: "Guard", mood: "Mood" };
/** An empty lane is news too, but a robot with no feelings needs none for its mood. */
const COMPACT = {
  keys: (history) => Object.keys(RIBBONS).filter((key) => key !== "mood" || history.lanes.has(key)),
  lane: (history, key) => new Ribbon(history, key, RIBBONS[key]),
};

export class Transport {
  #link;
  #timeline;
  #isBag;
  #time = 0;
  /** The request for the next step of playing, or null when paused. */
  #playing = null;

  constructor(link, onNode) {
    this.#link = link;
    this.#isBag = link.hello.kind === "bag";
    link.history.duration = link.hello.duration;
    this.#timeline = new TimelineView(byId("timeline"), link.history, COMPACT);
    this.#timeline.addEventListener("cursor", ({ detail }) => this.#scrub(detail.time));
    this.#timeline.addEventListener("pick", ({ detail }) => {
      this.#timeline.seek(1, detail);
      if (/^(wheels|activation|holds )/.test(detail.lane)) onNode(detail.name);
    });
    link.history.addEventListener("change", () => link.at === null && this.#follow());
    link.addEventListener("seek", () => this.#follow());
    byId("play").onclick = () => this.toggle();
    byId("live").onclick = () => this.goLive();
    byId("detail").onclick = ({ target }) => {
      const isOpen = byId("past").classList.toggle("detailed");
      target.textContent = isOpen ? "Fewer" : "All lanes";
      this.#timeline.arrange(isOpen ? EVERY_LANE : COMPACT);
    };
    this.#follow();
  }

  show(frame) {
    this.#time = frame.time;
  }

  focus() {
    this.#timeline.focus();
  }

  goLive() {
    if (!this.#isBag) this.#link.seek(null);
  }

  toggle() {
    if (this.#link.at === null) this.#link.seek(this.#time);
    else if (this.#playing === null) this.#play();
    else this.#pause();
  }

  get #end() {
    return this.#link.history.reach;
  }

  #scrub(time) {
    this.#pause();
    this.#link.seek(!this.#isBag && time >= this.#end ? null : time);
  }

  #play() {
    if (this.#isBag && this.#link.at >= this.#end) this.#link.seek(0);
    let before = null;
    const step = (now) => {
      // A hidden tab gets no steps, and should not leap when it is seen again.
      const seconds = Math.min(now - (before ?? now), 250) / 1000;
      const time = this.#link.at + seconds * byId("rate").value;
      before = now;
      if (time >= this.#end) return this.#scrub(this.#end);
      this.#playing = requestAnimationFrame(step);
      this.#link.seek(time);
    };
    this.#playing = requestAnimationFrame(step);
    this.#showButtons();
  }

  #pause() {
    cancelAnimationFrame(this.#playing);
    this.#playing = null;
    this.#showButtons();
  }

  #follow() {
    const { at, history } = this.#link;
    this.#timeline.cursor = at ?? history.end;
    if (at === null) this.#pause();
    else this.#showButtons();
  }

  #showButtons() {
    const [isLive, isPlaying] = [this.#link.at === null, this.#playing !== null];
    put(byId("play"), {
      textContent: isLive ? "Look back" : isPlaying ? "❚❚ Pause" : "▶ Play",
      title: isLive ? "Hold this moment. The robot goes on (P)" : "Play or pause (P)",
    });
    put(byId("play").dataset, { playing: String(isPlaying) });
    put(byId("rate"), { hidden: isLive });
    put(byId("live"), { hidden: isLive || this.#isBag });
  }
}
