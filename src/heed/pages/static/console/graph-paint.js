// Draws laid-out working memory on a canvas. Boxes are drawn at `box.now`, on their way to their
// places. What is out of view is skipped.

import { clamp, written } from "../numbers.js";
import { INPUT_LINES, LINE } from "./graph-layout.js";
import { taught } from "./graph-memory.js";
import { arrow, bare, brief, hertz, resources, sign } from "./graph-words.js";

const font = (style) => `${style} system-ui, sans-serif`;
const FONTS = { name: font("12px"), small: font("10px"), strong: font("bold 10px") };
const [PAD, NARROWEST, WIDEST] = [6, 84, 132];
/** The activation that fills a bar, unless some node has more. */
const FULL = 2;
/** The most cut texts that are remembered. */
const REMEMBERED = 5000;

export class Painter {
  #ruler = new OffscreenCanvas(1, 1).getContext("2d");
  #cuts = new Map();
  #context;
  #colours;
  #texts;

  /** Return the width that a node's card would like. */
  widthOf(node) {
    const wanted = Math.ceil(this.#cut(node.name, "name", WIDEST - 2 * PAD).width) + 2 * PAD;
    if (node.index === 0) return wanted;
    return Math.max(wanted, NARROWEST + (node.inputs.length ? 20 : 0));
  }

  /**
   * Draw a scene: {layout, memory, hues, colourOf, selected, pointed, view: {top, bottom, scale}}.
   * The context is already in the layout's coordinates.
   */
  paint(context, colours, scene) {
    const { layout, memory, hues, view } = scene;
    [this.#context, this.#colours] = [context, colours];
    this.#texts = { name: [], small: [], strong: [] };
    const inView = ({ now }) => now.y > view.top - 50 && now.y < view.bottom + 50;
    this.#edges(scene, inView);
    for (const box of layout.boxes.filter(inView)) {
      if (box.node) this.#card(box, scene, hues.get(box.node));
      else if (box.fold) this.#fold(box);
    }
    for (const { edge, label } of layout.routes) {
      const plain = !edge.open && edge.weight === 1 && !taught(edge);
      if (!inView(label) || (plain && !touches(edge, scene.pointed))) continue;
      this.#weight(edge, label, memory.attended.has(edge) ? hues.get(edge.child) : null);
    }
    context.textBaseline = "middle";
    for (const [style, texts] of Object.entries(this.#texts)) {
      context.font = FONTS[style]; // dear, so it is set once for all
      for (const { text, x, y, colour, align } of texts) {
        Object.assign(context, { fillStyle: colour, textAlign: align });
        context.fillText(text, x, y);
      }
    }
  }

  #edges({ layout, memory, hues, pointed, view }, inView) {
    const [context, { ink, faint, curve }] = [this.#context, this.#colours];
    const thin = 1 / view.scale; // a line of one pixel is much the quickest to draw
    const joined = new Set();
    const rank = ({ edge }) => edge.open + memory.attended.has(edge);
    for (const route of layout.routes.toSorted((a, b) => rank(a) - rank(b))) {
      const { edge, label, through } = route;
      const near = touches(edge, pointed);
      // Edges that only pass through the view would merge into a bar, and tell nothing.
      if (!(near || memory.attended.has(edge) || through.some(inView))) continue;
      const girth = clamp(Math.sqrt(label.now.weight), 0.5, 2.2);
      const [colour, alpha, width] = memory.attended.has(edge)
        ? [hues.get(edge.child), 1, Math.max(3 * girth, 2 * thin)]
        : edge.open
          ? [near ? ink : curve, near ? 1 : 0.7, 1.3 * girth]
          : [near ? ink : faint, near ? 0.9 : 0.5, Math.min(1, thin)];
      Object.assign(context, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width });
      context.setLineDash(edge.open ? [] : [3, 3]);
      // A lane is drawn once for each kind of edge in it, or its dashes would fill in.
      const lane = `${through[1].key} ${rank(route)} ${near}`;
      trace(context, label, joined.has(lane) ? through.slice(0, 2) : through);
      joined.add(lane);
      context.stroke();
    }
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  #card(box, { memory, selected, colourOf }, hue) {
    const [context, { ink, faint, line, card, curve }] = [this.#context, this.#colours];
    const { node, width, height } = box;
    const [{ x, y }, held] = [box.now, memory.held.get(node)];
    const [top, inner] = [y - height / 2, width - 2 * PAD];
    if (node.name === selected) {
      this.#outline(x - 3, top - 3, width + 6, height + 6, 9, null, ink, 1.5);
    }
    if (!node.released) {
      this.#outline(x, y - 10, width, 20, 6, card, faint, 0.5);
      this.#write(node.name, "name", x + PAD, y + 0.5, faint, inner);
      return;
    }
    this.#outline(x, top, width, height, 6, card, hue ?? curve, held ? 2.5 : hue ? 1.5 : 0.8);
    if (hue) {
      Object.assign(context, { fillStyle: hue, globalAlpha: held ? 0.22 : 0.08 });
      context.fill();
      context.globalAlpha = 1;
    }
    if (node.index === 0) return this.#write(node.name, "name", x + PAD, y + 0.5, ink, inner);
    this.#write(node.name, "name", x + PAD, top + 9.5, ink, inner);
    this.#write(written(node.activation), "strong", x + PAD, top + 22, ink, inner / 2);
    this.#write(hertz(node.rate), "small", x + width - PAD, top + 22, faint, inner / 2, "right");
    context.fillStyle = line;
    context.fillRect(x + PAD, top + 28, inner, 3);
    context.fillStyle = node.claims.length ? colourOf(node.name) : (hue ?? curve);
    const share = node.activation / Math.max(FULL, memory.strongest);
    context.fillRect(x + PAD, top + 28, inner * share, 3);
    if (held) {
      const tab = this.#cut(resources(held), "strong", inner - 4).width + 10;
      this.#outline(x + 3, top - LINE - 1, tab, LINE + 1, [4, 4, 0, 0], ink);
      this.#write(resources(held), "strong", x + 8, top - LINE / 2, card, inner - 4);
    }
    const acting = memory.acting(node).slice(0, INPUT_LINES);
    acting.forEach((input, i) => {
      const [down, amount] = [top + height + LINE * (i + 0.75), brief(memory.pull(input))];
      const colour = taught(input) ? this.#colours.accent : faint;
      const value = arrow(input) + amount;
      const left = width - 7 - this.#cut(value, "small", inner / 2).width;
      this.#write(`${sign(input)}${bare(input.signal)}`, "small", x + 2, down, colour, left);
      this.#write(value, "small", x + width - 2, down, colour, inner / 2, "right");
    });
  }

  #fold({ now: { x, y }, width, height, fold: { count, steps }, from }) {
    const [context, { ink, faint, line }] = [this.#context, this.#colours];
    Object.assign(context, { strokeStyle: faint, lineWidth: 0.7 });
    context.beginPath();
    context.moveTo(from.now.x + from.width, from.now.y);
    bend(context, from.now.x + from.width, from.now.y, x, y);
    context.stroke();
    this.#outline(x, y - height / 2, width, height, height / 2, line);
    const text = !count ? "−" : steps ? `+${count} nodes` : `+${count}`;
    this.#write(text, "small", x + width / 2, y + 0.5, ink, width, "center");
  }

  /** A taught weight is a filled tag with an arrow, which glows while it moves. */
  #weight(edge, { now, width, height }, hue) {
    const [context, { ink, faint, card, accent }] = [this.#context, this.#colours];
    const [middle, moved] = [now.x + width / 2, taught(edge)];
    const text = arrow(edge) + brief(now.weight);
    const size = Math.min(this.#cut(text, "small", width).width + (hue || moved ? 7 : 3), width);
    const tag = [middle - size / 2, now.y - height / 2, size, height, height / 2];
    if (now.weight !== edge.weight) {
      context.globalAlpha = 0.35;
      this.#outline(...tag, null, accent, 9);
      context.globalAlpha = 1;
    }
    this.#outline(...tag, moved ? accent : card, moved ? card : hue, 1);
    const colour = moved ? card : edge.open ? ink : faint;
    this.#write(text, "small", middle, now.y + 0.5, colour, width, "center");
  }

  #outline(x, y, width, height, radius, fillStyle, strokeStyle, lineWidth) {
    const context = this.#context;
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    if (fillStyle) Object.assign(context, { fillStyle }).fill();
    if (strokeStyle) Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }

  #write(text, style, x, y, colour, room, align = "left") {
    this.#texts[style].push({ text: this.#cut(text, style, room).text, x, y, colour, align });
  }

  /** Return {text, width} within `room`. Arguments tell nodes apart, so a name loses its middle. */
  #cut(whole, style, room) {
    const key = `${style} ${room} ${whole}`;
    if (this.#cuts.has(key)) return this.#cuts.get(key);
    if (this.#cuts.size > REMEMBERED) this.#cuts.clear();
    this.#ruler.font = FONTS[style];
    const measured = (text) => ({ text, width: this.#ruler.measureText(text).width });
    const letters = [...whole];
    let cut = measured(whole);
    const guess = Math.ceil((letters.length * room) / cut.width);
    for (let kept = guess; cut.width > room && kept >= 0; kept--) {
      const tail = style === "name" ? Math.floor(kept / 2) : 0;
      const ends = [letters.slice(0, kept - tail), letters.slice(letters.length - tail)];
      cut = measured(ends.map((end) => end.join("")).join("…"));
    }
    this.#cuts.set(key, cut);
    return cut;
  }
}

const touches = (edge, node) => edge.child === node || edge.parent === node;

/** Make the path of an edge: from its parent, smoothly through its label, and along its lanes. */
function trace(context, label, [from, ...rest]) {
  const [x0, y0, { x: x1, y: y1 }] = [from.now.x + from.width, from.now.y, rest[0].now];
  const [x, y] = [label.now.x + label.width / 2, label.now.y];
  const share = clamp((y - y0) / (y1 - y0), 0.1, 0.9) || 0.5;
  context.beginPath();
  context.moveTo(x0, y0);
  context.quadraticCurveTo(x - (x - x0) * share * 0.7, y0, x, y);
  context.quadraticCurveTo(x + (x1 - x) * (1 - share) * 0.7, y1, x1, y1);
  rest.slice(1).forEach(({ now }, i) => {
    const [right, level] = [rest[i].now.x + rest[i].width, rest[i].now.y];
    context.lineTo(right, level);
    bend(context, right, level, now.x, now.y);
  });
}

function bend(context, x0, y0, x1, y1) {
  context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
}
