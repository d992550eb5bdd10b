/**
 * Makes an element. Names reach the page only this way, as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {string} id */
function byId(id) {
  return document.getElementById(id);
}

/** @param {HTMLElement} command */
function addCopyButton(command) {
  const code = command.querySelector("code");
  const button = element("button", "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    } catch {
      getSelection().selectAllChildren(code); // a page served over plain HTTP has no clipboard
    }
  });
  command.append(button);
}

/**
 * Notes a choice in the browser's history entry, where it outlasts a reload and stays out of the address.
 * @param {{theme?: string, measure?: Measure, zoom?: Step[]}} choice
 */
function remember(choice) {
  history.replaceState({ ...history.state, ...choice }, "");
}

/** @param {string | undefined} theme the system's if undefined */
function setTheme(theme) {
  if (!theme) return;
  document.documentElement.dataset.theme = theme;
  remember({ theme });
}

function switchTheme() {
  const { theme } = document.documentElement.dataset;
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(dark ? "light" : "dark");
}

document.documentElement.classList.add("interactive");
setTheme(history.state?.theme);
addEventListener("popstate", () => setTheme(document.documentElement.dataset.theme)); // Back keeps the theme
byId("theme").addEventListener("click", switchTheme);
document.querySelectorAll(".command").forEach(addCopyButton);
document.querySelectorAll(".listing:not(.ranked)").forEach((section) => new Listing(section));
if (byId("tree")) new Treemap(JSON.parse(byId("tree").textContent));
