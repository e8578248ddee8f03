// The what-if panel: its controls, and what it shows for them.
const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("what-if-data").textContent);
const form = byId("what-if");
const starts = page.tables.controls.map(({ options, start }) => options[start]);
const [startingFigure] = predict(page, starts).figures;

// Each control has a `value` for the model, and may have a `warning` about what was typed.
function listControl(i) {
  const list = byId(`control-${i}`);
  const control = { value: starts[i] };
  list.addEventListener("input", () => (control.value = page.tables.controls[i].options[list.selectedIndex]));
  form.addEventListener("reset", () => (control.value = starts[i]));
  return control;
}

function sliderControl(i) {
  const [slider, field, blank] = ["control", "field", "blank"].map((part) => byId(`${part}-${i}`));
  const { options, start, smooth } = page.tables.controls[i];
  const variable = page.variables[i];
  const known = options.filter((option) => option !== null);
  const dated = variable.kind === "date";
  const written = (value) => (dated ? new Date(value * DAY).toISOString().slice(0, 10) : String(value));
  const nearest = (value) => known.reduce((a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a));
  const control = {};
  let number;

  function take(value, warning) {
    number = value;
    Object.assign(control, { value: blank?.checked ? null : value, warning });
    slider.value = known.indexOf(nearest(value));
    slider.setAttribute("aria-valuetext", known.includes(value) ? page.options[i][slider.value] : written(value));
    slider.disabled = field.disabled = control.value === null;
  }

  function takeAndWrite(value) {
    take(value);
    field.value = written(value);
  }

  function takeTyped() {
    const typed = field.valueAsNumber / (dated ? DAY : 1);
    if (Number.isNaN(typed)) return; // half typed
    const within = clamp(typed, known[0], known.at(-1));
    const between = variable.whole && !known.includes(within) ? Math.round(within) : within;
    const value = smooth ? clamp(between, known[0], known.at(-1)) : nearest(within);
    const why = within === typed ? page.words.snapped : page.words.beyond;
    const shown = page.options[i][known.indexOf(value)] ?? written(value);
    take(value, value === typed ? undefined : `${why} ${variable.label} ${shown}.`);
  }

  slider.addEventListener("input", () => takeAndWrite(known[slider.value]));
  field.addEventListener("input", takeTyped);
  field.addEventListener("blur", () => (field.value ||= written(number)));
  blank?.addEventListener("input", () => takeAndWrite(number));
  form.addEventListener("reset", () => {
    if (blank) blank.checked = false;
    takeAndWrite(options[start]);
  });
  field.defaultValue = written(options[start]);
  take(options[start]);
  return control;
}

const controls = starts.map((_, i) => (byId(`field-${i}`) ? sliderControl(i) : listControl(i)));

function update() {
  const { words } = page;
  const values = controls.map((control) => control.value);
  const { figures, outside, unlikely, impossible } = predict(page, values);
  ["prediction", "low", "high"].forEach((id, i) => (byId(id).textContent = levelText(figures[i], page)));
  const change = figures[0] - startingFigure;
  const moved = values.some((value, i) => value !== starts[i]);
  const gap = Math.abs(change) <= 1e-12 * Math.abs(startingFigure) ? words.same : gapText(change, page);
  byId("change").textContent = moved ? `${gap} ${words.change} (${levelText(startingFigure, page)})` : words.start;

  const warnings = [
    ...controls.map((control) => control.warning),
    outside.length && `${words.outside} ${outside.map((variable) => variable.label).join(", ")}.`,
    unlikely && words.unlikely,
    impossible && words.impossible,
  ];
  const item = (text) => Object.assign(document.createElement("li"), { textContent: text });
  byId("warnings").replaceChildren(...warnings.filter(Boolean).map(item));
}

form.addEventListener("input", update);
form.addEventListener("reset", update);
form.addEventListener("submit", (event) => event.preventDefault()); // Enter in a field would reload the page
form.hidden = false;
update();
