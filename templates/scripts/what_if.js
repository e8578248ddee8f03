// The what-if panel: its controls, and what it shows for them.
const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("what-if-data").textContent);
const form = byId("what-if");
const starts = page.tables.controls.map(({ options, start }) => options[start]);
const [startingFigure] = predict(page, starts).figures;

// Each control has a `value` for the model, and may have a `warning` about what was typed, or a `fault`
// that leaves it with no value.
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
    Object.assign(control, { value: blank?.checked ? null : value, warning, fault: undefined });
    field.removeAttribute("aria-invalid");
    slider.value = known.indexOf(nearest(value));
    slider.setAttribute("aria-valuetext", known.includes(value) ? page.options[i][slider.value] : written(value));
    slider.disabled = field.disabled = control.value === null;
  }

  function takeAndWrite(value) {
    take(value);
    field.value = written(value);
  }

  function takeTyped() {
    const { label } = variable;
    const typed = dated ? Date.parse(field.value) / DAY : numberIn(field.value);
    if (Number.isNaN(typed)) {
      if (dated) control.fault = say("panel.live.not_a_date", { label });
      else if (!field.value.trim()) control.fault = say("panel.live.empty", { label });
      else control.fault = say("panel.live.not_a_number", { label, example: field.defaultValue });
      field.setAttribute("aria-invalid", "true");
      return;
    }
    const within = clamp(typed, known[0], known.at(-1));
    const between = variable.whole && !known.includes(within) ? Math.round(within) : within;
    const value = smooth ? clamp(between, known[0], known.at(-1)) : nearest(within);
    const used = { label, value: page.options[i][known.indexOf(value)] ?? written(value) };
    const warning = within === typed ? say("panel.live.nearest", used) : say("panel.live.beyond", used);
    take(value, value === typed ? undefined : warning);
  }

  slider.addEventListener("input", () => takeAndWrite(known[slider.value]));
  field.addEventListener("input", takeTyped);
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

function show(figures, change, warnings) {
  ["prediction", "low", "high"].forEach((id, i) => (byId(id).textContent = levelText(figures[i], page)));
  byId("change").textContent = change;
  const item = (text) => Object.assign(document.createElement("li"), { textContent: text });
  byId("warnings").replaceChildren(...warnings.filter(Boolean).map(item));
}

function changeText(values, figure) {
  if (values.every((value, i) => value === starts[i])) return say("panel.live.start");
  const change = figure - startingFigure;
  const start = levelText(startingFigure, page);
  if (Math.abs(change) <= 1e-12 * Math.abs(startingFigure)) return say("panel.live.same", { start });
  return say("panel.live.change", { change: gapText(change, page), start });
}

function update() {
  const faults = controls.map((control) => control.fault);
  if (faults.some(Boolean)) return show([NaN, NaN, NaN], "", faults);
  const values = controls.map((control) => control.value);
  const { figures, outside, unlikely, impossible } = predict(page, values);
  show(figures, changeText(values, figures[0]), [
    ...controls.map((control) => control.warning),
    outside.length && say("panel.live.outside", { names: listed(outside.map((variable) => variable.label)) }),
    unlikely && say("panel.live.unlikely"),
    impossible && say("panel.live.impossible"),
  ]);
}

form.addEventListener("input", update);
form.addEventListener("reset", update);
form.addEventListener("submit", (event) => event.preventDefault()); // Enter in a field would reload the page
form.hidden = false;
update();
