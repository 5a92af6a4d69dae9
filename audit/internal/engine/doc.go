// Package engine runs an audit: it reads, asks the checks, reads what they still need, and assembles the report.
//
// # Three answers
//
// Lists are taken at different moments, and some fail. So a question about a cluster has three answers: yes, no and
// unknown. A finding needs a no that is confirmed, and an earlier finding is resolved only by a verdict. Unknown gives neither.
//
// # Wants
//
// A check does no I/O. It has two ways to learn something, and the name tells which it is using:
//
//	p.Seen.Get(kind, namespace, name)          // only looks at what has been read
//	p.Ask.Exists(kind, namespace, name, user)  // may also ask for more to be read
//
// When [graph.Asker] cannot settle a question, it answers unknown and notes a want: a list that would settle it, such as
// "this Secret again, later than the Pod that names it". If no list could, because it is forbidden or a dump lacks the kind,
// it notes a gap instead.
//
// # Rounds
//
// The engine lists every kind once, mostly as metadata, and runs all checks. If they leave wants, it reads those, throws
// the findings away, and runs all checks again. That is a round. When a round leaves no wants, its findings are final. Wants that
// outlast [maxRounds] become gaps. So a check is a plain function of a snapshot, and only what some verdict hangs on is read
// twice or in full. A dump has no reader, and takes one round.
//
// The first read has stages, each of which counts as a round of reading. Pods and workloads come after the other built-in
// kinds, since nothing is unused until they have been listed after it, and they are the dearest to list twice.
//
// A prune is planned in the same rounds, so its guards can ask too. [Audit.Prune] plans again before it deletes.
package engine
