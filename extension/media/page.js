// Runs in every webview. The extension sends the content, with all text escaped, and this keeps the user's place in it.

const vscode = acquireVsCodeApi();
const main = document.querySelector("main");
const state = { folds: {}, filter: "", scroll: 0, ...vscode.getState() };

addEventListener("message", ({ data }) => {
  const focused = document.hasFocus() && document.activeElement.id;
  main.innerHTML = data;
  const input = document.getElementById("filter");
  if (input) {
    input.value = state.filter;
  }
  arrange();
  scrollTo(0, state.scroll);
  document.getElementById(focused)?.focus({ preventScroll: true });
});

/** A filter hides the rows that lack one of its words, and opens every fold that has a match. */
function arrange() {
  const words = state.filter.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of main.querySelectorAll(".row")) {
    const text = `${row.textContent} ${row.dataset.words}`.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  for (const fold of main.querySelectorAll("details")) {
    fold.dataset.opens ??= fold.open;
    fold.hidden = words.length > 0 && !fold.querySelector(".row:not([hidden])");
    fold.open = words.length > 0 || (state.folds[fold.id] ?? fold.dataset.opens === "true");
  }
  main.classList.toggle("filtered", words.length > 0);
  main.classList.toggle("no-match", words.length > 0 && !main.querySelector(".row:not([hidden])"));
}

function remember(changes) {
  vscode.setState(Object.assign(state, changes));
}

function show(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    state.folds[fold.id] = true;
  }
  document.getElementById("filter").value = "";
  remember({ filter: "" });
  arrange();
  main.querySelector(".shown")?.classList.remove("shown");
  target.classList.add("shown");
  target.scrollIntoView({ block: target.matches("details") ? "start" : "center" });
}

main.addEventListener("input", ({ target }) => {
  remember({ filter: target.value });
  arrange();
});
main.addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold && !state.filter) {
    remember({ folds: { ...state.folds, [fold.id]: !fold.open } });
  }
  const wanted = document.getElementById(target.closest("[data-show]")?.dataset.show);
  if (wanted) {
    show(wanted);
  }
});
addEventListener("scroll", () => remember({ scroll: scrollY }));
vscode.postMessage("loaded");
