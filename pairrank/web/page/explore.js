import { action, byId, clamp, counted, element, fileForm, langs, onDrag, post } from "./common.js";

const HITS = 80;
const KEY_STEP = 0.04;
// How far a node that has the whole focus lifts its own hits, against the best hit's relevance of 1.
const PULL = 1.5;

let collection, opening, megabytes;
let [nodes, hits, focus] = [[], [], [0.5, 0.5]];

export function startExplore(about) {
  megabytes = about.file_megabytes;
  describe(about.collection);
  byId("documents-file").addEventListener("change", action("Indexing…", () => (opening = open())));
  byId("explore-form").addEventListener("submit", search);
  byId("grouping").addEventListener("change", () => hits.length && byId("explore-form").requestSubmit());
  onDrag(byId("map"), moveFocus);
  byId("focus").addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step && event.key !== "Home") return;
    event.preventDefault();
    moveFocus(...focus.map((place, axis) => (step ? clamp(place + KEY_STEP * step[axis]) : 0.5)));
  });
}

function describe(opened) {
  collection = opened;
  byId("collection").textContent = opened ? `${counted(opened.documents)} documents are open.` : "No documents are open.";
  byId("grouping").lastChild.disabled = !opened?.has_categories;
  if (!opened?.has_categories) byId("grouping").value = "clusters";
}

async function open() {
  const [file] = byId("documents-file").files;
  if (!file) throw new Error("Choose a file of documents first.");
  describe(null);
  const language = langs();
  describe({ ...(await post("files/collection", await fileForm(file, megabytes, { langs: language }))), language });
}

const search = action("Searching…", async (isLatest) => {
  await opening?.catch(() => {});
  if (!collection || (collection.language ?? langs()) !== langs()) await open();
  const ask = () =>
    post("search", { query: byId("question").value, collection: collection.id, top: HITS, nodes: byId("grouping").value, langs: langs() });
  // The server keeps only the last few collections.
  const found = await ask().catch((error) => (error.status === 404 ? open().then(ask) : Promise.reject(error)));
  if (!isLatest()) return;
  nodes = found.nodes.map((label, place) => nodeOf(label, place / found.nodes.length));
  hits = found.hits.map((hit) => ({ ...hit, relevance: hit.score / found.hits[0].score, item: itemOf(hit) }));
  byId("nodes").replaceChildren(...nodes.map((node) => node.button));
  byId("exploring").hidden = !hits.length;
  byId("compass").hidden = nodes.length < 2;
  if (!hits.length) throw new Error("No document matches a word of the query.");
  moveFocus(0.5, 0.5);
});

function nodeOf(label, turn) {
  const [x, y] = [0.5 + 0.35 * Math.sin(2 * Math.PI * turn), 0.5 - 0.35 * Math.cos(2 * Math.PI * turn)];
  const hue = `oklch(0.62 0.14 ${250 + 360 * turn})`;
  const button = element("button", { className: "node", dir: "auto", onclick: () => moveFocus(x, y) }, label);
  button.style.cssText = `left: ${100 * x}%; top: ${100 * y}%; --hue: ${hue}`;
  return { x, y, hue, label, button };
}

function itemOf({ id, score, text, affinities }) {
  const node = Math.max(...affinities) > 0 ? nodes[affinities.indexOf(Math.max(...affinities))] : null;
  const about = element("span", { className: "hint" }, element("bdi", {}, id), ` · ${score.toFixed(3)} · `, element("bdi", {}, node?.label ?? ""));
  const item = element("li", {}, element("details", {}, element("summary", {}, about, element("span", { className: "text", dir: "auto" }, text))));
  if (node) item.style.setProperty("--hue", node.hue);
  return item;
}

// A node's share of the focus falls with its distance. In the middle all are equal, and the order is the search's own.
function moveFocus(x, y) {
  focus = [x, y];
  byId("focus").style.cssText = `left: ${100 * x}%; top: ${100 * y}%`;
  const nearness = nodes.map((node) => 1 / ((node.x - x) ** 2 + (node.y - y) ** 2 + 0.002));
  const total = nearness.reduce((sum, one) => sum + one, 0);
  nodes.forEach((node, place) => node.button.style.setProperty("--pull", nearness[place] / total));
  const pulls = nearness.map((own) => Math.round(1e6 * (own / total - 1 / nodes.length)) / 1e6);
  const value = (hit) => hit.affinities.reduce((sum, affinity, place) => sum + PULL * affinity * pulls[place], hit.relevance);
  byId("hits").replaceChildren(...hits.toSorted((one, other) => value(other) - value(one)).map((hit) => hit.item));
}
