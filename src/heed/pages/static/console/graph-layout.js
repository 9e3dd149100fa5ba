// Lays working memory out in layers, left to right, after Sugiyama. It reads the shape alone, so
// nothing moves as nodes open and close. Sizes are in pixels at a zoom of 1.
//
// Everything that takes room is a box, {key, x, y, width, height, over, under}, with y at its
// middle and `over` and `under` kept free about it. Cards stand in columns. Weights and counts
// stand in the strips between, and an edge runs through its weight, so no two labels can meet.
// Edges that cross a column to one shared node join in a single lane.

import { clamp } from "../numbers.js";

/** The height of a line of small text. */
export const LINE = 12;
/** The lines kept under a card for its stimuli and inhibitors, at most. */
export const INPUT_LINES = 2;
/** The heights of a card and of a weight, and the width of a strip. */
const [CARD, LABEL, STRIP] = [34, 13, 46];
/** The space between boxes in a column: the least, and the most while the column fits `PANEL`. */
const [TIGHT, AIRY, PANEL] = [6, 18, 400];
/** How far a weight may lie above or below the node that it is read with. */
const STRAY = 34;
const SWEEPS = 4;

/** Return {boxes, cards, routes, width, height}. A route is {edge, label, through: [boxes]}. */
export function layOut({ nodes, edges, folds }, widthOf) {
  const [columns, cards, lanes] = [[], new Map(), new Map()];
  const add = (column, about) => {
    const box = { column, over: 0, under: 0, before: [], after: [], ...about };
    (columns[column] ??= []).push(box);
    return box;
  };
  const routes = [];
  for (const node of nodes) {
    const above = node.above.filter((edge) => edges.has(edge));
    const column = above.reduce((c, edge) => Math.max(c, cards.get(edge.parent).column + 1), 0);
    const card = add(column, { key: node.name, node, width: widthOf(node), height: CARD });
    card.over = node.claims.length ? LINE : 0;
    card.under = LINE * Math.min(node.inputs.length, INPUT_LINES);
    cards.set(node, card);
  }
  const laneTo = ({ key }, column) => {
    const name = `${key}\nlane ${column}`;
    if (!lanes.has(name)) lanes.set(name, add(column, { key: name, width: 0, height: 0 }));
    return lanes.get(name);
  };
  for (const edge of nodes.flatMap((node) => node.below.filter((each) => edges.has(each)))) {
    const [through, end] = [[cards.get(edge.parent)], cards.get(edge.child)];
    for (let c = through[0].column + 1; c < end.column; c++) through.push(laneTo(end, c));
    through.push(end);
    through.slice(1).forEach((box, i) => join(through[i], box));
    routes.push({ edge, through });
  }
  const badges = [];
  for (const fold of folds) {
    const from = cards.get(fold.node);
    const about = { key: `${from.key}\nfold`, fold, from, height: 20 };
    if (fold.count && fold.steps) join(from, add(from.column + 1, { ...about, width: 76 }));
    else badges.push({ ...about, width: STRIP - 12, wanted: () => from.y });
  }

  order(columns);
  const height = align(columns);
  const strips = columns.map(() => []);
  for (const route of routes) {
    const [from, to] = route.through;
    const half = () => clamp((to.y - from.y) / 2, -STRAY, STRAY);
    const wanted = () => (to.node && to.before.length === 1 ? to.y - half() : from.y + half());
    route.label = { key: route.edge.key, from, width: STRIP - 4, height: LABEL, wanted };
    strips[from.column].push(route.label);
  }
  for (const badge of badges) strips[badge.from.column].push(badge);
  const width = across(columns, strips);
  const boxes = [...columns.flat(), ...strips.flat()];
  const top = boxes.reduce((least, box) => Math.min(least, box.y - box.height / 2), 0);
  const bottom = boxes.reduce((most, box) => Math.max(most, box.y + box.height / 2), height);
  for (const box of boxes) box.y -= top;
  return { boxes, cards, routes, width, height: bottom - top };
}

function join(from, to) {
  if (from.after.includes(to)) return;
  from.after.push(to);
  to.before.push(from);
  to.from ??= from;
}

/**
 * Sort each column by the mean place of what leads to it. Siblings keep the order of writing, by
 * less than half a place, so that a node that two neighbours share comes between their own.
 */
function order(columns) {
  for (const column of columns) {
    for (const box of column) box.rank = 0;
    for (const from of columns[column[0].column - 1] ?? []) {
      from.after.forEach((box, i) => {
        box.rank += (from.place + (0.4 * i) / from.after.length) / box.before.length;
      });
    }
    column.sort((a, b) => a.rank - b.rank).forEach((box, place) => (box.place = place));
  }
}

/** Set each y near those of its neighbours, within a height that is returned. */
function align(columns) {
  const needed = (column, space) => column.reduce((sum, box) => sum + room(box, space), 0);
  const spare = columns.map((column) => (PANEL - needed(column, 0)) / column.length);
  const space = clamp(Math.min(...spare), TIGHT, AIRY);
  const height = Math.max(...columns.map((column) => needed(column, space)));
  for (const column of columns) {
    column.forEach((box, i) => (box.y = (height * (i + 0.5)) / column.length));
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of [...columns.toReversed(), ...columns]) {
      stack(column, column.map(amongNeighbours), space, height);
    }
  }
  return height;
}

/** A shared node pulls its parents only weakly, or it would draw them all into one heap. */
function amongNeighbours(box) {
  const pulls = [
    ...box.before.map((from) => [from.y, 1 / from.after.length / box.before.length]),
    ...box.after.map((to) => [to.y, 1 / to.before.length ** 2]),
  ];
  const total = pulls.reduce((sum, [, pull]) => sum + pull, 0);
  return total ? pulls.reduce((sum, [y, pull]) => sum + y * pull, 0) / total : box.y;
}

/** Set every x, stack the strips, and return the whole width. */
function across(columns, strips) {
  let x = 0;
  columns.forEach((column, i) => {
    const width = column.reduce((most, box) => Math.max(most, box.width), 0);
    for (const box of column) Object.assign(box, { x, width });
    x += width;
    if (!strips[i].length && i === columns.length - 1) return;
    for (const box of strips[i]) {
      Object.assign(box, { x: x + (STRIP - box.width) / 2, y: box.wanted(), over: 0, under: 0 });
    }
    strips[i].sort((a, b) => a.y - b.y);
    const wanted = strips[i].map((box) => box.y);
    stack(strips[i], wanted, 1, null);
    x += STRIP;
  });
  return x;
}

const room = (box, space) => box.over + box.height + box.under + space;

/**
 * Put boxes, in order and apart, as near to the wanted ys as least squares allows, and between 0
 * and `height` if there is one. This is isotonic regression, by pooling adjacent violators.
 */
function stack(boxes, wanted, space, height) {
  const [pools, packed] = [[], []];
  let used = 0;
  boxes.forEach((box, i) => {
    packed.push(used + box.over + box.height / 2);
    used += room(box, space);
    const pool = { sum: wanted[i] - packed[i], count: 1 };
    while (pools.length && pools.at(-1).sum / pools.at(-1).count > pool.sum / pool.count) {
      const { sum, count } = pools.pop();
      Object.assign(pool, { sum: pool.sum + sum, count: pool.count + count });
    }
    pools.push(pool);
  });
  const shifts = pools.flatMap(({ sum, count }) => Array(count).fill(sum / count));
  const within = (shift) => (height ? clamp(shift, 0, height - used) : shift);
  boxes.forEach((box, i) => (box.y = packed[i] + within(shifts[i])));
}
