// The console: it makes the views that suit the source, and hands each frame to them.

import { byId, put } from "../dom.js";
import { CameraView } from "./camera.js";
import { Controls } from "./controls.js";
import { FeelingsView } from "./feelings.js";
import { GraphView } from "./graph.js";
import { Header } from "./header.js";
import { LessonView } from "./lesson.js";
import { Link } from "./link.js";
import { listenToShortcuts } from "./shortcuts.js";
import { SiteView } from "./site.js";
import { TasksView } from "./tasks.js";
import { TeamView } from "./team.js";
import { Transport } from "./transport.js";
import { WhyView } from "./why.js";

const link = new Link();
const header = new Header(link);

function offerOrders() {
  for (const part of document.querySelectorAll("[data-order]"))
    part.hidden = !link.can(part.dataset.order);
}

function leaveOutWhatDoesNotApply() {
  const { kind, teach, members } = link.hello;
  for (const part of document.querySelectorAll("[data-live]")) part.hidden = kind === "bag";
  byId("controls-card").hidden = kind === "bag";
  byId("lesson-card").hidden = !teach;
  // Into the lesson's room, unless the team has that.
  if (!teach && !members.length) byId("feelings-card").before(byId("camera-card"));
}

/** Show the camera and the feelings from the first frame that has any, so that nothing jumps. */
function reveal({ picture, needs, mood, battery }) {
  if (picture) put(byId("camera-card"), { hidden: false });
  if (needs.length || mood || battery !== null) put(byId("feelings-card"), { hidden: false });
}

function build() {
  const { kind, teach } = link.hello;
  leaveOutWhatDoesNotApply();
  byId("feelings-card").hidden = true;
  const graph = new GraphView(byId("graph"), link);
  const why = new WhyView(link, graph);
  const transport = new Transport(link, (node) => why.pick(node));
  const views = [
    header,
    transport,
    graph,
    why,
    new TasksView(link, (node) => why.pick(node)),
    new TeamView(link),
    new SiteView(byId("site"), link),
    new CameraView(byId("camera")),
    new FeelingsView(byId("feelings")),
  ];
  if (kind !== "bag") views.push(new Controls(byId("controls"), link));
  if (teach) views.push(new LessonView(byId("lesson"), link, graph));
  listenToShortcuts(link, transport);

  link.addEventListener("frame", ({ detail }) => reveal(detail));
  // A listener each, so that a fault in one view cannot freeze the others.
  for (const view of views) link.addEventListener("frame", ({ detail }) => view.show(detail));
  link.addEventListener("frame", () => put(document.body, { ariaBusy: "false" }));
}

link.addEventListener("open", offerOrders);
link.addEventListener("open", build, { once: true });
link.connect();
