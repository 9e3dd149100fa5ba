// The team, as the shown robot knows it: a row for each robot, whose name switches to it.

import { byId, element, put, swatch } from "../dom.js";
import { robotColour } from "../history.js";

export class TeamView {
  #link;
  #rows = [];
  #names = "";

  constructor(link) {
    this.#link = link;
    byId("stop-team").onclick = () => link.order("stop_team");
  }

  show({ team, name: shown }) {
    const { members } = this.#link.hello;
    // A bag may hold robots that are no team, and a team robots that the bag lacks.
    const rows = team.length ? team : members.map((name) => ({ name }));
    const names = JSON.stringify([rows.map((row) => row.name), members]);
    if (names !== this.#names) {
      this.#names = names;
      this.#rows = rows.map(({ name }, place) => this.#row(name, place, members.includes(name)));
      byId("team").replaceChildren(...this.#rows.map((row) => row.root));
      byId("team-card").hidden = !rows.length;
    }
    rows.forEach((robot, i) => {
      const { root, button, figures, doing } = this.#rows[i];
      put(root, { className: robot.heard === false && !robot.own ? "silent" : "" });
      put(button, { ariaPressed: String(robot.name === shown) });
      put(figures, { textContent: figuresOf(robot) });
      put(doing, { textContent: doingOf(robot), title: doingOf(robot) });
    });
  }

  #row(name, place, mayShow) {
    const button = element(
      "button",
      { type: "button", className: "name", title: `Show ${name}`, disabled: !mayShow },
      swatch(robotColour(place)),
      element("bdi", {}, name),
    );
    button.onclick = () => {
      button.blur(); // so that the keys can drive at once
      this.#link.order("show", { name });
    };
    const [figures, doing] = [element("small"), element("small", { className: "doing" })];
    return { root: element("li", {}, button, figures, doing), button, figures, doing };
  }
}

const isKnown = (value) => typeof value === "number";

function figuresOf({ battery, trust, guilt }) {
  const figures = [
    isKnown(battery) && `${Math.round(100 * battery)} %`,
    isKnown(trust) && `trust ${trust.toFixed(2)}`,
    isKnown(guilt) && `guilt ${guilt.toFixed(2)}`,
  ];
  return figures.filter(Boolean).join(" · ");
}

function doingOf({ own, heard, age, claims, yields, partner }) {
  if (heard === undefined || (own && !heard)) return "";
  if (!heard) return isKnown(age) ? `silent for ${Math.round(age)} s` : "not heard";
  const parts = [
    !own && "heard",
    claims.length ? `claims ${claims.join(", ")}` : "no claim",
    yields && `gives way to ${yields}`,
    partner && `with ${partner}`,
  ];
  return parts.filter(Boolean).join(" · ");
}
