// Follows a running job, and loads the page again when it ends.

const POLL_MS = 700;

async function follow() {
  const answer = await fetch("/models/job").catch(() => null);
  if (answer) {
    const job = answer.ok ? await answer.json() : {};
    if (!job.running) return location.reload();
    const [stage, share, log] = ["stage", "share", "log"].map((id) => document.getElementById(id));
    if (stage.textContent !== job.stage) stage.textContent = job.stage;
    job.share === null ? share.removeAttribute("value") : (share.value = job.share);
    log.textContent = job.log;
  }
  setTimeout(follow, POLL_MS);
}

if (document.querySelector("#job[data-running]")) follow();
