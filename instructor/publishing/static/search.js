// The search box: list the sections that hold every word typed, best first.

const box = document.querySelector("#search");
const found = document.querySelector("#found");
const SHOWN = 30;

const asTyped = (text) => text.toLowerCase().replaceAll("’", "'").replaceAll("–", "-");
const count = (text, word) => asTyped(text).split(word).length - 1;

function score(section, words) {
  const scores = words.map(
    (word) => 10 * count(section.title, word) + Math.min(5, count(section.text, word)),
  );
  return scores.includes(0) ? 0 : scores.reduce((sum, each) => sum + each, 0);
}

function listItem({ url, page, title, text }, word) {
  const link = document.createElement("a");
  link.href = url;
  link.textContent = title === page ? page : `${title} · ${page}`;
  const at = asTyped(text).indexOf(word);
  const start = at < 60 ? 0 : text.indexOf(" ", at - 60) + 1;
  const item = document.createElement("li");
  item.append(link, `${start ? "…" : ""}${text.slice(start, start + 170)}…`);
  return item;
}

function search() {
  const words = asTyped(box.value).split(/\s+/).filter(Boolean);
  const hits = SECTIONS.filter((section) => score(section, words))
    .sort((a, b) => score(b, words) - score(a, words));
  found.hidden = !words.length;
  found.querySelector("p").textContent =
    `Sections found: ${hits.length}.` + (hits.length > SHOWN ? ` Here are the best ${SHOWN}.` : "");
  found.querySelector("ol").replaceChildren(
    ...hits.slice(0, SHOWN).map((section) => listItem(section, words[0])),
  );
}

box.addEventListener("input", search);
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter") found.querySelector("a")?.click();
});
document.addEventListener("click", (event) => {
  found.hidden = event.target !== box || !box.value.trim();
});
