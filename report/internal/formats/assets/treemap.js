/** @typedef {"memory" | "keys" | "values" | "elements"} Measure */
/**
 * @typedef {object} Prefix A Treemap of package view.
 * @property {string} name
 * @property {string} [pattern] absent if the node only sums others
 * @property {string} [command]
 * @property {boolean} [approximate]
 * @property {Record<Measure | "noTTL", number>} sums
 * @property {Prefix[]} children
 * @property {boolean} [gathered] it stands for its children, which are too small to draw
 */
/** @typedef {string | string[]} Step From a node to its child of that name, or to a gathering of several. */

/** @type {Record<Measure, {label: string, format: (n: number) => string}>} */
const MEASURES = {
  memory: { label: "Memory", format: formatBytes },
  keys: { label: "Keys", format: formatCount },
  values: { label: "Value size", format: formatBytes },
  elements: { label: "Elements", format: formatCount },
};

const PALETTE_SIZE = 10;
const SMALLEST_TILE_AREA = 900;
const LAST_TILE_SHARE = 0.006;
const GROUP_HEADING_HEIGHT = 25;
const GROUP_PADDING = 4;

/**
 * A tile's name, which wraps after a separator if it can.
 * @param {string} name
 */
function label(name) {
  const bold = element("b", "");
  for (const part of name.split(/(?<=[:/._-])/)) bold.append(part, element("wbr", ""));
  return bold;
}

/** A zoomable map of the prefix tree. */
class Treemap {
  /** @type {Measure} */
  #measure = "memory";
  /** @type {Prefix[]} From the root to the node that fills the map. */
  #path;
  /** @type {Prefix | undefined} The leaf whose command is on offer. */
  #chosen;
  /** @type {Map<HTMLElement, Prefix[]>} The path to each tile's node. */
  #tiles = new Map();
  #area = byId("treemap");
  #tooltip = byId("tooltip");
  #tooltipScrollY = 0;
  #drawnSize = "";

