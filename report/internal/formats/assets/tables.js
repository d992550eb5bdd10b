const FOLDED_ROWS = 12;

/**
 * Spells the total of a column, by its data-sum. A share's value is in billionths.
 * @type {Record<string, (n: number) => string>}
 */
const SUM_FORMATS = {
  bytes: formatBytes,
  count: formatCount,
  share: (n) => formatShare(n, 1e9),
  "signed-bytes": (n) => (n > 0 ? "+" : "") + formatBytes(n),
  "signed-count": (n) => (n > 0 ? "+" : "") + formatCount(n),
};

/** Adds sorting, searching and folding to a table that the page holds whole. */
class Listing {
  /** @type {HTMLTableElement} */
  #table;
  /** @type {HTMLTableRowElement[]} In the report's order, which breaks ties. */
  #rows;
  /** @type {HTMLTableRowElement[]} */
  #sorted;
  #search = element("input", "", "search");
  #status = element("output");
  #unfold = element("button");
  /** Sums the rows that are folded away. */
  #foldedSum = element("tr");
  #printedQuery = element("p", "", "print-only");
  #offer = element("div", "", "offer");
  #pager = element("p", "", "pager");
  #folded = true;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#table = section.querySelector("table");
    this.#sorted = this.#rows = [...this.#table.tBodies[0].rows];
    for (const heading of this.#table.tHead.rows[0].cells) {
      const button = element("button", heading.textContent);
      heading.replaceChildren(button);
      heading.addEventListener("click", () => this.#sort(heading));
    }
    const firstFigures = this.#rows.map((row) => Number(row.cells[1]?.dataset.value));
    if (firstFigures.every((n, i) => n <= (firstFigures[i - 1] ?? n))) this.#table.tHead.rows[0].cells[1].ariaSort = "descending";
    this.#folded = !section.closest(".pairs");
    if (!this.#folded) return; // the short lists

    this.#search.type = "search";
    this.#search.placeholder = "Search, or paste a pattern";
    this.#search.ariaLabel = `Search: ${this.#table.ariaLabel}`;
    this.#search.addEventListener("input", () => this.#show());
    this.#unfold.addEventListener("click", () => {
      this.#folded = !this.#folded;
      this.#show();
      if (this.#folded) section.scrollIntoView({ block: "nearest" });
    });
    this.#pager.append(this.#status, this.#unfold);
    section.querySelector("header").append(this.#search, this.#printedQuery);
    this.#table.createTFoot().prepend(this.#foldedSum);
    this.#table.parentElement.after(this.#offer, this.#pager);
    this.#show();
  }

  /** @param {HTMLTableCellElement} heading */
  #sort(heading) {
    const numeric = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";

    const collator = new Intl.Collator("en", { numeric: true });
    this.#sorted = this.#rows.toSorted((rowA, rowB) => {
      const [a, b] = (descending ? [rowB, rowA] : [rowA, rowB]).map((row) => row.cells[heading.cellIndex]);
      return numeric ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(wordsOf(a), wordsOf(b));
    });
    this.#table.tBodies[0].append(...this.#sorted);
    this.#show();
  }

  #show() {
    const query = this.#search.value.trim();
    const family = [...document.querySelectorAll("#families summary, #families .name > div")].find((name) => name.textContent === query);
    const listsFamily = family && this.#rows.some((row) => "family" in row.dataset);
    const found = this.#sorted.filter(listsFamily ? (row) => row.dataset.family === query : searchFor(query));
    const shown = new Set(this.#folded ? found.slice(0, FOLDED_ROWS) : found);
    for (const row of this.#rows) row.hidden = !shown.has(row);
    for (const row of this.#table.tFoot?.rows ?? []) row.hidden = query !== "";
    this.#sum(found.slice(shown.size));
    this.#offerFamily(listsFamily && family.nextElementSibling?.querySelector("code")?.textContent);
    this.#printedQuery.textContent = query && `Only the rows that match “${query}”`;

    const count = `${formatCount(shown.size)} of ${formatCount(found.length)}`;
    const none = listsFamily ? "None of this family’s keys is among the leaders" : "Nothing matches";
    this.#status.textContent = !found.length ? none : query ? `Showing ${count} matches` : `Showing ${count}`;
    this.#unfold.hidden = found.length <= FOLDED_ROWS;
    this.#pager.hidden = this.#unfold.hidden && !query;
    this.#unfold.textContent = this.#folded ? "Show all" : "Show fewer";
  }

  /** @param {HTMLTableRowElement[]} rows */
  #sum(rows) {
    const [, ...headings] = this.#table.tHead.rows[0].cells;
    const cells = headings.map(({ cellIndex, className, dataset }) => {
      const total = sum(rows.map((row) => Number(row.cells[cellIndex].dataset.value)));
      return element("td", SUM_FORMATS[dataset.sum]?.(total), className);
    });
    this.#foldedSum.replaceChildren(element("th", `${formatCount(rows.length)} more ${rows.length === 1 ? "row" : "rows"}`, "name"), ...cells);
    this.#foldedSum.hidden = rows.length === 0;
  }

  /**
   * A table of keys holds only the leaders, so a search for a family also offers the command that lists it.
   * @param {string | false | undefined} line
   */
  #offerFamily(line) {
    this.#offer.replaceChildren();
    if (!line) return;
    const command = element("p", "", "command");
    command.append(element("small", "All its keys"), element("code", line));
    addCopyButton(command);
    this.#offer.append(command);
  }
}

/**
 * Returns a test of a row. Each word of the query must be in its text, or be a pattern that its name fits.
 * @param {string} query
 * @returns {(row: HTMLTableRowElement) => boolean}
 */
function searchFor(query) {
  query = query.toLowerCase();
  const terms = query.split(/\s+/);
  return (row) => {
    const text = [...row.querySelectorAll(".name, .words")].map(wordsOf).join(" ").toLowerCase();
    const name = (row.cells[0].querySelector(":is(summary, div) > code")?.textContent ?? "").toLowerCase();
    const bytes = unescaped(name.replace(/^"(.+)"$/, "$1"));
    return fits(bytes, query) || terms.every((term) => text.includes(term) || fits(bytes, term));
  };
}

/**
 * Says whether a whole name fits a pattern, in which * or [*] is any text, and a backslash starts an escape.
 * @param {string} name
 * @param {string} pattern
 */
function fits(name, pattern) {
  const pieces = pattern.split(/(?<=(?<!\\)(?:\\\\)*)(?:\[\*\]|\*+)/).map(unescaped);
  if (pieces.length === 1) return name === pieces[0];
  const [first, last] = [pieces.shift(), pieces.pop()];
  let at = first.length;
  for (const piece of pieces) {
    at = name.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return name.startsWith(first) && name.slice(at).endsWith(last);
}

/**
 * Undoes the escapes of a name or a pattern, which spell some bytes differently.
 * @param {string} text
 */
function unescaped(text) {
  const letters = { a: "\x07", b: "\b", n: "\n", r: "\r", t: "\t" };
  return text.replace(/\\(?:x([\da-f]{2})|(.))/g, (_, hex, other) => (hex ? String.fromCharCode(parseInt(hex, 16)) : (letters[other] ?? other)));
}

/**
 * Returns a cell's text, without the command and advice that follow a name.
 * @param {HTMLTableCellElement} cell
 */
function wordsOf(cell) {
  return (cell.querySelector("summary, div") ?? cell).textContent;
}

