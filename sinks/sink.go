package sinks

import (
	"context"
	"time"

	"auditor/report"
)

// Sink tells people, or their monitoring, about a run. No error of a Sink holds a credential.
type Sink interface {
	// Publish delivers one run, within the sink's own deadline and retries.
	Publish(ctx context.Context, run Delivery) error
}

// Delivery is one run, as one sink should tell it.
type Delivery struct {
	Cluster string
	// Formerly, if set, is the name under which earlier runs reported a failure if they could not learn Cluster.
	Formerly string
	// Narrowed describes the scope of a run that covers less than the cluster's usual one. Otherwise it is empty.
	Narrowed string
	// Report is nil if the audit itself failed.
	Report *report.Report
	// Changes is what this sink's channel has not been told.
	Changes report.Changes
	// HTML is the page for this channel, and URL is where the report can be read. Either may be empty.
	HTML []byte
	URL  string
	// Finished and Duration time the run.
	Finished time.Time
	Duration time.Duration
	// Err is set if the audit, the store or a deletion failed.
	Err error
}
