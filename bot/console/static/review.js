// The keys of the review queue. Each one presses a button that is on the page.

const find = document.getElementById("find");
const chips = [...document.querySelectorAll("#intents button")];
const plain = (text) => text.toLowerCase().replace(/[\s_.-]+/g, "");

function narrow() {
  const wanted = plain(find.value);
  for (const chip of chips) {
    chip.hidden = !plain(chip.value).includes(wanted);
    chip.classList.remove("first");
  }
  const exact = chips.find((chip) => plain(chip.value) === wanted);
  const opening = chips.find((chip) => plain(chip.value).startsWith(wanted));
  // Where a new intent may be named, only a whole name means an old one.
  const best = exact ?? ("open" in find.dataset ? null : (opening ?? chips.find((chip) => !chip.hidden)));
  if (wanted) best?.classList.add("first");
}

find?.addEventListener("input", narrow);
find?.addEventListener("keydown", (event) => {
  if (event.key === "Escape") find.blur();
  if (event.key !== "Enter" || event.isComposing) return;
  const best = document.querySelector("#intents .first");
  if (best || !("open" in find.dataset && find.value.trim())) event.preventDefault();
  best?.click();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, select")) return;
  const key = event.key.toLowerCase();
  const audio = document.querySelector("audio");
  if (key === "p" && audio) return audio.paused ? audio.play() : audio.pause();
  const target = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  target === find ? find.focus() : target.click();
});
