# Weights taught to Heed. `heed weights FILE` says what they mean.
version: 1
factors:
  approach:
    parents: {any parent: 1.16}
  avoid_obstacles:
    inhibitors: {clear_way: 1.08}
    parents: {any parent: 0.862, reach(red): 0.976}
  fetch:
    parents: {any parent: 0.755}
  fetch(red):
    parents: {alive: 0.947}
  reach:
    stimuli: {comes_next: 1.45, nearness: 0.916}
    parents: {any parent: 0.755}
  reach(red):
    stimuli: {comes_next(red): 1.06}
    parents: {take(red): 0.947}
  take:
    parents: {any parent: 0.755}
  take(red):
    parents: {fetch(red): 0.947}
number: 3
