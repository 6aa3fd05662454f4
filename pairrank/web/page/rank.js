import { action, byId, element, langs, post, shape } from "./common.js";

let asked, chosen, drawLines;

export function startRank() {
  const form = byId("rank-form");
  if (langs() !== "en-de") byId("query").value = byId("candidates").value = "";
  form.addEventListener("submit", rank);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  new ResizeObserver(() => drawLines?.()).observe(byId("linked"));
}

const rank = action("Ranking…", async (isLatest) => {
  // The server's spans count code points of the composed text.
  const candidates = byId("candidates").value.normalize().split("\n").filter((line) => line.trim());
  const request = { query: byId("query").value.normalize(), candidates, langs: langs() };
  const { matches } = await post("rank", request);
  const { scores } = await post("score", { sources: candidates.map(() => request.query), targets: candidates, langs: request.langs });
  if (!isLatest()) return;
  [asked, chosen] = [request, matches[0].candidate];
  byId("ranked").lastChild.replaceChildren(...matches.map((match) => choice(match, scores[match.candidate])));
  byId("ranked").hidden = false;
  await explain();
});

function choice({ candidate, score }, alone) {
  const onchange = () => {
    chosen = candidate;
    explain();
  };
  return element(
    "label",
    {},
    element("input", { type: "radio", name: "candidate", checked: candidate === chosen, onchange }),
    ...[score, alone].map((value) => element("span", { className: "score" }, value.toFixed(3))),
    element("span", { dir: "auto" }, asked.candidates[candidate]),
  );
}

const explain = action("", async (isLatest) => {
  const texts = { source: asked.query, target: asked.candidates[chosen] };
  const request = { sources: [texts.source], targets: [texts.target], explain: true, langs: asked.langs };
  const { scores, explanations } = await post("score", request).catch((error) => {
    byId("pair").hidden = true;
    throw error;
  });
  if (!isLatest()) return;
  const { reasons, links, marks } = explanations[0];
  byId("pair").hidden = false;
  byId("verdict").replaceChildren(
    element("strong", {}, `Score ${scores[0].toFixed(3)}${reasons.length ? ": " : ""}`),
    ...reasons.flatMap((reason, place) => [place ? "; " : "", element("bdi", {}, reason)]),
  );
  const words = {};
  for (const [side, text] of Object.entries(texts)) {
    const linked = links.map((link) => ({ span: link[`${side}_span`], kind: "linked" }));
    words[side] = showWords(byId(`${side}-words`), text, [...linked, ...marks.filter((mark) => mark.side === side)]);
  }
  const items = links.map(({ source, target, strength }) => [element("bdi", {}, source), " – ", element("bdi", {}, target), ` (${strength})`]);
  byId("link-list").replaceChildren(...items.map((parts) => element("li", {}, ...parts)));
  drawLines = () => {
    const left = byId("lines").getBoundingClientRect().left;
    const middle = (side, link) => {
      const box = words[side].get(link[`${side}_span`][0]).getBoundingClientRect();
      return box.left + box.width / 2 - left;
    };
    const line = (link) => ({ x1: middle("source", link), y1: 2, x2: middle("target", link), y2: 68, opacity: link.strength ** 2 });
    byId("lines").replaceChildren(...links.map((link) => shape("line", line(link))));
  };
  drawLines();
});

// Gives each marked word's element, by where it starts.
function showWords(paragraph, text, marks) {
  const [letters, words] = [[...text], new Map()];
  let done = 0;
  paragraph.replaceChildren();
  for (const { span: [start, end], kind } of marks.toSorted((one, other) => one.span[0] - other.span[0])) {
    if (!words.has(start)) {
      words.set(start, element("span", { className: "word" }, letters.slice(start, end).join("")));
      paragraph.append(letters.slice(done, start).join(""), words.get(start));
      done = end;
    }
    words.get(start).classList.add(kind);
    words.get(start).title = kind;
  }
  paragraph.append(letters.slice(done).join(""));
  return words;
}
