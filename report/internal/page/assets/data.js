// The order of these fields, and the two labels, are those of html_data.go.
const FINDING_FIELDS = [
  "id", "check", "reason", "severity", "status", "apiVersion", "kind", "objectNamespace", "name", "namePattern", "namespace", "uid",
  "message", "collector", "remedy", "command", "firstSeen", "aside", "allowedFor", "cause", "team", "holds",
];
const OWNER_FIELDS = ["kind", "path", "state", "remarks"];
const CAUSE_FIELDS = ["id", "summary", "severity", "holds", "hasOwnSteps"];
const STEP_FIELDS = ["summary", "command"];
const ACTION_FIELDS = ["stage", "object", "reason", "due", "finding"];
const GAP_FIELDS = ["subject", "namespace", "cause", "accepted"];
const NO_TEAM = "(no team)";
const CLUSTER_SCOPED = "(cluster-scoped)";

const SEVERITIES = ["info", "warning", "error"];

const isPast = (finding) => ["resolved", "unverified", "pruned"].includes(finding.status);
const isOpen = (finding) => !isPast(finding) && finding.aside === "";

function unpack({ strings, causes, findings, actions, gaps, scope }) {
  const texts = (references) => references.map((position) => strings[position]);
  const record = (fields, references, rest = {}) => {
    fields.forEach((field, i) => { rest[field] = strings[references[i]]; });
    return rest;
  };
  const owner = ([depth, ...references]) => record(OWNER_FIELDS, references, { depth });
  const cause = ([fields, ...steps]) => record(CAUSE_FIELDS, fields, { size: 0, steps: steps.map((step) => record(STEP_FIELDS, step)) });
  const data = {
    causes: new Map(causes.map(cause).map((each) => [each.id, each])),
    findings: findings.map(([fields, evidence, related, ...chain]) =>
      record(FINDING_FIELDS, fields, { evidence: texts(evidence), related: texts(related), chain: chain.map(owner) })),
    actions: actions.map(([fields]) => record(ACTION_FIELDS, fields)),
    gaps: gaps.map(([fields]) => record(GAP_FIELDS, fields)),
    scope: texts(scope[0][0]),
  };
  for (const finding of data.findings) {
    finding.path = finding.objectNamespace ? `${finding.objectNamespace}/${finding.name}` : finding.name;
  }
  for (const entry of causesOf(data, data.findings)) entry.cause.size = entry.findings.length;
  return data;
}

// causesOf returns the causes that have an open finding among these, in their rank, each with those findings.
function causesOf({ causes }, findings) {
  const members = Map.groupBy(findings.filter(isOpen), (finding) => finding.cause);
  return [...causes.values()].filter((cause) => members.has(cause.id)).map((cause) => ({ cause, findings: members.get(cause.id) }));
}

// searchText is built on the first search, so that a large report opens quickly.
function searchText(finding) {
  finding.searchText ??= [
    finding.path,
    ...FINDING_FIELDS.map((field) => finding[field]).filter((text) => text !== NO_TEAM),
    ...finding.evidence,
    ...finding.related,
    ...finding.chain.map((owner) => `${owner.kind} ${owner.path}`),
  ].join(" ").toLowerCase();
  return finding.searchText;
}

const searchWords = (view) => view.q.toLowerCase().split(/\s+/).filter(Boolean);

// isAmong reports whether a filter, which may be a list with commas, takes a value. An empty filter takes all.
const isAmong = (value, filter) => filter === "" || filter === value || (filter.includes(",") && filter.split(",").includes(value));

const hasStatus = (finding, status) => (status === "" ? !isPast(finding) : status === "any" || finding.status === status);

function hasSeverity(finding, severity) {
  if (!severity.endsWith("+")) return isAmong(finding.severity, severity);
  return SEVERITIES.indexOf(finding.severity) >= SEVERITIES.indexOf(severity.slice(0, -1));
}

// nameScore is higher the more the words are the object's name, then part of it, then part of its kind or namespace.
function nameScore(finding, words) {
  const [name, path] = [finding.name.toLowerCase(), finding.path.toLowerCase()];
  const score = (word) => {
    if (word === name || word === path) return 100;
    return name.includes(word) ? 10 : Number(`${finding.kind.toLowerCase()} ${path}`.includes(word));
  };
  return words.reduce((sum, word) => sum + score(word), 0);
}

// matching keeps the findings that pass every filter, and hold every word of the search. Matches by name come first.
function matching(findings, view) {
  const words = searchWords(view);
  const aside = view.allowed === "only" ? "allowed" : view.allowed === "no" ? "" : view.allowed;
  const chosen = ["cause", "team", "check", "namespace"].filter((field) => view[field] !== "");
  const matches = findings.filter((finding) =>
    hasStatus(finding, view.status) &&
    hasSeverity(finding, view.severity) &&
    (view.allowed === "" || finding.aside === aside) &&
    chosen.every((field) => isAmong(finding[field], view[field])) &&
    words.every((word) => searchText(finding).includes(word)));
  if (words.length === 0) return matches;
  return matches.map((finding) => [nameScore(finding, words), finding]).sort(([a], [b]) => b - a).map(([, finding]) => finding);
}
