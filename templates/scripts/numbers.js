// level() and gap() of reportgen/wording/numbers.py, so that a figure reads as it does in the report's tables.
const DAY = 864e5;
const LARGE = [[12, "trillion"], [9, "billion"], [6, "million"]];

// A sentence of reportgen/wording/sentences/, with its blanks filled.
function say(key, values = {}) {
  return page.words[key].replace(/\{(\w+)\}/g, (_, blank) => values[blank]);
}

function listed(items) {
  const join = (first, last, i) => say(`phrases.list.${i === items.length - 1 ? "two" : "comma"}`, { first, last });
  return items.reduce(join);
}

// NaN unless the whole text is one number. Commas may only part thousands, so "1,5" is not taken for 15.
function numberIn(text) {
  const plain = text.trim().replace("−", "-");
  const isNumber = /^[+-]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain);
  return isNumber ? Number(plain.replaceAll(",", "")) : NaN;
}

function placesFor(size, digits) {
  return size ? digits - 1 - Number(size.toExponential(digits - 1).split("e")[1]) : 0;
}

function numberText(value, places, signed) {
  const step = 10 ** -places;
  const steps = Math.abs(value) / step;
  // A tie goes to the even neighbour, as in Python.
  const size = step * (steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps));
  if (!size) return "0";
  const sign = value < 0 ? "−" : signed ? "+" : "";
  if (size < 1e-9 || size >= 1e15) {
    const text = size.toExponential(clamp(places - placesFor(size, 1), 0, 14));
    return sign + text.replace("e-", "e−").replace("e+", "e");
  }
  const decimals = clamp(places, 0, 20);
  return sign + size.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

function amountText(value, places, money, signed) {
  const size = Math.abs(value);
  if (places === 1 && money) places = size >= 30 ? 0 : 2;
  const [power, word] = LARGE.find(([power]) => size >= 10 ** power && size < 1e15) ?? [];
  if (!word) return numberText(value, places, signed);
  return say(`phrases.number.${word}`, { number: numberText(value / 10 ** power, places + power, signed) });
}

function trimmed(text) {
  return text.replace(/(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)/, "$1");
}

function withUnit(text, unit) {
  const [, sign, size] = text.match(/^([+−]?)(.*)$/);
  return sign + (size === "1" ? unit.one : unit.before + size + unit.after);
}

function percentText(share) {
  const value = 100 * share;
  if (value >= 99.5 && value < 100) return `${Math.min(value, 99.9).toFixed(1)}%`;
  const places = Math.min(Math.max(placesFor(value, 2), 0), Math.max(placesFor(value, 1), 1), 6);
  return `${trimmed(numberText(value, places))}%`;
}

function dateText(days) {
  const day = new Date(days * DAY);
  const month = say("phrases.number.months").split(" ")[day.getUTCMonth()];
  return say("phrases.number.date", { day: day.getUTCDate(), month, year: day.getUTCFullYear() });
}

function levelText(value, page) {
  const { kind, sd, whole } = page.outcome;
  if (!Number.isFinite(value)) return "–"; // as when a term divides by zero
  if (kind === "date") return dateText(Math.round(value));
  if (kind === "share") return percentText(value);
  if (page.year) return value.toFixed(0);
  const places = Math.min(Math.max(placesFor(value, 3), sd > 0 ? placesFor(sd, 2) : -400), placesFor(value, 12));
  const text = amountText(value, places, page.money);
  return withUnit(whole && !((value * 2) % 1) ? trimmed(text) : text, page.unit);
}

function gapText(value, page) {
  const gap = page.outcome.kind === "share" ? 100 * value : value;
  if (!Number.isFinite(gap)) return "–";
  return withUnit(amountText(gap, placesFor(gap, 2), page.money, true), page.gap_unit);
}
