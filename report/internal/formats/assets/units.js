// These spell figures as package text does.

/**
 * @param {number} n
 * @param {number} digits after the point
 */
function formatDecimal(n, digits) {
  const format = new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" });
  return format.format(n.toFixed(40)); // as a number, 0.15 would be rounded as if it were exact
}

/** @param {number} n */
function formatCount(n) {
  return n.toLocaleString("en-US");
}

/** @param {number} n */
function formatBytes(n) {
  if (n < 0) return `-${formatBytes(-n)}`;
  if (n < 1000) return `${n} B`;
  let prefix = 0;
  for (n /= 1024; n >= 999.5; n /= 1024) prefix++;
  return `${formatDecimal(n, n < 9.995 ? 2 : n < 99.95 ? 1 : 0)} ${"KMGTPE"[prefix]}iB`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const percent = (100 * part) / whole;
  return percent <= 0.05 ? "<0.1%" : percent >= 99.95 ? ">99.9%" : `${formatDecimal(percent, 1)}%`;
}

