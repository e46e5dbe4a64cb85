// The class dialog: join or start a class, or as its lecturer see how to join and the results.

import { openDialog, registerAction } from "../core/actions.js";
import { formatTime } from "../core/format.js";
import { CLASS_ID, readAddress, readLink } from "../core/link.js";
import { buildAlert, buildButton, el, renderRegion } from "../core/render.js";
import { page } from "../core/state.js";
import { readStorage, writeStorage } from "../core/storage.js";
import { downloadBlob } from "../export/download.js";
import { buildField, buildForm, readField, readTime } from "./forms.js";
import { callClass, fetchClass, openClass } from "./session.js";

const LISTED_LESSON_WARNING =
  "This lesson is public, and suits practice: only its answers on a student’s own generated graph are secret. " +
  "For graded work, choose “Write or upload a lesson” on the Lessons tab.";

let status = null; // of the class that this tab teaches
const readClasses = () => readStorage("classes") ?? [];
const omitClass = (id) => readClasses().filter((entry) => entry.id !== id);

export function setLecturerStatus(next) {
  const { id, token } = page.credentials;
  const entry = { id, token, title: `${next.deadline ? "Assignment" : "Class"}: ${next.title}`, time: Date.now() };
  if (!status && !readClasses().some((other) => other.id === id)) writeStorage("classes", [entry, ...readClasses()]);
  status = next;
}

async function createClass(assignment) {
  const { present, ...link } = readAddress();
  const response = await callClass("create", { link, ...assignment }); // no timeout, since it computes the keys
  openClass(await response.json(), { ...link, present, dialog: "class" });
}

function buildDeadlineField(caption) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // Without `max` the field takes a year of five digits, which `Date` cannot parse.
  const attributes = { type: "datetime-local", required: true, max: "9999-12-31T23:59" };
  return buildField(`${caption}, in the time zone ${timeZone}`, "input", "class-deadline", attributes);
}

function buildStartForms() {
  const createAssignment = () =>
    createClass({ deadline: readTime("class-deadline"), roster: readField("class-roster") });
  const isListed = !readLink().lesson?.startsWith("~");
  const fields = [
    isListed && el("p.warning", LISTED_LESSON_WARNING),
    buildDeadlineField("Deadline"),
    buildField("Roster, one student per line", "textarea", "class-roster", { rows: 5, required: true }),
  ];
  return [
    el("h3", "Teach"),
    buildForm(
      "Start a live class",
      createClass,
      el("p.muted", "Students follow this page and answer on their phones."),
    ),
    page.reply?.lesson
      ? el(
          "details",
          el("summary", "Set this lesson as homework"),
          buildForm("Create the assignment", createAssignment, ...fields),
        )
      : el("p.muted", "To set homework, open a lesson first."),
  ];
}

function renderStart() {
  const joinClass = async () =>
    openClass(await (await callClass("join", { code: readField("class-code") })).json(), {}); // may wait its turn
  const attributes = { type: "text", required: true, autoCapitalize: "characters", maxLength: 20 };
  const buildEntry = ({ id, title, time }) =>
    el("li", buildButton(title, "class-open", { className: "link", "data-id": id }), ` · ${formatTime(time / 1000)}`);
  const entries = readClasses().map(buildEntry);
  const content = [
    buildForm("Join", joinClass, buildField("The code on the lecturer’s screen", "input", "class-code", attributes)),
    ...(page.settings.uploads ? buildStartForms() : [el("p.muted", "New classes are turned off on this server.")]),
    ...(entries.length ? [el("h3", "Your classes in this browser"), el("ul", ...entries)] : []),
  ];
  renderRegion("class", el(".class-start", ...content));
}

const requestResults = (table) => callClass("results", { table, address: new URL(".", location.href).href });

function renderOverview(content) {
  async function changeDeadline() {
    status = await fetchClass("control", { deadline: readTime("class-deadline") });
    renderOverview(content);
  }
  async function deleteClass() {
    await fetchClass("delete");
    writeStorage("classes", omitClass(CLASS_ID));
    openClass({});
  }
  const warning = el("p.muted", "Its answers are deleted too, and its links stop working.");
  const children = [
    el("p.small.accent", { id: "class-message", role: "status" }),
    status.expiry && el("p.warning", `This server deletes the results on ${formatTime(status.expiry)}.`),
    ...content,
    el(
      ".buttons",
      buildButton("Download the results", "class-download", { "data-table": "grades" }),
      buildButton("Refresh", "class-dialog"),
      buildButton("Leave", "class-leave", { title: "The class stays, and your secret link returns to it" }),
    ),
    status.deadline &&
      el(
        "details",
        el("summary", `Deadline: ${formatTime(status.deadline)}`),
        buildForm("Change it", changeDeadline, buildDeadlineField("New deadline")),
      ),
    el("details", el("summary", "Delete"), buildForm("Delete for good", deleteClass, warning)),
  ];
  renderRegion("class", el(".class-overview", ...children));
}

export async function openClassDialog() {
  if (status) renderRegion("class", el("p.muted", "Collecting the results…"));
  else renderStart();
  openDialog("class");
  if (!status) return;
  const content = await requestResults("overview").then(
    (response) => response.json(),
    ({ message }) => [buildAlert(message)],
  );
  if (document.querySelector("#class > p")) renderOverview(content); // unless the question form has replaced it
}

registerAction("class-dialog", openClassDialog);
registerAction("class-open", ({ id }) => {
  const entry = readClasses().find((other) => other.id === id);
  openClass(entry, { present: readLink().present });
});
registerAction("class-download", async ({ table }) => {
  try {
    downloadBlob(await (await requestResults(table)).blob(), `${table}.csv`);
  } catch ({ message }) {
    document.getElementById("class-message").textContent = message;
  }
});
