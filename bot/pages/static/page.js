// The task page: records and sends a take, and follows the participant's call.

import { canRecord, startRecording } from "./microphone.js";

const POLL_MS = 1500;
const BUTTONS = ["record", "stop", "send", "retake"];

const page = location.pathname;
const byId = (id) => document.getElementById(id);
const main = () => document.querySelector("main");

// While there is a recording that the server does not have, the page is not replaced.
let busy = false;
let recording = null;
let take = null;

function show(buttons, text, isProblem = false) {
  for (const id of BUTTONS) byId(id).hidden = !buttons.includes(id);
  byId("playback").hidden = !take;
  byId("level").hidden = Boolean(take);
  byId("status").textContent = text ? JSON.parse(byId("recorder").dataset.texts)[text] : "";
  byId("status").className = isProblem ? "notice" : "";
  byId(buttons[0])?.focus({ preventScroll: true });
}

function discard() {
  byId("playback").pause();
  URL.revokeObjectURL(byId("playback").src);
  take = null;
}

async function record() {
  if (!canRecord()) return show(["record"], "cannot_record", true);
  discard();
  busy = true;
  show([]);
  try {
    recording = await startRecording(1000 * byId("recorder").dataset.longestS, (level) => (byId("level").value = level));
  } catch (error) {
    busy = false;
    const refused = ["NotAllowedError", "SecurityError"].includes(error.name);
    return show(["record"], refused ? "microphone_refused" : "microphone_missing", true);
  }
  show(["stop"], "recording");
  take = await recording.recorded;
  byId("playback").src = URL.createObjectURL(take);
  show(["send", "retake"], "listen");
}

async function send() {
  show([], "sending");
  try {
    const response = await fetch(`${page}/tasks/${main().dataset.task}`, { method: "PUT", body: take });
    if ([413, 422].includes(response.status)) return show(["retake"], "bad_recording", true);
    // 404 and 409 mean that things have moved on, as the new page will show.
    if (!response.ok && ![404, 409].includes(response.status)) throw new Error(response.statusText);
    const silent = response.ok && !(await response.json()).stored;
    await refresh(silent ? "?heard=nothing" : "", true);
  } catch {
    show(["send", "retake"], "send_failed", true);
  }
}

// Replacing only the content keeps the microphone's permission, which some browsers ask for on every load.
async function refresh(query = "", evenIfBusy = false) {
  const response = await fetch(page + query);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (!fresh || response.status >= 500) throw new Error(response.statusText);
  if (busy && !evenIfBusy) return;
  discard();
  busy = false;
  // A parser that runs no scripts makes the content of <noscript> visible.
  fresh.querySelector("noscript")?.remove();
  main().replaceWith(fresh);
  document.querySelector("h1").focus();
}

async function follow() {
  while (main().dataset.step) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (busy || document.hidden || !main().dataset.step) continue;
    try {
      const response = await fetch(`${page}/step`);
      const step = response.status === 404 ? "gone" : (await response.json()).step;
      if (step && step !== main().dataset.step) await refresh();
    } catch {
      // The server may be restarting.
    }
  }
}

document.addEventListener("click", ({ target }) => {
  if (BUTTONS.includes(target.id)) ({ record, retake: record, send, stop: () => recording.stop() })[target.id]();
});
follow();
