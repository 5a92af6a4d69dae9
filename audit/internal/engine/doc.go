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
// Nothing is unused until Pods and workloads have been listed after it. They are also the dearest to list, so the first read
// leaves them until last, and they count as a round later than the other kinds.
//
// A prune is planned in the same rounds, so its guards can ask too. [Audit.Prune] plans again before it deletes.
package engine
