const PAGE_SIZE = 50;
const FILTERS = ["q", "severity", "check", "namespace", "status", "allowed"];

// pagedList keeps one page of items in a section, however many there are. It returns the function that sets them.
function pagedList(section, renderItem) {
  const [range, list, pager, previous, position, next] =
    [".range", ".items", ".pager", ".previous", ".position", ".next"].map((selector) => section.querySelector(selector));
  let items = [];
  let page = 0;
  const pages = () => Math.ceil(items.length / PAGE_SIZE);

  function draw() {
    const start = page * PAGE_SIZE;
    const shown = items.slice(start, start + PAGE_SIZE);
    list.replaceChildren(...shown.map((item) => renderItem(item, items.length)));
    const span = pages() > 1 ? `${number(start + 1)}–${number(start + shown.length)} of ` : "";
    range.textContent = items.length > 0 ? `Showing ${span}${number(items.length)}` : "Nothing matches these filters.";
    position.textContent = `Page ${number(page + 1)} of ${number(pages())}`;
    pager.hidden = pages() < 2;
    previous.setAttribute("aria-disabled", page === 0);
    next.setAttribute("aria-disabled", page === pages() - 1);
  }

  function turn(by) {
    if (page + by < 0 || page + by >= pages()) return;
    page += by;
    draw();
    range.scrollIntoView();
    list.querySelector("summary, a")?.focus({ preventScroll: true });
  }

  previous.addEventListener("click", () => turn(-1));
  next.addEventListener("click", () => turn(1));
  section.querySelector(".without-script").remove();
  return (newItems) => {
    items = newItems;
    page = 0;
    draw();
  };
}

function setUpFindings(section, { findings, actions }) {
  const form = section.querySelector("form");
  const compared = section.hasAttribute("data-compared");
  const actionOf = new Map(actions.filter((action) => action.finding).map((action) => [action.finding, action]));
  const show = pagedList(section, (finding, total) => findingItem(finding, {
    compared,
    action: finding.status === "resolved" ? null : actionOf.get(finding.id),
    open: total === 1,
  }));
  for (const field of ["check", "namespace"]) {
    for (const value of [...new Set(findings.map((finding) => finding[field]))].sort()) {
      form.elements[field].add(new Option(value, value));
    }
  }

  const filters = () => Object.fromEntries(FILTERS.map((name) => [name, form.elements[name].value]));
  const refresh = () => show(matching(findings, filters()));
  function apply(query) {
    const wanted = new URLSearchParams(query);
    for (const name of FILTERS) choose(form.elements[name], wanted.get(name) ?? "");
    refresh();
  }
  function follow(fragment) {
    if (!fragment.startsWith("#findings?")) return false;
    apply(fragment.slice("#findings?".length));
    const title = section.querySelector("h2");
    title.scrollIntoView();
    title.focus({ preventScroll: true });
    return true;
  }

  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    refresh();
    remember(filters());
  });
  section.querySelector("#clear").addEventListener("click", () => {
    apply("");
    remember(filters());
  });
  addEventListener("hashchange", () => location.hash ? follow(location.hash) : apply(""));
  // A link to the current address changes no hash, and must still lead to the list.
  addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && follow(location.hash));
  setUpKeys(section, form.elements.q);
  if (!follow(location.hash)) refresh();
}

// choose sets a field. A link from another run may name a value that this one lacks, which must then match nothing.
function choose(field, value) {
  field.value = value;
  if (field.options && field.selectedIndex < 0) field.add(new Option(value, value, false, true));
}

// remember keeps the filters in the address, so that a view can be shared.
function remember(filters) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value !== ""));
  try {
    history.replaceState(null, "", `#findings?${query}`);
  } catch {
    // A sandboxed preview may not change its address, and the filters work without that.
  }
}

function setUpKeys(section, search) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...section.querySelectorAll("summary")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    let target = null;
    if (event.key === "/" && !event.target.matches("input, select")) target = search;
    else if (event.target === search && step === 1) target = rows[0];
    else if (step && rows.includes(event.target)) target = [search, ...rows][rows.indexOf(event.target) + 1 + step];
    if (!target) return;
    event.preventDefault();
    target.focus();
  });
}

function setUpTheme(button) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const label = () => { button.textContent = isDark() ? "Light theme" : "Dark theme"; };
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
  button.hidden = false;
}

function start() {
  const data = unpack(JSON.parse(document.getElementById("data").textContent));
  const [findings, prune] = ["findings", "prune"].map((id) => document.getElementById(id));
  setUpTheme(document.getElementById("theme"));
  if (prune) pagedList(prune, actionItem)(data.actions);
  if (findings) setUpFindings(findings, data);
}

start();
