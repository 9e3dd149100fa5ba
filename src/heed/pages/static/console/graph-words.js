// What the graph says about a node, in its labels, to a screen reader and on demand.

import { element } from "../dom.js";
import { written } from "../numbers.js";
import { taught } from "./graph-memory.js";

/** The most parents, and the most inputs, that a tip lists. */
const LISTED = 4;
const ARROWS = { 1: "▲", 0: "", "-1": "▼" };

/** Write a number in at most four characters or so. */
export function brief(value) {
  if (value >= 1e4) return value.toExponential(0).replace("+", "");
  return String(Number(value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)));
}

export const hertz = (rate) => `${Number(rate.toFixed(rate < 9.95 ? 1 : 0))} Hz`;
export const arrow = (weighted) => ARROWS[taught(weighted)];
export const sign = (input) => (input.kind === "stimuli" ? "+" : "−");
/** A signal without its family's prefix and arguments: `emotion.fear` is `fear`. */
export const bare = (signal) => signal.replace(/\(.*/s, "").replace(/^(emotion|mood)\./, "");

export function resources(held) {
  const wheels = ["forward", "turn"];
  const both = wheels.every((wheel) => held.includes(wheel));
  return (both ? ["wheels", ...held.filter((each) => !wheels.includes(each))] : held).join(", ");
}

export function standing(node, memory) {
  if (memory.held.has(node)) return `holds ${resources(memory.held.get(node))}`;
  return node.released ? "released" : "dormant";
}

export function foldLabel({ node, count }) {
  return count ? `Unfold ${count} more under ${node.name}` : `Fold ${node.name}`;
}

/** Return the lines of a tip: the whole name, each edge into the node, and each input. */
export function details(node, memory) {
  const numbers = `, activation ${written(node.activation)}, ${hertz(node.rate)}`;
  const edges = node.above
    .toSorted((a, b) => b.open - a.open)
    .map((edge) => {
      const when = edge.when ? `, when ${edge.when}` : "";
      return `${edge.open ? "Open" : "Shut"} from ${edge.parent.name}, ${weight(edge)}${when}`;
    });
  const inputs = node.inputs.map((input) => {
    const verb = input.kind === "stimuli" ? "Stimulated" : "Inhibited";
    return `${verb} by ${input.signal}: ${written(memory.pull(input))}, at ${weight(input)}`;
  });
  const state = element("small", {}, ` ${standing(node, memory)}${node.released ? numbers : ""}`);
  return [
    element("p", {}, element("b", {}, node.name), state),
    ...[...few(edges), ...few(inputs)].map((line) => element("p", {}, line)),
  ];
}

function weight(weighted) {
  const was = weighted.written ? `written ${brief(weighted.written)}` : "added";
  return `weight ${brief(weighted.weight)}${taught(weighted) ? ` (taught; ${was})` : ""}`;
}

function few(lines) {
  if (lines.length <= LISTED + 1) return lines;
  return [...lines.slice(0, LISTED), `and ${lines.length - LISTED} more`];
}
