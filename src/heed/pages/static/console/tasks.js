// The tasks: a field to start one, and a row for each that runs or has lately ended.

import { button, byId, element, put } from "../dom.js";

/** Completions that are offered at once. */
const MOST_COMPLETIONS = 40;
/** The behaviours that may wait for a person to confirm. */
const HANDLING = /^(pick|drop)\((.*)\)$/;
const SIGNS = { running: "▶", paused: "❚❚", done: "✓", failed: "✕", stopped: "■" };

export class TasksView {
  #link;
  #onNode;
  #rows = new Map();
  #seen = "";
  #isPaused = false;

  constructor(link, onNode) {
    this.#link = link;
    this.#onNode = onNode;
    const [field, offer] = [byId("task"), () => this.#complete()];
    field.onfocus = offer;
    field.oninput = () => {
      this.#refuse("");
      offer();
    };
    byId("start").onsubmit = (event) => {
      event.preventDefault();
      this.#start(field.value.trim());
    };
    byId("whose").onchange = ({ target }) => (byId("mode").disabled = target.value !== "start");
    byId("confirm").onclick = () => link.order("confirm");
    byId("stop-all").onclick = () => link.order("stop");
    byId("pause-all").onclick = () => link.order(this.#isPaused ? "resume" : "pause");
  }

  show({ tasks: own, team, paused, winners }) {
    const holderOf = ({ name }) => team.find((it) => !it.own && it.claims.includes(name))?.name;
    const tasks = own.map((task) => ({ ...task, holder: holderOf(task) }));
    // Orders act on the present, so none is offered beside an old list.
    const isNow = this.#link.at === null;
    this.#showRequest(isNow && this.#link.can("confirm") ? Object.values(winners) : []);
    const seen = JSON.stringify([tasks, paused, isNow]);
    if (seen === this.#seen) return;
    [this.#seen, this.#isPaused] = [seen, paused];
    put(byId("pause-all"), { textContent: paused ? "Resume all" : "Pause all", disabled: !isNow });
    put(byId("stop-all"), { disabled: !isNow });

    const running = tasks.filter((task) => task.status === "running");
    const listed = [
      ...running.filter((task) => !task.standing),
      ...tasks.filter((task) => task.status !== "running").reverse(),
      ...running.filter((task) => task.standing),
    ];
    const keyOf = ({ id, name }) => `${id} ${name}`;
    const [list, kept] = [byId("tasks"), new Set(listed.map(keyOf))];
    for (const [key, row] of this.#rows) {
      if (kept.has(key)) continue;
      row.root.remove();
      this.#rows.delete(key);
    }
    listed.forEach((task, i) => {
      const row = this.#rows.get(keyOf(task)) ?? new TaskRow(task.name, this.#link, this.#onNode);
      this.#rows.set(keyOf(task), row);
      row.show(task, isNow);
      if (list.children[i] !== row.root) list.insertBefore(row.root, list.children[i] ?? null);
    });
  }

  #showRequest(winners) {
    const [, kind, object] = winners.map((node) => node.match(HANDLING)).find(Boolean) ?? [];
    const words = { pick: `Is ${object} on the robot?`, drop: `Is ${object} off the robot?` };
    put(byId("request"), { hidden: !kind });
    put(byId("requested"), { textContent: words[kind] ?? "" });
  }

  async #start(task) {
    const name = byId("whose").value;
    const fields = name === "start" ? { task, mode: byId("mode").value } : { task };
    try {
      const { text } = await this.#link.ask("order", { name, arguments: fields });
      this.#link.say(text);
      this.#link.seek(null);
      this.#refuse("");
      byId("task").value = "";
      byId("task").blur(); // so that the keys can drive at once
    } catch ({ message }) {
      this.#refuse(message);
    }
  }

  #refuse(text) {
    put(byId("refusal"), { textContent: text });
    put(byId("task"), { ariaInvalid: String(Boolean(text)) });
  }

  #complete() {
    const offered = completions(byId("task").value, this.#link.hello).slice(0, MOST_COMPLETIONS);
    byId("completions").replaceChildren(
      ...offered.map(([value, label]) => element("option", { value, label })),
    );
  }
}

/** Return [text, hint] for each way to go on: a schema's name, or else its next argument. */
function completions(typed, { schemas, objects, places }) {
  const parse = (schema) => schema.match(/[^(),\s]+/g) ?? [];
  if (!typed.includes("(")) {
    return schemas
      .filter((schema) => parse(schema)[0].includes(typed.trim()))
      .map((schema) => (parse(schema)[1] ? [`${parse(schema)[0]}(`, schema] : [schema, ""]));
  }
  const [, head, begun] = typed.match(/^(.*[(,]\s*)(.*)$/);
  const schema = schemas.find((it) => parse(it)[0] === parse(typed)[0]);
  const [parameter, next] = parse(schema ?? "").slice(head.split(",").length);
  if (!parameter) return [];
  const known = { object: objects, place: Object.keys(places) };
  const names = Object.hasOwn(known, parameter) ? known[parameter] : Object.values(known).flat();
  return names
    .filter((name) => name.startsWith(begun))
    .map((name) => [`${head}${name}${next ? ", " : ")"}`, ""]);
}

class TaskRow {
  #task = null;
  #sign = element("span", { className: "sign", ariaHidden: "true" });
  #note = element("small");

  constructor(name, link, onNode) {
    const order = (verb, fields) => link.order(verb, { task: name, ...fields });
    this.weight = element("input", {
      type: "number",
      min: 0,
      step: "any",
      title: "Weight",
      ariaLabel: `Weight of ${name}`,
      readOnly: !link.can("reweight"),
      onchange: async ({ target }) => {
        const weight = target.valueAsNumber;
        if (Number.isNaN(weight) || !(await order("reweight", { weight })))
          target.value = this.#task.weight;
      },
    });
    this.pause = button("", "", () => order(this.#task.paused ? "resume" : "pause"));
    this.stop = button("■", `Stop ${name}`, () => order("stop"));
    this.pause.hidden = !link.can("pause");
    this.stop.hidden = !link.can("stop");
    this.tools = element("fieldset", { className: "tools" }, this.weight, this.pause, this.stop);
    const label = element(
      "button",
      { type: "button", className: "name", title: `Explain ${name}`, onclick: () => onNode(name) },
      element("bdi", {}, name),
    );
    this.root = element("li", {}, this.#sign, label, this.tools, this.#note);
  }

  show(task, isNow) {
    const { name, status, reason, paused, standing, step, weight, holder } = task;
    if (weight !== this.#task?.weight) this.weight.value = weight;
    this.#task = task;
    const state = status === "running" && paused ? "paused" : status;
    const doing = step && step !== name ? `→ ${step}` : holder && `${holder} has it`;
    const note =
      state === "running"
        ? [standing && "standing", doing].filter(Boolean).join(" · ") || state
        : [state, reason].filter(Boolean).join(": ");
    const verb = `${paused ? "Resume" : "Pause"} ${name}`;
    put(this.root, { className: state });
    put(this.#sign, { textContent: SIGNS[state] });
    put(this.#note, { textContent: note, title: note });
    put(this.tools, { hidden: status !== "running", disabled: !isNow });
    put(this.pause, { textContent: paused ? "▶" : "❚❚", title: verb, ariaLabel: verb });
  }
}
