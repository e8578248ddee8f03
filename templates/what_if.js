// Every term, level and spread was worked out when the report was built. This only looks them up and adds.
(() => {
  const page = JSON.parse(document.getElementById("what-if-data").textContent);
  const { controls, lookups, predictor } = page.tables;
  const form = document.getElementById("what-if");
  const inputs = controls.map((_, i) => document.getElementById(`control-${i}`));

  function spreadAt(value) {
    const { spread_at: places, spread } = predictor;
    if (typeof value === "string") return spread[places.indexOf(value)] ?? Math.max(...spread);
    const next = places.findIndex((place) => place > value);
    if (next <= 0) return spread.at(next);
    const share = (value - places[next - 1]) / (places[next] - places[next - 1]);
    return spread[next - 1] + share * (spread[next] - spread[next - 1]);
  }

  function show(id, value) {
    const output = document.getElementById(id);
    output.dataset.value = value;
    if (!Number.isFinite(value)) {
      output.value = "–"; // as when a term divides by zero
      return;
    }
    if (page.outcome.kind === "date") {
      output.value = new Date(value * 864e5).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
      return;
    }
    if (page.outcome.kind === "share" && Math.abs(value - 0.5) > 0.5) {
      output.value = value < 0 ? "under 0%" : "over 100%";
      return;
    }
    const places = Math.min(Math.max(page.places, 0), 20);
    const step = 10 ** -page.places;
    const size = Math.abs(value) * (page.outcome.kind === "share" ? 100 : 1);
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    const text = (Math.round(size / step) * step).toLocaleString("en", digits);
    output.value = (value < 0 ? "−" : "") + page.pattern.replace("{}", text);
  }

  function update() {
    const chosen = inputs.map((input) => Number(input.value));
    const values = controls.map((control, i) => control.options[chosen[i]]);
    const row = lookups.flatMap((lookup) => {
      const at = lookup.controls.reduce((index, i) => index * controls[i].options.length + chosen[i], 0);
      return lookup.entries[at];
    });
    const sum = (weight) => row.reduce((total, [column, value]) => total + (value ?? NaN) * weight(column), 0);
    const fitted = sum((column) => predictor.coefficients[column]);
    const doubt = predictor.coefficients.map((_, k) => sum((column) => predictor.root_covariance[column][k]));
    const along = controls.findIndex((control) => control.variable === predictor.spread_along);
    const margin = predictor.critical * Math.hypot(spreadAt(along < 0 ? fitted : values[along]), ...doubt);
    const unlog = (value) => (page.log_base ? page.log_base ** value : value);
    show("prediction", predictor.smearing * unlog(fitted));
    show("low", unlog(fitted - margin));
    show("high", unlog(fitted + margin));

    inputs.forEach((input, i) => {
      if (input.type !== "range") return;
      input.previousElementSibling.textContent = page.options[i][chosen[i]];
      input.setAttribute("aria-valuetext", page.options[i][chosen[i]]);
    });
    const outside = page.variables.filter((v, i) => v.low !== null && (values[i] < v.low || values[i] > v.high));
    const warning = document.getElementById("outside");
    warning.hidden = !outside.length;
    warning.lastElementChild.textContent = outside.map((variable) => variable.label).join(", ");
  }

  form.addEventListener("input", update);
  form.hidden = false;
  update();
})();
