import { byId } from "./common.js";
import { startExplore } from "./explore.js";
import { startRank } from "./rank.js";
import { startReview } from "./review.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const viewOf = (tab) => tab.getAttribute("aria-controls");

function show(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(viewOf(tab)).hidden = tab !== chosen;
  }
  byId("error").textContent = "";
  history.replaceState(null, "", `#${viewOf(chosen)}-view`);
}

tabs.forEach((tab, place) => {
  tab.addEventListener("click", () => show(tab));
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = tabs.at((place + step) % tabs.length);
    show(next);
    next.focus();
  });
});
show(tabs.find((tab) => location.hash === `#${viewOf(tab)}-view`) ?? tabs[0]);

const about = await (await fetch("about")).json();
if (about.langs) byId("langs").value = about.langs;
startRank();
startReview(about);
startExplore(about);
document.body.dataset.ready = "";
