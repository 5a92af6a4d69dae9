// A link may lead straight to a filtered list, so the list says itself what its reader would miss at the top of the page.
const CONTEXT_ROWS = 3;

// unknownsOf returns what may hide findings from a view. Whose objects a gap hides is not known, so only a namespace narrows them.
function unknownsOf({ gaps, findings, scope }, view) {
  const asked = view.namespace.split(",").filter(Boolean);
  const touches = (gap) => gap.namespace === "" || asked.includes(CLUSTER_SCOPED) || isAmong(gap.namespace, view.namespace);
  const hidesUnverified = view.status !== "unverified" && view.status !== "any";
  return {
    gaps: gaps.filter(touches),
    unverified: hidesUnverified ? matching(findings, { ...view, status: "unverified" }) : [],
    unaudited: scope.length > 0 ? asked.filter((namespace) => !scope.includes(namespace)) : [],
  };
}

function nothingMatches({ gaps, unverified, unaudited }) {
  const doubts = [
    unaudited.length > 0 && `this run did not audit ${unaudited.join(", ")}`,
    gaps.length > 0 && `${count(gaps.length, "gap")} may hide findings`,
    unverified.length > 0 && `${count(unverified.length, "earlier finding")} could not be verified`,
  ].filter(Boolean);
  return doubts.length > 0 ? `Nothing matches these filters, but ${doubts.join(", and ")}.` : "Nothing matches these filters.";
}

// chip names a filter as its field does, and takes it off when pressed.
function chip(name, view, address) {
  const field = document.getElementById("filters").elements[name];
  const label = field?.parentElement.firstChild.textContent.trim() ?? name[0].toUpperCase() + name.slice(1);
  const button = element("button", "chip", `${label}: ${field?.selectedOptions?.[0].textContent ?? view[name]}`);
  button.type = "button";
  button.title = "Remove this filter";
  button.addEventListener("click", () => address.change("findings", { [name]: "" }));
  return button;
}

// firstRows is a titled list of a few rows, with the rest folded away.
function firstRows(title, items, render) {
  if (items.length === 0) return null;
  const rows = (from, to) => element("ul", "rows", ...items.slice(from, to).map(render));
  const rest = items.length > CONTEXT_ROWS && element("details", "more",
    element("summary", "", `${number(items.length - CONTEXT_ROWS)} more`),
    rows(CONTEXT_ROWS, LONGEST_LIST), omitted(items));
  return element("div", "", element("h3", "", title), rows(0, CONTEXT_ROWS), rest);
}

function drawContext(data, view, findings, { gaps, unverified, unaudited }, address) {
  const fill = (id, ...children) => document.getElementById(id).replaceChildren(...children.filter(Boolean));
  const active = FILTERS.filter((name) => view[name] !== "");
  document.getElementById("context").hidden = active.length === 0;
  fill("chips", ...active.map((name) => chip(name, view, address)));
  fill("unknowns",
    unaudited.length > 0 && element("h3", "", `This run did not audit ${unaudited.join(", ")}`),
    firstRows(`Could not be checked: ${count(gaps.length, "gap")}`, gaps,
      (gap) => element("li", "", element("strong", "", gap.subject), " ", tag(gap.accepted), element("p", "", gap.cause))),
    firstRows(`Neither confirmed nor resolved: ${count(unverified.length, "earlier finding")}`, unverified,
      (finding) => element("li", "", findingLink(finding.id, objectName(finding)), " ", element("span", "check", finding.check))));
  // Whoever searches wants the rows, right under the field.
  const causes = active.length > 0 && view.q === "" ? causesOf(data, findings) : [];
  fill("view-causes", firstRows(count(causes.length, "cause"), causes,
    (entry) => causeItem(entry, { compared: data.compared, team: view.team, open: view.cause !== "" })));
}
