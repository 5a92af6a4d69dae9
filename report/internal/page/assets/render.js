const LONGEST_LIST = 100;
const DEEPEST_INDENT = 5;

const number = (n) => n.toLocaleString("en-US");

// element is the only way that data enters the page: append() makes text of a string, never markup.
function element(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// A tone is a class name, so it is taken from data only if it is one plain word.
const tone = (word) => (/^[a-z]+$/.test(word) ? word : "");
const tag = (word, label = word) => word && element("span", `tag ${tone(word)}`, label);
const objectName = ({ kind, path }) => element("span", "", `${kind} `, element("strong", "", path));

function omitted(list) {
  const count = list.length - LONGEST_LIST;
  return count > 0 && element("p", "muted", `And ${number(count)} more, which the JSON report lists.`);
}

function bullets(texts) {
  if (texts.length <= 1) return texts[0];
  const items = texts.slice(0, LONGEST_LIST).map((text) => element("li", "", text));
  return element("div", "", element("ul", "bullets", ...items), omitted(texts));
}

function findingItem(finding, { compared, action, open }) {
  const isPast = finding.status === "resolved" || finding.status === "unverified";
  const headline = element("span", "headline",
    tag(finding.allowed || isPast ? "quiet" : finding.severity, finding.severity),
    objectName(finding),
    element("span", "check", finding.check),
    (isPast || (compared && finding.status === "new")) && tag(finding.status),
    finding.allowed && tag("allowed"),
    action && action.stage !== "skipped" && tag(action.stage, `prune: ${stageLabel(action)}`));
  const details = element("details", "finding", element("summary", "", headline, element("span", "message", finding.message)));
  const fill = () => details.childElementCount === 1 && details.append(facts(finding, action));
  details.addEventListener("toggle", fill);
  if (open) {
    fill();
    details.open = true;
  }
  return element("li", "", details);
}

function facts(finding, action) {
  const rows = [
    ["Allowed", finding.allowed],
    ["Evidence", bullets(finding.evidence)],
    ["Ownership", finding.chain.length > 0 && chain(finding)],
    ["Collector", finding.collector],
    ["Remedy", (finding.remedy || finding.command) && element("div", "", finding.remedy, command(finding.command))],
    ["Related", bullets(finding.related)],
    ["Prune", action && [stageLabel(action), action.reason].filter(Boolean).join(": ")],
    ["First seen", finding.firstSeen],
    ["Object", element("span", "check", [finding.apiVersion, finding.uid && `UID ${finding.uid}`].filter(Boolean).join(" · "))],
    ["Finding", element("span", "check", finding.reason && `${finding.reason} · `, findingLink(finding.id, finding.id))],
  ];
  return element("dl", "facts", ...rows.flatMap(([label, value]) => (value ? [element("dt", "", label), element("dd", "", value)] : [])));
}

function findingLink(id, label) {
  const link = element("a", "", label);
  link.href = `#findings?${new URLSearchParams({ q: id, status: "any" })}`;
  return link;
}

function command(text) {
  if (!text) return null;
  const code = element("pre", "", text);
  const button = element("button", "copy", "Copy");
  button.type = "button";
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    button.textContent = (await copy(code)) ? "Copied" : "Selected: copy it now";
  });
  button.addEventListener("blur", () => { button.textContent = "Copy"; });
  return element("div", "command", code, button);
}

async function copy(node) {
  try {
    await navigator.clipboard.writeText(node.textContent);
    return true;
  } catch {
    // A page served over plain HTTP has no clipboard API.
    getSelection().selectAllChildren(node);
    return document.execCommand("copy");
  }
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

const stageLabel = (action) => (action.stage === "due" ? `due ${action.due}` : action.stage);

function actionItem(action) {
  const object = action.finding ? findingLink(action.finding, action.object) : element("span", "", action.object);
  return element("li", "action",
    element("div", "headline", tag(action.stage, stageLabel(action)), object),
    element("p", "muted", action.reason));
}
