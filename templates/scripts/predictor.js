// The steps of predict() in reportgen/prediction/predictor.py, with the design row looked up in tables.
// `values` holds one value for each control, and null for a blank.
function predict(page, values) {
  const { controls, lookups, predictor } = page.tables;
  const row = designRow(controls, lookups, values);
  const dot = (weight) => row.reduce((total, value, column) => total + value * weight(column), 0);
  const level = levelPart(page.tables, values);
  const linear = dot((column) => predictor.coefficients[column]) + level.effect;
  const root = predictor.root_covariance;
  const rotated = root[0].map((_, k) => dot((column) => root[column][k]));
  const doubt = Math.hypot(...rotated);
  const error = Math.hypot(...rotated.map((value, k) => value - (level.centre[k] ?? 0)), level.error);

  const along = controls.findIndex((control) => control.variable === predictor.spread_along);
  const local = (table) => localEntry(predictor.spread_at, table, predictor.spread_along ? values[along] : linear);
  const smearing = predictor.smearings.length ? local(predictor.smearings) : predictor.smearing;
  const scale = scaleOf(page);
  const average = page.tables.levels ? smeared(page, linear, level.smearing) : linear;
  const ends = rangeOf(page, scale, linear, local(predictor.spread), error, level.between);
  const figures = [scale.mean(average, smearing), level.oftenZero ? 0 : ends[0], ends[1]];

  const outside = outsideData(page, values, row);
  const [expected, low] = figures;
  const share = page.outcome.kind === "share";
  return {
    figures: share ? figures.map((chance) => clamp(chance, 0, 1)) : figures,
    outside,
    unlikely: !outside.length && doubt > (predictor.usual_doubt ?? Infinity),
    impossible: share ? expected < 0 || expected > 1 : neverNegative(page.outcome) && low < 0,
  };
}

// As in reportgen/prediction/absorbed_levels.py.
function levelPart({ controls, levels, predictor }, values) {
  if (!levels) return { effect: 0, centre: [], error: 0, between: predictor.between };
  const next = (at, i) => at * controls[i].options.length + controls[i].options.indexOf(values[i]);
  const at = levels.controls.reduce(next, 0);
  return {
    effect: levels.effects[at],
    smearing: levels.smearings[at],
    centre: levels.centres[at],
    error: levels.errors[at],
    between: levels.between[at],
    oftenZero: levels.often_zero[at],
  };
}

function smeared(page, linear, smearing) {
  if (page.scale === "root") return Math.sqrt(Math.max(linear, 0) ** 2 + smearing);
  return page.log_base ? linear + Math.log(smearing) / Math.log(page.log_base) : linear;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function neverNegative(outcome) {
  return outcome.low >= 0 && outcome.kind !== "date";
}

// Sparse: a column that no table gives is zero.
function designRow(controls, lookups, values) {
  const row = [];
  for (const lookup of lookups) {
    let places = [[0, 1]];
    for (const i of lookup.controls) {
      const { options } = controls[i];
      const own = optionWeights(options, values[i]);
      places = places.flatMap(([at, weight]) => own.map(([k, share]) => [at * options.length + k, weight * share]));
    }
    for (const [at, weight] of places) {
      for (const [column, value] of lookup.entries[at]) row[column] = (row[column] ?? 0) + weight * (value ?? NaN);
    }
  }
  return row;
}

// Between two options, a parabola through them and the next one. what_if.py has checked that this serves.
function optionWeights(options, value) {
  if (options.includes(value)) return [[options.indexOf(value), 1]];
  const known = options.filter((option) => option !== null);
  const first = Math.min(known.findLastIndex((option) => option < value), known.length - 3);
  const three = [first, first + 1, first + 2];
  const weight = (i) => three.reduce((w, j) => (i === j ? w : (w * (value - known[j])) / (known[i] - known[j])), 1);
  return three.map((i) => [i, weight(i)]);
}

function interpolate(x, xs, ys) {
  const next = xs.findIndex((each) => each > x);
  if (next <= 0) return ys.at(next);
  return ys[next - 1] + ((x - xs[next - 1]) / (xs[next] - xs[next - 1])) * (ys[next] - ys[next - 1]);
}

// A blank or an unseen level takes the middle entry.
function localEntry(places, table, value) {
  if (typeof value === "number") return interpolate(value, places, table);
  const sorted = [...table].sort((a, b) => a - b);
  return table[places.indexOf(value)] ?? (sorted[(table.length - 1) >> 1] + sorted[table.length >> 1]) / 2;
}

// As in reportgen/models/scales.py.
function scaleOf(page) {
  const power = (x) => page.log_base ** x;
  const square = (x) => Math.max(x, 0) ** 2;
  const chance = (x) => 1 / (1 + Math.exp(-x));
  const log = { inverse: power, mean: (x, smearing) => smearing * power(x) };
  return {
    level: { inverse: (x) => x, mean: (x) => x },
    log,
    "log link": log,
    log1p: { inverse: (x) => power(x) - 1, mean: (x, smearing) => smearing * power(x) - 1 },
    root: { inverse: square, mean: (x, smearing) => square(x) + smearing },
    logit: { inverse: chance, mean: chance },
  }[page.scale];
}

function rangeOf(page, scale, linear, spread, doubt, between) {
  const { critical, lows, highs, whole } = page.tables.predictor;
  if (lows) {
    const shift = Math.hypot(doubt, critical * between);
    const ends = [interpolate(linear - shift, lows.x, lows.y), interpolate(linear + shift, highs.x, highs.y)];
    return whole ? ends.map(Math.round) : ends;
  }
  const margin = critical * Math.hypot(spread, doubt, between);
  const floor = page.scale === "log1p" && neverNegative(page.outcome) ? 0 : -Infinity;
  return [Math.max(scale.inverse(linear - margin), floor), scale.inverse(linear + margin)];
}

// The variables that are beyond the data's range, or in a combination that no row has.
function outsideData(page, values, row) {
  const { lookups, predictor } = page.tables;
  const firstLeftOut = predictor.coefficients.length - predictor.unseen.length;
  const unseen = predictor.unseen.flatMap((direction, i) => {
    const terms = row.map((value, column) => value * direction[column]);
    const [sum, size] = terms.reduce(([sum, size], term) => [sum + term, size + Math.abs(term)], [0, 0]);
    if (Math.abs(sum) <= 1e-6 * size) return [];
    const gives = (entry) => entry.some(([column]) => column === firstLeftOut + i);
    return lookups.find((lookup) => lookup.entries.some(gives))?.controls ?? [];
  });
  const beyond = ({ low, high }, value) => typeof value === "number" && (value < low || value > high);
  return page.variables.filter((variable, i) => unseen.includes(i) || beyond(variable, values[i]));
}
