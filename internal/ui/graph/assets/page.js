// Searches, moves and highlights what is already in the page. Users' text is only ever
// read and written as textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const svg = byId("picture");
const search = byId("search");
const edges = new Map([...svg.querySelectorAll(".edge")].map((edge) => [edge.dataset.ends, edge]));

// An item is one resource or component: its entry in the list and its shape in the picture.
const items = new Map();
for (const entry of document.querySelectorAll("details")) {
  const id = entry.id.slice(1);
  const text = [...entry.querySelectorAll("b, em, small, pre")].map((part) => part.textContent).join("\n").toLowerCase();
  items.set(id, { id, entry, text, shape: byId("n" + id), users: [] });
}
for (const item of items.values()) {
  item.parent = items.get(item.entry.dataset.parent);
  item.needs = item.entry.dataset.needs.split(" ").filter(Boolean).map((id) => items.get(id));
  item.needs.forEach((need) => need.users.push(item));
}
const within = (item, test) => Boolean(item) && (test(item) || within(item.parent, test));

function boxOf(item) {
  const { e: x, f: y } = item.shape.transform.baseVal[0].matrix;
  const rect = item.shape.querySelector("rect");
  return { x, y, w: rect.width.baseVal.value, h: rect.height.baseVal.value };
}

// The view: the point at the middle of the window, and the pixels to a unit.
const whole = (({ x, y, width, height }) => ({ x, y, w: width, h: height }))(svg.viewBox.baseVal);
const view = { x: 0, y: 0, scale: 1 };
const scaleFor = (box) => Math.min(svg.clientWidth / box.w, svg.clientHeight / box.h, 1.25) || 1;

function paint() {
  const w = svg.clientWidth / view.scale;
  const h = svg.clientHeight / view.scale;
  svg.setAttribute("viewBox", [view.x - w / 2, view.y - h / 2, w, h].join(" "));
  svg.classList.toggle("far", view.scale < 0.45);
}

function show(box, scale = scaleFor(box)) {
  Object.assign(view, { x: box.x + box.w / 2, y: box.y + box.h / 2, scale });
  paint();
}

// zoom keeps still the point that is dx, dy pixels from the middle.
function zoom(factor, dx = 0, dy = 0) {
  const scale = Math.min(Math.max(view.scale * factor, scaleFor(whole) / 2), 4);
  view.x += dx / view.scale - dx / scale;
  view.y += dy / view.scale - dy / scale;
  view.scale = scale;
  paint();
}

// reveal moves the view only if the item is out of sight or too small to read.
function reveal(item) {
  const shape = item.shape.getBoundingClientRect();
  const frame = svg.getBoundingClientRect();
  if (view.scale < 0.6 || shape.left < frame.left || shape.right > frame.right || shape.top < frame.top || shape.bottom > frame.bottom) {
    show(boxOf(item), Math.min(scaleFor(boxOf(item)), Math.max(view.scale, 0.9)));
  }
}

// What stands out: the chosen item with its neighbors, or else the matches.
let chosen;
let look;
let matches = [...items.values()];

function highlight() {
  const narrowed = matches.length < items.size;
  const lit = new Set(chosen ? [...chosen.needs, ...chosen.users] : matches);
  for (const item of items.values()) {
    item.shape.classList.toggle("dim", !lit.has(item) && !within(item, (outer) => outer === chosen));
    item.shape.classList.toggle("hit", narrowed && !chosen && lit.has(item));
    item.shape.classList.toggle("chosen", item === chosen);
  }
  for (const edge of edges.values()) edge.classList.toggle("dim", narrowed || Boolean(chosen));
  const traces = chosen ? [...chosen.needs.map((need) => trace(need, chosen)), ...chosen.users.map((user) => trace(chosen, user))] : [];
  byId("traces").replaceChildren(...traces.slice(0, 2000));
  byId("traces").classList.toggle("many", traces.length > 30);
}

