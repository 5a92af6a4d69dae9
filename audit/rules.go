package audit

import "auditor/audit/internal/rule"

// Rule is a check of one's own, whose Name works wherever a built-in check's does. It reports the objects of its Kinds that
// match whichever of Namespaces, Names, Selector (all as in an [AllowRule]), OlderThan and When are set, with its Severity
// and Message. When is a CEL expression over object, now, and the counts users, dependents, owners and contents.
// Use names a ready rule, which supplies When and the defaults. Source names the rule in messages.
type Rule = rule.Rule
