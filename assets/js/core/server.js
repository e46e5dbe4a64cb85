// Requests the link's screen, and polls its jobs until they finish or are canceled.

import { registerAction } from "./actions.js";
import { emit, on } from "./events.js";
import { readLink } from "./link.js";
import { buildButton, buildProgressBar, el, renderRegion } from "./render.js";
import { cacheParts, getPart, listPartKeys, page } from "./state.js";
import { isDark } from "./theme.js";

const PROGRESS_DELAY_MS = 400; // the previous screen stays this long, so that fast jobs do not flicker
const MAX_POLL_INTERVAL_MS = 1000; // the interval grows, or a waiting class would load the server with its polls
const STATUS_CHECK_INTERVAL_MS = 1500; // without a reply
const MAX_STATUS_CHECK_COUNT = 16;

export const generateId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const clientId = generateId();
let serial = 0;
let tickets = {};
let canceled = [];
let navigationTime = 0;
let deferredReply = null;
const timers = [];

function startTimer(callback, delay) {
  timers.push(setTimeout(callback, delay));
}

function clearTimers() {
  timers.splice(0).forEach(clearTimeout);
}

function sendToStore(store, content) {
  clearTimers();
  dash_clientside.set_props(store, { data: { ...content, clientId, serial: ++serial } });
  startTimer(checkServer, STATUS_CHECK_INTERVAL_MS);
}

/** Keep waiting for a slow server. One that was down has lost the request, which is resent once it is up. */
async function checkServer(checkCount = 1, wasDown = false) {
  const timer = timers.at(-1);
  const response = await fetch("api/status").catch(() => null);
  if (response?.status === 401) return location.reload(); // the password has changed, and the page asks for it
  const isUp = Boolean(response?.ok);
  if (timer !== timers.at(-1)) return; // answered or superseded meanwhile
  if (isUp && (wasDown || checkCount >= MAX_STATUS_CHECK_COUNT)) return requestScreen();
  const stage = isUp ? "Waiting for the server" : "The server is away. Trying again";
  renderRegion("progress", buildProgressBar({ stage }, Object.keys(tickets).length ? "cancel" : null));
  startTimer(() => checkServer(checkCount + 1, !isUp), STATUS_CHECK_INTERVAL_MS);
}

/** The request fields that identify the current screen. */
export const buildScreenRequest = () => ({ link: readLink(), dark: isDark(), clientId, canceled });

function requestScreen() {
  document.body.dataset.status = "loading";
  sendToStore("request", {
    ...buildScreenRequest(),
    credentials: page.credentials,
    cachedParts: listPartKeys(),
    pendingTickets: Object.values(tickets),
  });
}

function schedulePoll() {
  const delay = Math.min(MAX_POLL_INTERVAL_MS, 30 + (performance.now() - navigationTime) / 8);
  startTimer(() => sendToStore("poll", { tickets: Object.values(tickets) }), delay);
}

function showFailure({ failure, serial: replySerial }) {
  console.error(failure);
  if (replySerial !== serial) return;
  clearTimers();
  document.body.dataset.status = "refused";
  const retry = buildButton("Try again", "ask-again");
  renderRegion("progress", el(".progress", { role: "alert" }, el("span", failure), retry));
}

export function receiveReply(reply) {
  if (reply.failure) return showFailure(reply);
  cacheParts(reply);
  if (reply.serial !== serial) return;
  if (!reply.needs.every(getPart)) return requestScreen();
  clearTimers();
  tickets = reply.tickets;
  const hasPendingJobs = Object.keys(tickets).length > 0;
  deferredReply =
    reply.status === "pending" && page.reply && performance.now() - navigationTime < PROGRESS_DELAY_MS ? reply : null;
  if (!deferredReply) emit("reply", reply);
  document.body.dataset.status = hasPendingJobs ? "working" : reply.status;
  if (hasPendingJobs) schedulePoll();
  else renderRegion("progress", null);
}

/** Draw a reply that came by another route. It supersedes any request in flight. */
export const showReply = (reply) => receiveReply({ ...reply, tickets: {}, serial: ++serial });

export function receiveProgress(progress) {
  if (progress.failure) return showFailure(progress);
  const { serial: replySerial, jobs } = progress;
  if (replySerial !== serial) return;
  if (jobs.length < new Set(Object.values(tickets)).size) return requestScreen();
  clearTimers();
  if (performance.now() - navigationTime > PROGRESS_DELAY_MS) {
    if (deferredReply) emit("reply", deferredReply);
    deferredReply = null;
    renderRegion("progress", buildProgressBar(jobs.find((job) => job.fraction !== null) ?? jobs[0], "cancel"));
  }
  schedulePoll();
}

on("navigated", () => {
  if (page.settings.offline) return; // offline/index.js has the replies
  if (page.awaitsClass) return;
  navigationTime = performance.now();
  if (readLink().graph !== page.reply?.link.graph) canceled = [];
  requestScreen();
});

registerAction("cancel", () => {
  canceled = [...canceled, ...Object.keys(tickets)];
  requestScreen();
});

registerAction("ask-again", requestScreen);

registerAction("resume", () => {
  canceled = [];
  requestScreen();
});
