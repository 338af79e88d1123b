// Make each slide fit: shrink its text a little, and carry what is still too much to a new slide.
// This runs in the browser because only there are the fonts, and so the sizes, known.

const SIZES = [32, 30, 28, 26]; // pixels, on a slide 720 high
const NARROW_CODE = 21.2; // pixels: a line of 100 characters fits at this size

const overflows = (box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;

function shrinkToFit(content) {
  return SIZES.some((size) => {
    content.style.fontSize = `${size}px`;
    return !overflows(content);
  });
}

// Prefer smaller code to wrapped code, and a smaller table to one that is cut off.
function narrow(block) {
  block.classList.add("unwrapped");
  for (const size of [26, 25, 24, 23, 22, NARROW_CODE]) {
    if (block.offsetWidth <= block.parentElement.clientWidth) break;
    block.style.fontSize = `min(0.85em, ${size}px)`;
  }
  block.classList.remove("unwrapped");
}

// Where to cut: so that both parts fit, then between cells, then near half way; never after a heading.
function cut(content) {
  const blocks = [...content.children];
  const cost = (block) => {
    const taller = Math.max(block.offsetTop, content.scrollHeight - block.offsetTop);
    const insideCell = !("opens" in block.dataset);
    return (taller > content.clientHeight) + 0.25 * insideCell + taller / content.scrollHeight;
  };
  const places = blocks.slice(1).filter(
    (block) => !block.matches(".caption") && !block.previousElementSibling.matches("h1, h2, h3"),
  );
  const [best] = places.sort((a, b) => cost(a) - cost(b));
  return best ? blocks.slice(blocks.indexOf(best)) : [];
}

// Put the second half of a list or a table's rows into a copy of it, so that it can be cut.
function halve(content) {
  const long = content.querySelector(":scope > :is(ul, ol), :scope > .table");
  const parts = (block) => [...(block.querySelector("tbody") ?? block).children];
  if (!long || parts(long).length < 2) return;
  const copy = long.cloneNode(true);
  const half = Math.ceil(parts(long).length / 2);
  parts(long).slice(half).forEach((part) => part.remove());
  parts(copy).slice(0, half).forEach((part) => part.remove());
  if (copy.matches("ol")) copy.start += half;
  long.after(copy);
}

function fit(slide) {
  const content = slide.querySelector(".content");
  if (shrinkToFit(content)) return;
  if (!cut(content).length) halve(content);
  const carried = cut(content);
  if (!carried.length) return; // one block that is too large: it scrolls
  const next = slide.cloneNode(true);
  next.querySelector(".content").replaceChildren(...carried);
  slide.after(next);
  fit(slide);
  fit(next);
}

function fitSlides() {
  for (const cell of document.querySelectorAll(".cell")) {
    if (cell.firstElementChild) cell.firstElementChild.dataset.opens = cell.dataset.slide;
    cell.replaceWith(...cell.children);
  }
  document.querySelectorAll(".content :is(pre, .table)").forEach(narrow);
  document.querySelectorAll(".slide").forEach(fit);
}
