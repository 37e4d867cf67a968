// Number and text formatting. A missing number is a dash.

const numberFormat = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });

/** @type {(value: number | null) => string} */
export function formatNumber(value) {
  // The table filter formats every cell, and Intl is slow.
  if (value !== null && Number.isInteger(value) && value >= 0 && value < 1000) return String(value);
  return typeof value === "number" ? numberFormat.format(value).replace("-", "−") : "–";
}

/** @type {(count: number, noun: string) => string} */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(value: number | null, decimals?: number) => string} */
export function formatFixed(value, decimals = 2) {
  if (typeof value !== "number") return "–";
  return value
    .toFixed(decimals)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
}

/** @type {(fraction: number | null, decimals?: number) => string} */
export function formatPercent(fraction, decimals = 0) {
  return typeof fraction === "number" ? `${formatFixed(100 * fraction, decimals)}%` : "–";
}

/** @type {(fraction: number) => string} */
export function formatPercentTick(fraction) {
  return `${Number((100 * fraction).toPrecision(3))}%`;
}

/** @type {(text: string, maxLength: number) => string} */
export function truncateText(text, maxLength) {
  const characters = [...text];
  return characters.length > maxLength
    ? `${characters
        .slice(0, maxLength - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

/**
 * Joins the parts that are not empty with a middle dot.
 * @type {(...parts: Cell[]) => string}
 */
export function joinDetails(...parts) {
  return parts.filter(Boolean).join(" · ");
}
