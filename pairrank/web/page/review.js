import { action, byId, clamp, counted, element, fileForm, langs, onDrag, post, shape } from "./common.js";

const BARS = 100;
const PAGE = 20;

// `order` holds the rows' places, the highest score first, and `overruled` maps a place to whether it is kept.
let review, form, order, overruled, reasons, page, megabytes;
const threshold = () => Number(byId("threshold").value);

export function startReview(about) {
  megabytes = about.file_megabytes;
  byId("threshold").value = about.threshold;
  byId("review-form").addEventListener("submit", open);
  byId("pairs-file").addEventListener("change", open);
  byId("download").addEventListener("click", download);
  for (const id of ["threshold", "showing"]) byId(id).addEventListener("input", () => turnTo(0));
  byId("higher").addEventListener("click", () => turnTo(page - 1));
  byId("lower").addEventListener("click", () => turnTo(page + 1));
  onDrag(byId("histogram"), (place) => {
    byId("threshold").value = place;
    turnTo(0);
  });
  addEventListener("beforeunload", (event) => overruled?.isUnsaved && event.preventDefault());
}

const open = action("Scoring…", async (isLatest) => {
  const [file] = byId("pairs-file").files;
  if (!file) throw new Error("Choose a file first.");
  if (overruled?.isUnsaved && !confirm("Leave the rows that you have overruled?")) return;
  const sent = await fileForm(file, megabytes, { langs: langs(), columns: byId("columns").value, sheet: byId("sheet").value });
  const answer = await post("files/review", sent);
  if (!isLatest()) return;
  [review, form, overruled, reasons] = [answer, sent, new Map(), new Map()];
  review.isTied = new Set(review.tied);
  order = Uint32Array.from(review.scores.keys()).sort((one, other) => review.scores[other] - review.scores[one] || one - other);
  const heights = new Array(BARS).fill(0);
  for (const score of review.scores) heights[Math.min(Math.floor(score * BARS), BARS - 1)]++;
  const bars = heights.map((count, bar) => {
    const height = count && 2 + 138 * Math.sqrt(count / Math.max(...heights));
    return shape("rect", { x: (1000 * bar) / BARS, width: 1000 / BARS - 1, y: 140 - height, height });
  });
  byId("histogram").replaceChildren(...bars, shape("line", { y1: 0, y2: 140 }));
  byId("reviewing").hidden = false;
  turnTo(0);
});

function keptRows() {
  const least = threshold();
  const kept = new Uint8Array(review.scores.length).map((_, row) => review.scores[row] >= least);
  for (const [row, isKept] of overruled) kept[row] = isKept;
  for (const row of review.tied) kept[row] &= kept[row - 1];
  for (const row of review.tied.toReversed()) kept[row - 1] = kept[row];
  return kept;
}

function turnTo(number) {
  const least = threshold();
  const isNear = byId("showing").value === "near";
  const rows = isNear ? order : order.filter((row) => overruled.has(row));
  const above = rows.findLastIndex((row) => review.scores[row] >= least) + 1;
  const first = (isNear ? clamp(above - PAGE / 2, 0, Math.max(rows.length - PAGE, 0)) : 0) + number * PAGE;
  const shown = [...rows.slice(Math.max(first, 0), first + PAGE)];
  page = number;
  byId("higher").disabled = first <= 0;
  byId("lower").disabled = first + PAGE >= rows.length;
  byId("rows").replaceChildren(...shown.map((row) => rowOf(row, row === rows[above])));
  byId("histogram").querySelectorAll("rect").forEach((bar, place) => bar.classList.toggle("below", (place + 0.5) / BARS < least));
  for (const end of ["x1", "x2"]) byId("histogram").lastChild.setAttribute(end, 1000 * least);
  showDecisions();
  clearTimeout(turnTo.waiting);
  turnTo.waiting = setTimeout(explain, 60);
}

function rowOf(row, isFirstBelow) {
  const onchange = ({ target }) => {
    overrule(row, target.checked);
    showDecisions();
  };
  const cells = [
    element("td", {}, element("input", { type: "checkbox", ariaLabel: `Keep line ${review.lines[row]}`, onchange })),
    element("td", {}, counted(review.lines[row])),
    element("td", { className: "score" }, review.scores[row].toFixed(3)),
    ...[review.sources[row], review.targets[row], reasons.get(row) ?? ""].map((text) => element("td", { dir: "auto" }, text)),
  ];
  return element("tr", { row, className: isFirstBelow ? "first-below" : "" }, ...cells);
}

function overrule(row, isKept) {
  while (review.isTied.has(row)) row--;
  do {
    if (overruled.has(row) && isKept === review.scores[row] >= threshold()) overruled.delete(row);
    else overruled.set(row, isKept);
  } while (review.isTied.has(++row));
  overruled.isUnsaved = overruled.size > 0;
}

function showDecisions() {
  const kept = keptRows();
  for (const line of byId("rows").children) {
    line.querySelector("input").checked = kept[line.row];
    line.classList.toggle("dropped", !kept[line.row]);
    line.classList.toggle("overruled", overruled.has(line.row));
  }
  const count = kept.reduce((sum, one) => sum + one, 0);
  const malformed = Object.keys(review.faults).length;
  byId("counts").textContent =
    `Threshold ${threshold()}: ${counted(count)} kept, ${counted(kept.length - count)} rejected, ` +
    `${counted(overruled.size)} overruled${malformed ? `, ${counted(malformed)} malformed` : ""}`;
}

// Reasons are fetched only for the rows on show.
const explain = action("", async () => {
  const [known, { sources, targets, faults }] = [reasons, review];
  const rows = [...byId("rows").children].map((line) => line.row).filter((row) => !known.has(row));
  if (!rows.length) return;
  const sides = { sources: rows.map((row) => sources[row]), targets: rows.map((row) => targets[row]) };
  const { explanations } = await post("score", { ...sides, explain: true, below: 0.9, langs: form.get("langs") });
  rows.forEach((row, place) => known.set(row, faults[row] ? `malformed row: it ${faults[row]}` : explanations[place].reasons.join("; ")));
  for (const line of byId("rows").children) line.lastChild.textContent = reasons.get(line.row) ?? "";
});

const download = action("Writing…", async () => {
  form.set("keep", keptRows().join(""));
  const href = URL.createObjectURL(await post("files/kept", form));
  element("a", { href, download: `kept-${form.get("file").name}` }).click();
  overruled.isUnsaved = false;
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
