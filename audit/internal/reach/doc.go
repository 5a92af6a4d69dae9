// Package reach decides what is alive, as a garbage collector does: it starts from what is alive by itself (the roots),
// and follows what that needs. Counting references would not do, since leftovers name each other, and a running program
// needs things that nothing names.
//
// Tracing has two steps, so that a healthy cluster costs no extra reading:
//
//  1. [New] follows life from the roots that can be seen in what has been read. It asks the reader for nothing.
//  2. The first question about an object that this did not reach asks the deployers about all such objects, and has
//     each reason to call one dead confirmed. Whatever cannot be confirmed is unknown, and so is all that it needs.
//
// Some roots are only assumed to be alive, such as an object of a kind that nothing judges. What they need is alive, and
// they are never unused. But an assumption is no evidence against another finding, so [Trace.Needed] leaves it out.
package reach