// trace draws one dependency: along its arrow if it has its own, or else straight there.
function trace(from, to) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  const [a, b] = [boxOf(from), boxOf(to)];
  const [x1, x2] = a.x <= b.x ? [a.x + a.w, b.x] : [a.x, b.x + b.w];
  const [y1, y2] = [a.y + a.h / 2, b.y + b.h / 2];
  const bend = Math.max(Math.abs(x2 - x1) / 2, 30) * (a.x <= b.x ? 1 : -1);
  path.setAttribute("d", edges.get(`${from.id} ${to.id}`)?.getAttribute("d") ?? `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`);
  path.setAttribute("class", "edge lit");
  path.setAttribute("marker-end", "url(#head)");
  return path;
}

function links(label, others) {
  const most = 40;
  const nav = document.createElement("nav");
  nav.hidden = others.length === 0;
  nav.append(label);
  for (const other of others.slice(0, most)) {
    const button = nav.appendChild(document.createElement("button"));
    button.textContent = other.entry.querySelector("b").textContent;
    button.title = other.entry.querySelector("small").textContent;
    button.addEventListener("click", () => visit(other));
  }
  if (others.length > most) nav.append(` and ${others.length - most} more`);
  return nav;
}

function choose(item) {
  if (chosen) {
    chosen.entry.open = false;
    chosen.entry.hidden = !matches.includes(chosen);
    chosen.entry.querySelectorAll("nav").forEach((nav) => nav.remove());
  }
  chosen = item;
  if (item) {
    item.entry.querySelector("code").before(links("Depends on", item.needs), links("Needed by", item.users));
    item.entry.hidden = false;
    item.entry.open = true;
    item.entry.scrollIntoView({ block: "nearest" });
  }
  highlight();
}

function visit(item) {
  choose(item);
  if (item) reveal(item);
}

// An item matches if each word is in its own text, or in that of a component around it.
function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  matches = [];
  for (const item of items.values()) {
    const match = (!look || item.entry.dataset.look === look) && words.every((word) => within(item, (outer) => outer.text.includes(word)));
    item.entry.hidden = !match;
    if (match) matches.push(item);
  }
  byId("found").textContent = words.length > 0 || look ? `${matches.length} found` : "";
  for (const button of document.querySelectorAll("header button")) button.setAttribute("aria-pressed", button.dataset.look === look);
  choose();
}

search.addEventListener("input", filter);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") visit(matches[(matches.indexOf(chosen) + 1) % matches.length]);
});
for (const button of document.querySelectorAll("header button")) {
  button.addEventListener("click", () => {
    look = look === button.dataset.look ? undefined : button.dataset.look;
    filter();
  });
}
byId("list").addEventListener("click", (event) => {
  const item = items.get(event.target.closest("summary")?.parentNode.id.slice(1));
  if (!item) return;
  event.preventDefault();
  visit(item === chosen ? undefined : item);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    search.value = "";
    look = undefined;
    filter();
  } else if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

// A press that hardly moves is a click; any other pans.
let press;
svg.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  press = { x: event.clientX, y: event.clientY, from: { ...view }, shape: event.target.closest(".node, .group") };
  svg.setPointerCapture(event.pointerId);
});
svg.addEventListener("pointermove", (event) => {
  if (!press) return;
  const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
  press.moved ||= Math.hypot(dx, dy) > 4;
  if (!press.moved) return;
  view.x = press.from.x - dx / view.scale;
  view.y = press.from.y - dy / view.scale;
  paint();
});
svg.addEventListener("pointerup", () => {
  if (press && !press.moved) choose(items.get(press.shape?.id.slice(1)));
});
svg.addEventListener("lostpointercapture", () => (press = undefined));
svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  const frame = svg.getBoundingClientRect();
  const factor = Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002));
  zoom(factor, event.clientX - frame.x - frame.width / 2, event.clientY - frame.y - frame.height / 2);
}, { passive: false });
byId("in").addEventListener("click", () => zoom(1.5));
byId("out").addEventListener("click", () => zoom(1 / 1.5));
byId("fit").addEventListener("click", () => show(whole));
addEventListener("resize", paint);
show(whole);
