const DEEPEST_INDENT = 5;

function findingSummary(finding, { compared, action, words }) {
  const headline = element("span", "headline",
    tag(isOpen(finding) ? finding.severity : "quiet", finding.severity),
    objectName(finding, words),
    element("span", "check", finding.check),
    finding.team !== NO_TEAM && tag("quiet", `team ${finding.team}`),
    (isPast(finding) || (compared && finding.status === "new")) && tag(finding.status),
    tag(finding.aside),
    action && action.stage !== "skipped" && tag(action.stage, `prune: ${stageLabel(action)}`));
  return [
    headline,
    element("span", "message", finding.message),
    finding.allowedFor && element("span", "allowed-for", `Allowed: ${finding.allowedFor}`),
  ];
}

const findingItem = (finding, options) =>
  disclosure("finding", findingSummary(finding, options), () => facts(finding, options), options.open);

const printedFinding = (finding, options) => element("li", "", ...findingSummary(finding, options), remedy(finding));

function remedy(finding) {
  if (finding.status === "unverified") return "None until a run can check this object again.";
  return (finding.remedy || finding.command) && element("div", "", finding.remedy, command(finding.command));
}

// allowRule is YAML for the config file, which allows this finding. A JSON string is a YAML string too.
function allowRule(finding) {
  const group = finding.apiVersion.includes("/") ? `.${finding.apiVersion.split("/")[0]}` : "";
  const field = (name, value) => value && `    ${name}: [${JSON.stringify(value)}]`;
  return [
    "allow:",
    "  - reason: Kept on purpose",
    field("checks", finding.check),
    field("kinds", finding.kind + group),
    field("namespaces", finding.objectNamespace),
    field("names", finding.namePattern),
  ].filter(Boolean).join("\n");
}

function facts(finding, { action, cause }) {
  const rows = [
    ["Evidence", bullets(finding.evidence)],
    ["Ownership", finding.chain.length > 0 && chain(finding)],
    ["Collector", finding.collector && element("div", "", finding.collector,
      element("p", "muted", "The collector is Kubernetes' garbage collector, which deletes an object once all its owners are gone."))],
    ["Holds", finding.holds],
    ["Cause", cause && (cause.size > 1 || cause.hasOwnSteps) && link(addressOf("findings", { cause: cause.id }), cause.summary)],
    ["Remedy", remedy(finding)],
    ["To keep it", finding.aside !== "allowed" && !["resolved", "pruned"].includes(finding.status) &&
      element("div", "allow-rule", "Add this to the config file, with your own reason.", command(allowRule(finding)))],
    ["Related", bullets(finding.related)],
    ["Prune", action && [stageLabel(action), action.reason].filter(Boolean).join(": ")],
    ["First seen", finding.firstSeen],
    ["Object", element("span", "check", [finding.apiVersion, finding.uid && `UID ${finding.uid}`].filter(Boolean).join(" · "))],
    ["Finding", element("span", "check", finding.reason && `${finding.reason} · `, findingLink(finding.id, finding.id))],
  ];
  return element("dl", "facts", ...rows.flatMap(([label, value]) => (value ? [element("dt", "", label), element("dd", "", value)] : [])));
}

// chain draws the object, with its owners nested below it.
function chain(finding) {
  const root = element("div", "chain", element("div", "node subject", objectName(finding)));
  const ancestors = [root];
  for (const owner of finding.chain.slice(0, LONGEST_LIST)) {
    ancestors.length = Math.max(1, Math.min(owner.depth, ancestors.length, DEEPEST_INDENT));
    const parent = ancestors.at(-1);
    if (parent.childElementCount === 1) parent.append(element("ul", "owners"));
    const relation = owner.depth > DEEPEST_INDENT ? `owner at depth ${owner.depth}` : "owned by";
    const item = element("li", "", element("div", `node ${tone(owner.state)}`,
      element("div", "headline", element("span", "muted", relation), objectName(owner), tag(owner.state)),
      owner.remarks && element("p", "muted", owner.remarks)));
    parent.lastElementChild.append(item);
    ancestors.push(item);
  }
  return element("div", "", root, omitted(finding.chain));
}
