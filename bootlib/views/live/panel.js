// The few things that only the browser can know or do. `panel` is an explorer's outer element.
// All drawing and all statistics are in Python.
if (!panel || panel.dataset.ready) return;
panel.dataset.ready = true;

// JupyterLab would take a key such as Down, m or d as a command for the whole cell.
panel.addEventListener("keydown", (event) => {
  const runsCell = event.key === "Enter" && (event.shiftKey || event.altKey);
  if (!runsCell && !event.ctrlKey && !event.metaKey) event.stopPropagation();
});

// A level typed as 95 means 0.95. The slider would cut it to its maximum before Python saw it.
function readPercent(event) {
  if (!event.target.matches(".bootlib-level .widget-readout")) return;
  if (event.type === "keydown" && event.key !== "Enter") return;
  const typed = parseFloat(event.target.textContent.replace(",", "."));
  if (typed) event.target.textContent = typed > 1 ? typed / 100 : typed;
}
panel.addEventListener("keydown", readPercent, true);
panel.addEventListener("blur", readPercent, true);

// A slider with fixed stops shows whatever is typed into its number, but does not move to it.
panel.addEventListener("beforeinput", (event) => {
  if (event.target.matches(".bootlib-ladder .widget-readout")) event.preventDefault();
});

// Mark the picture as stale while the controls differ from those that it was drawn for.
function compare() {
  const drawn = JSON.parse(panel.querySelector("[data-drawn]")?.dataset.drawn ?? "[]");
  const controls = panel.querySelector(".bootlib-controls")?.children ?? [];
  const stale = [...controls].some((control, i) => {
    const slider = control.querySelector("[role=slider]");
    const position = slider?.ariaValueText ?? control.querySelector("select")?.selectedIndex;
    return Math.abs(position - (drawn[i] ?? NaN)) > 1e-6;
  });
  panel.classList.toggle("bootlib-stale", stale);
}
panel.addEventListener("change", compare);
panel.addEventListener("click", (event) => {
  if (event.target.closest("button:enabled")) panel.classList.add("bootlib-stale");
});

// Tell Python how wide the picture may be, and how many pixels the screen has to a point.
function measure() {
  const field = panel.querySelector(".bootlib-screen input");
  const screen = `${panel.clientWidth} ${window.devicePixelRatio}`;
  if (!field || !panel.clientWidth || field.value === screen) return;
  field.value = screen;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
new ResizeObserver(measure).observe(panel);
new MutationObserver(compare).observe(panel, {
  subtree: true,
  childList: true,
  attributeFilter: ["aria-valuetext"],
});
