export const byId = (id) => document.getElementById(id);
export const langs = () => byId("langs").value.trim();
export const counted = (count) => count.toLocaleString("en");

// Children that are strings become text nodes, so users' text is never read as markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export async function post(path, body) {
  const isForm = body instanceof FormData;
  const options = isForm ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const answer = await fetch(path, { method: "POST", ...options }).catch(() => {
    throw new Error("The server does not answer. Is pairrank serve still running?");
  });
  if (!answer.ok) {
    const { detail } = await answer.json().catch(() => ({ detail: answer.statusText }));
    throw Object.assign(new Error(detail), { status: answer.status });
  }
  return answer.headers.get("content-type").includes("json") ? answer.json() : answer.blob();
}

// A copy, so that what is downloaded is what was reviewed even if the file changes on disk.
export async function fileForm(file, megabytes, fields) {
  if (file.size > megabytes * 2 ** 20) throw new Error(`${file.name} is past the limit of ${megabytes} MB.`);
  const form = new FormData();
  form.set("file", new Blob([await file.arrayBuffer()]), file.name);
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

// Wraps a handler: it shows that work goes on and what went wrong, and can ask whether a later run has overtaken it.
export function action(label, work) {
  let runs = 0;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    const run = ++runs;
    const isLatest = () => run === runs;
    if (label) [byId("status").textContent, byId("error").textContent] = [label, ""];
    try {
      await work(isLatest);
    } catch (error) {
      if (isLatest()) byId("error").textContent = error.message;
    }
    if (isLatest() && label) byId("status").textContent = "";
  };
}

// Calls `move` with the pointer's place from 0 to 1 in both directions, while it is held down.
export function onDrag(area, move) {
  const follow = (event) => {
    const box = area.getBoundingClientRect();
    move(clamp((event.clientX - box.left) / box.width), clamp((event.clientY - box.top) / box.height));
  };
  area.addEventListener("pointerdown", (event) => {
    area.setPointerCapture(event.pointerId);
    follow(event);
  });
  area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && follow(event));
}

export const clamp = (value, least = 0, most = 1) => Math.min(Math.max(value, least), most);
