// Package notify decides who is told what.
//
// A [Channel] is one place to post to. The main channel hears of everything, and a team's channel only of the namespaces
// that its [Route] selects. After each run, [Announce] posts to each channel what has changed since it was last told, and
// records that in the store, so that a failed post is made up for and none is repeated.
//
// To add a kind of channel, write a [Sink] in package sinks, and a file like slack.go here that builds it from the
// environment. Then call that from [Channels].
package notify
