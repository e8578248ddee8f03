// Small helps that styles cannot give. The report reads without them.

// A link may lead to a whole appendix, or to a chart inside one.
function openAppendix(hash) {
  const target = document.getElementById(hash.slice(1));
  const appendix = target?.closest(".appendix")?.querySelector("details");
  if (!appendix || appendix.open) return;
  appendix.open = true;
  target.scrollIntoView();
}
openAppendix(location.hash);
addEventListener("hashchange", () => openAppendix(location.hash));
// A second click on the same link changes no hash.
for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener("click", () => openAppendix(link.hash));

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".appendix > details:not([open])");
  const setOpen = (open) => closed.forEach((each) => (each.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

function onResize(selector, act) {
  const observer = new ResizeObserver((entries) => entries.forEach((entry) => act(entry.target)));
  document.querySelectorAll(selector).forEach((each) => observer.observe(each));
}

// The browser keeps whatever has the focus clear of the sticky bars, once it is told their heights.
const setHeight = (name) => (bar) => document.documentElement.style.setProperty(name, `${bar.offsetHeight}px`);
onResize("nav", setHeight("--contents"));
onResize(".result", setHeight("--result"));

onResize(".scroll", (box) => box.parentElement.classList.toggle("scrolls", box.scrollWidth > box.clientWidth + 1));
