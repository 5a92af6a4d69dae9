// Package policy decides which findings are allowed, which gaps are accepted, and what may be pruned
// beyond the defaults.
package policy

import "time"

// Policy is an operator's rules. The zero value allows nothing, accepts no gap and prunes only by default.
type Policy struct {
	Allow      []AllowRule
	AcceptGaps []GapRule
	Prune      []PruneRule
}

// AllowRule marks findings as intended, and shields their objects from pruning.
// Every field that is set must match; a list matches if any of its entries does.
type AllowRule struct {
	// Source locates the rule in messages, as "file:line". It defaults to the rule's place in its list.
	Source string
	// Reason is required, and is shown beside each allowed finding.
	Reason string
	Checks []string
	// Kinds are spelled as for kubectl, or are globs over "plural.group".
	Kinds []string
	// Namespaces and Names are globs. A Namespace is in itself; other cluster-scoped objects are in none.
	Namespaces []string
	Names      []string
	// Selector is a label selector in kubectl's syntax.
	Selector string
	// Expires is the last second in which the rule allows findings; zero means never.
	// An expired rule still blocks pruning.
	Expires time.Time
}

// GapRule accepts that something cannot be read. It needs Resources, Namespaces or both.
type GapRule struct {
	// Source locates the rule in messages, as "file:line". It defaults to the rule's place in its list.
	Source string
	// Reason is required.
	Reason string
	// Resources are globs over "plural.group", API groups, or built-in kinds as kubectl spells them.
	Resources []string
	// Namespaces are globs. They match only a gap that is confined to a namespace.
	Namespaces []string
	// Expires is the last second in which the rule applies; zero means never.
	Expires time.Time
}

// PruneRule lets a prune consider findings that the default rules leave alone. Every other guard still holds.
type PruneRule struct {
	// Source locates the rule in messages, as "file:line". It defaults to the rule's place in its list.
	Source string
	Reason string
	// Checks and Kinds are required, and take no globs. The name of a built-in kind means only that kind.
	Checks []string
	Kinds  []string
	// Namespaces and Names are globs.
	Namespaces []string
	Names      []string
	// Selector is a label selector in kubectl's syntax.
	Selector string
	// RemovedKinds extends the rule to objects whose owner's kind is no longer served.
	RemovedKinds bool
	// Reasons narrows it to findings with one of these reason codes.
	Reasons []string
	// OlderThan narrows it to objects that finished this long ago or, where that is not known, were made this long ago.
	OlderThan time.Duration
	// KeepLast spares this many of its matches in each namespace, the newest.
	KeepLast int
	// WithDependents takes an object's dependents with it, if every one passes the guards.
	WithDependents bool
}

func expired(expires, now time.Time) bool {
	return !expires.IsZero() && now.Truncate(time.Second).After(expires)
}
