// The page's scripts are joined into one module, with page.js last.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Divides a box in proportion to weights, into boxes that are as square as it can make them
 * (Bruls, Huizing and van Wijk's squarified treemap).
 * @param {number[]} weights positive, and best with the largest first
 * @param {Box} box
 * @returns {Box[]} one for each weight
 */
function squarify(weights, { x, y, width, height }) {
  const scale = (width * height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  while (boxes.length < areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const strip = bestStrip(areas.slice(boxes.length), side);
    const thickness = sum(strip) / side;
    let offset = 0;
    for (const area of strip) {
      const length = area / thickness;
      boxes.push(upright
        ? { x, y: y + offset, width: thickness, height: length }
        : { x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}

/**
 * Takes areas for a strip along one side, for as long as that makes its worst box squarer.
 * @param {number[]} areas
 * @param {number} side
 */
function bestStrip(areas, side) {
  const worstRatio = (/** @type {number} */ count) => {
    const strip = areas.slice(0, count);
    const square = (sum(strip) / side) ** 2;
    return Math.max(Math.max(...strip) / square, square / Math.min(...strip));
  };
  let count = 1;
  while (count < areas.length && worstRatio(count + 1) <= worstRatio(count)) count++;
  return areas.slice(0, count);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, n) => total + n, 0);
}

