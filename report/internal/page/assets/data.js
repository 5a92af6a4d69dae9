"use strict";

// The order of these fields is that of html_data.go.
const FINDING_FIELDS = [
  "id", "check", "reason", "severity", "status", "apiVersion", "kind", "path", "namespace", "uid",
  "message", "collector", "remedy", "command", "firstSeen", "allowed",
];
const OWNER_FIELDS = ["kind", "path", "state", "remarks"];
const ACTION_FIELDS = ["stage", "object", "reason", "due", "finding"];

function unpack({ strings, findings, actions }) {
  const texts = (references) => references.map((position) => strings[position]);
  const record = (fields, references, rest) => {
    fields.forEach((field, i) => { rest[field] = strings[references[i]]; });
    return rest;
  };
  const owner = ([depth, ...references]) => record(OWNER_FIELDS, references, { depth });
  return {
    findings: findings.map(([fields, evidence, related, ...chain]) =>
      record(FINDING_FIELDS, fields, { evidence: texts(evidence), related: texts(related), chain: chain.map(owner) })),
    actions: actions.map((fields) => record(ACTION_FIELDS, fields, {})),
  };
}

// searchText is built on the first search, so that a large report opens quickly.
function searchText(finding) {
  finding.searchText ??= [
    ...FINDING_FIELDS.map((field) => finding[field]),
    ...finding.evidence,
    ...finding.related,
    ...finding.chain.map((owner) => `${owner.kind} ${owner.path}`),
  ].join(" ").toLowerCase();
  return finding.searchText;
}

function hasStatus(finding, status) {
  if (status === "") return !["resolved", "unverified", "pruned"].includes(finding.status);
  return status === "any" || finding.status === status;
}

// matching keeps the findings that pass every filter, and hold every word of the search.
function matching(findings, filters) {
  const words = filters.q.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = ["severity", "check", "namespace"].filter((field) => filters[field] !== "");
  return findings.filter((finding) =>
    hasStatus(finding, filters.status) &&
    (filters.allowed === "" || (filters.allowed === "only") === (finding.allowed !== "")) &&
    chosen.every((field) => finding[field] === filters[field]) &&
    words.every((word) => searchText(finding).includes(word)));
}
