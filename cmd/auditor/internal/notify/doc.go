// Package notify decides who is told what.
//
// A [Channel] is one place to post to. Each main channel hears of everything, and a team's channel only of the findings
// that its [Route] selects. After each run, [Announce] posts to each channel what has changed since it was last told, and
// records that in the store, so that a failed post is made up for and none is repeated.
//
// To add a kind of channel, write a [Sink] in package sinks, and give it a [Type] in hooks.go.
package notify