  /** @param {Prefix} root */
  constructor(root) {
    this.#path = [root];
    byId("measures").addEventListener("change", ({ target }) => {
      this.#measure = target.value;
      this.#draw();
      this.#remember();
    });
    addEventListener("popstate", () => this.#restore());
    // A finger never leaves the map as a mouse does. The event may be late, and of a scroll from before the tooltip.
    addEventListener("scroll", () => (this.#tooltip.hidden ||= scrollY !== this.#tooltipScrollY));
    this.#area.addEventListener("keydown", (event) => this.#press(event));
    this.#area.addEventListener("pointerleave", () => (this.#tooltip.hidden = true));
    this.#area.addEventListener("focusout", () => (this.#tooltip.hidden = true));
    // An observer also reports the first size, perhaps late, and drawing anew would take the focus from a crumb.
    new ResizeObserver(() => this.#size() !== this.#drawnSize && this.#draw()).observe(this.#area);
    this.#measure = history.state?.measure ?? this.#measure;
    byId("measures").querySelector(`[value=${this.#measure}]`).checked = true;
    this.#restore();
  }

  #remember() {
    const zoom = this.#path.slice(1).map((node) => (node.gathered ? node.children.map(({ name }) => name) : node.name));
    remember({ zoom, measure: this.#measure });
  }

  /** Zooms as the browser's history entry says. A link to a section makes one that says nothing. */
  #restore() {
    if (history.state?.zoom) {
      this.#path = follow(this.#path[0], history.state.zoom);
      this.#chosen = undefined;
    }
    this.#draw();
    this.#remember();
  }

  #size() {
    return `${this.#area.clientWidth}x${this.#area.clientHeight}`;
  }

  #draw() {
    this.#drawnSize = this.#size();
    const top = this.#path.at(-1);
    const focused = this.#tiles.get(document.activeElement)?.at(-1);
    this.#tiles.clear();
    this.#tooltip.hidden = true;
    this.#place(this.#path, { x: 0, y: 0, width: this.#area.clientWidth, height: this.#area.clientHeight });
    const tiles = [...this.#tiles.keys()];
    this.#area.replaceChildren(...(tiles.length ? tiles : ["Nothing to draw by this measure"]));
    if (tiles.length) tiles[0].tabIndex = 0;
    if (focused) this.#focusOn(focused); // its tile is gone, and the keys would stop working
    this.#drawCrumbs();

    const command = (this.#chosen ?? top).command;
    byId("map-command").hidden = !command;
    byId("map-command").firstElementChild.textContent = command ?? "";
  }

  #drawCrumbs() {
    const crumbs = this.#path.flatMap((node, depth) => {
      const crumb = element("button", node.name);
      crumb.addEventListener("click", () => this.#open(this.#path.slice(0, depth + 1)));
      return depth ? ["›", crumb] : [crumb];
    });
    crumbs.at(-1).ariaCurrent = "location";
    const { memory, keys } = this.#path.at(-1).sums;
    const total = element("output", `${formatBytes(memory)} in ${formatCount(keys)} ${keys === 1 ? "key" : "keys"}`);
    byId("crumbs").replaceChildren(...crumbs, total);
  }

  /**
   * Fills a box with tiles for the children of the last node in path, and for theirs where there is room.
   * @param {Prefix[]} path
   * @param {Box} box
   * @param {string} [groupColour]
   */
  #place(path, box, groupColour) {
    const parent = path.at(-1);
    const nodes = withoutSlivers(parent.children, this.#measure, box.width * box.height);
    const sizes = nodes.map((node) => node.sums[this.#measure]);
    if (groupColour === undefined && sizes.length > 1) {
      // However little the last tile holds, it is the only way to what lies behind it.
      sizes.push(Math.max(sizes.pop(), sum(sizes) * LAST_TILE_SHARE));
    }
    squarify(sizes, box).forEach((place, i) => {
      const node = nodes[i];
      // A node keeps its colour when the measure changes.
      const colour = groupColour ?? (node.pattern === undefined ? "rest" : `c${parent.children.indexOf(node) % PALETTE_SIZE}`);
      const isGroup = node.pattern !== undefined && node.children.length > 0 && place.width > 90 && place.height > 64;
      const tile = this.#addTile([...path, node], place, isGroup);
      tile.classList.add(colour);
      tile.classList.toggle("nested", groupColour !== undefined && !isGroup);
      if (isGroup) {
        this.#place([...path, node], {
          x: place.x + GROUP_PADDING,
          y: place.y + GROUP_HEADING_HEIGHT,
          width: place.width - 2 * GROUP_PADDING,
          height: place.height - GROUP_HEADING_HEIGHT - GROUP_PADDING,
        }, colour);
      }
    });
  }

  /**
   * @param {Prefix[]} path
   * @param {Box} box
   * @param {boolean} isGroup
   */
  #addTile(path, { x, y, width, height }, isGroup) {
    const node = path.at(-1);
    const figure = MEASURES[this.#measure].format(node.sums[this.#measure]);
    const tile = element("button", "", isGroup ? "tile group" : "tile");
    tile.tabIndex = -1;
    tile.ariaLabel = `${node.pattern ?? node.name}, ${figure}`;
    tile.classList.toggle("chosen", node === this.#chosen);
    tile.classList.toggle("large", !isGroup && width > 160 && height > 90);
    tile.classList.toggle("tall", !isGroup && width > 90 && height > 84);
    if (width > 46 && height > 28) {
      tile.classList.add("labelled");
      tile.append(label(node.name));
      if (isGroup ? width > 150 : width > 66 && height > 46) tile.append(element("span", figure));
    }
    // Percentages let the map fit a printed page, which is not laid out again.
    const { clientWidth, clientHeight } = this.#area;
    Object.assign(tile.style, {
      left: `${(100 * x) / clientWidth}%`,
      top: `${(100 * y) / clientHeight}%`,
      width: `${(100 * width) / clientWidth}%`,
      height: `${(100 * height) / clientHeight}%`,
    });
    tile.addEventListener("click", () => this.#open(path));
    tile.addEventListener("pointermove", (event) => this.#describe(node, event.clientX, event.clientY));
    tile.addEventListener("focus", () => {
      const { left, top } = tile.getBoundingClientRect();
      if (tile.matches(":focus-visible, .chosen")) this.#describe(node, left, top + 28);
    });
    this.#tiles.set(tile, path);
    return tile;
  }

  /**
   * Zooms to the last node in path. A leaf is shown among its siblings.
   * @param {Prefix[]} path
   */
  #open(path) {
    const isLeaf = path.length > 1 && path.at(-1).children.length === 0;
    const focus = isLeaf ? path.at(-1) : this.#path[path.length];
    const zoom = isLeaf ? path.slice(0, -1) : path;
    if (zoom.at(-1) !== this.#path.at(-1)) history.pushState(history.state, ""); // so that Back undoes it
    this.#chosen = isLeaf ? path.at(-1) : undefined;
    this.#path = zoom;
    this.#draw();
    this.#remember();
    this.#focusOn(focus);
  }

  /** @param {Prefix | undefined} node the first tile stands in if this has none */
  #focusOn(node) {
    const tiles = [...this.#tiles.keys()];
    this.#focus(tiles.find((tile) => this.#tiles.get(tile).at(-1) === node) ?? tiles[0]);
  }

  /** @param {HTMLElement | undefined} focused becomes the map's one tab stop */
  #focus(focused) {
    if (!focused) return;
    for (const tile of this.#tiles.keys()) tile.tabIndex = tile === focused ? 0 : -1;
    focused.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const tiles = [...this.#tiles.keys()];
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) this.#focus(tiles[tiles.indexOf(event.target) + step]);
    else if (event.key === "Escape" || event.key === "Backspace") this.#open(this.#path.slice(0, Math.max(1, this.#path.length - 1)));
    else return;
    event.preventDefault();
  }

  /**
   * Shows the tooltip near a point of the window.
   * @param {Prefix} node
   * @param {number} x
   * @param {number} y
   */
  #describe({ name, pattern, approximate, sums }, x, y) {
    const totals = this.#path[0].sums;
    const figures = element("dl");
    for (const [measure, { label, format }] of Object.entries(MEASURES)) {
      figures.append(element("dt", label), element("dd", format(sums[measure])), element("dd", `${formatShare(sums[measure], totals[measure])} of all`));
    }
    figures.append(element("dt", "No TTL"), element("dd", formatBytes(sums.noTTL)), element("dd", `${formatShare(sums.noTTL, sums.memory)} of its memory`));
    const tip = this.#tooltip;
    tip.replaceChildren(element("code", pattern ?? name), figures);
    if (approximate) tip.append(element("p", "May be short: some keys count in a broader row."));
    tip.hidden = false;
    this.#tooltipScrollY = scrollY;
    const margin = 14;
    const within = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
      `${Math.max(4, at + margin + size < room ? at + margin : at - margin - size)}px`;
    tip.style.left = within(x, tip.offsetWidth, document.documentElement.clientWidth);
    tip.style.top = within(y, tip.offsetHeight, innerHeight);
  }
}

/**
 * Orders nodes by a measure, and gathers those too small to draw under one that can be zoomed.
 * @param {Prefix[]} nodes
 * @param {Measure} measure
 * @param {number} area
 * @returns {Prefix[]}
 */
function withoutSlivers(nodes, measure, area) {
  const sorted = nodes.filter((node) => node.sums[measure] > 0).sort((a, b) => b.sums[measure] - a.sums[measure]);
  const sizes = sorted.map((node) => node.sums[measure]);
  // The second bound keeps a crowd of equals from being gathered for ever.
  const least = Math.min((sum(sizes) * SMALLEST_TILE_AREA) / area, sizes[0] / 2);
  const slivers = sorted.filter((node) => node.sums[measure] < least);
  if (slivers.length < 2) return sorted;
  return [...sorted.slice(0, -slivers.length), gather(slivers)];
}

/**
 * @param {Prefix[]} children
 * @returns {Prefix}
 */
function gather(children) {
  const sums = Object.fromEntries(Object.keys(children[0].sums).map((field) => [field, sum(children.map((node) => node.sums[field]))]));
  return { name: `${formatCount(children.length)} smaller`, sums, children, gathered: true };
}

/**
 * Returns the path that steps take from the root. It ends early if the file has since been written anew.
 * @param {Prefix} root
 * @param {Step[]} steps
 */
function follow(root, steps) {
  const path = [root];
  for (const step of steps) {
    const names = new Set([step].flat());
    const found = path.at(-1).children.filter(({ name }) => names.has(name));
    if (!found.length) break;
    path.push(Array.isArray(step) ? gather(found) : found[0]);
  }
  return path;
}

