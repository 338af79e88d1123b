// Show one slide at a time, scaled to the window. The address keeps the slide's number.

const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const FRAGMENT = '[data-opens="fragment"]';
let slides = [];
let current = 0;

function show(index, withFragments) {
  current = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  for (const block of slides[current].querySelectorAll(`${FRAGMENT}, ${FRAGMENT} ~ *`)) {
    block.classList.toggle("waiting", !withFragments && block.previousElementSibling !== null);
  }
  document.querySelector("#place").textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
}

function move(step) {
  let block = slides[current].querySelector(".waiting");
  if (step < 0 || !block) {
    if (slides[current + step]) show(current + step, step < 0);
    return;
  }
  do {
    block.classList.remove("waiting");
    block = block.nextElementSibling;
  } while (block && !block.matches(FRAGMENT));
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in MOVES) move(MOVES[event.key]);
  else if (event.key === "Home") show(0);
  else if (event.key === "End") show(slides.length - 1);
  else if (event.key === "f") document.documentElement.requestFullscreen();
  else return;
  event.preventDefault();
}

function scale() {
  document.querySelector("main").style.scale = Math.min(innerWidth / 1280, innerHeight / 720);
}

const showAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);

addEventListener("load", () => {
  fitSlides();
  slides = [...document.querySelectorAll(".slide")];
  scale();
  showAddress();
  addEventListener("resize", scale);
  addEventListener("hashchange", showAddress);
  addEventListener("keydown", onKey);
  document.querySelector("#back").onclick = () => move(-1);
  document.querySelector("#forward").onclick = () => move(1);
});
