// choose sets a field. A link may name a list, or a value that this run lacks, which must then show as chosen.
function choose(field, value) {
  if (field.value !== value) field.value = value;
  if (field.options && field.selectedIndex < 0) field.add(new Option(value, value, false, true));
}

// setUpForm lets a form's fields change the view. It returns the function that shows a view in them.
function setUpForm(section, data, address) {
  const form = section.querySelector("form");
  for (const field of ["team", "check", "namespace"].filter((name) => form.elements[name])) {
    const values = new Set(data.findings.map((finding) => finding[field]));
    if (field === "namespace") for (const gap of data.gaps) values.add(gap.namespace);
    values.delete("");
    for (const value of [...values].sort()) form.elements[field].add(new Option(value, value));
  }
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => address.change(section.id, { [target.name]: target.value }));
  return (view) => [...form.elements].forEach((field) => choose(field, view[field.name]));
}

function setUpKeys(section, search) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...section.querySelectorAll(":scope > .items summary")];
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

// Each of the next three sets up a section, and returns the function that draws a view in it.

function setUpFindings(section, data, address) {
  const actionOf = new Map(data.actions.filter((action) => action.finding).map((action) => [action.finding, action]));
  const [showForm, list] = [setUpForm(section, data, address), pagedList(section, 50, "page", address)];
  section.querySelector("#clear").addEventListener("click", () => address.change("findings", viewOf("")));
  setUpKeys(section, section.querySelector("[name=q]"));
  return (view) => {
    const findings = matching(data.findings, view);
    const unknowns = unknownsOf(data, view);
    const options = (finding) => ({
      compared: data.compared,
      words: searchWords(view),
      action: finding.status === "resolved" ? null : actionOf.get(finding.id),
      cause: isPast(finding) ? null : data.causes.get(finding.cause),
      open: findings.length === 1,
    });
    showForm(view);
    drawContext(data, view, findings, unknowns, address);
    list(findings, view, {
      item: (finding) => findingItem(finding, options(finding)),
      printed: (finding) => printedFinding(finding, options(finding)),
      none: nothingMatches(unknowns),
    });
  };
}

function setUpCauses(section, data, address) {
  const [showForm, list] = [setUpForm(section, data, address), pagedList(section, 6, "causePage", address)];
  return (view) => {
    const teamView = { ...viewOf(""), team: view.team };
    const options = { compared: data.compared, team: view.team };
    showForm(view);
    list(causesOf(data, matching(data.findings, teamView)), view, {
      item: (entry) => causeItem(entry, options),
      // Steps that only repeat the remedies are printed with the findings.
      printed: (entry) => causeItem(entry, { ...options, open: entry.cause.hasOwnSteps }),
      toPrint: () => causesOf(data, matching(data.findings, view)),
      none: nothingMatches(unknownsOf(data, teamView)),
    });
  };
}

function setUpPrune(section, data, address) {
  const list = pagedList(section, 50, "prunePage", address);
  return (view) => list(data.actions, view, { item: actionItem, printed: actionItem });
}

function start() {
  const data = unpack(JSON.parse(document.getElementById("data").textContent));
  data.compared = document.querySelector("[data-compared]") !== null;
  for (const fallback of document.querySelectorAll(".without-script")) fallback.remove();
  const address = newAddress();
  for (const [id, setUp] of Object.entries({ causes: setUpCauses, findings: setUpFindings, prune: setUpPrune })) {
    const section = document.getElementById(id);
    if (section) address.onChange(setUp(section, data, address));
  }
  address.follow();
}

start();
