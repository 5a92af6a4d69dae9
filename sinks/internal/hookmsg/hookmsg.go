// Package hookmsg writes runs and digests as the JSON that a generic webhook gets.
package hookmsg

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"auditor/report"
)

const (
	// schemaVersion changes only if a field is removed or changes its meaning.
	schemaVersion = 1
	// maxBody is nginx's default limit, and so a common one.
	maxBody = 1 << 20
	// maxChanges is how many of each list a first try puts in one body.
	maxChanges = 500
	maxFailure = 4000
)

// No list is null, as in a report.
var options = json.JoinOptions(jsonv1.DefaultOptionsV1(), json.FormatNilSliceAsNull(false))

type header struct {
	SchemaVersion int       `json:"schemaVersion"`
	Type          string    `json:"type"`
	SentAt        time.Time `json:"sentAt"`
	URL           string    `json:"url,omitempty"`
}

// ForDigest is the body for a digest.
func ForDigest(digest *report.Digest, url string, now time.Time) ([]byte, error) {
	return json.Marshal(struct {
		header
		Alarm  bool           `json:"alarm"`
		Digest *report.Digest `json:"digest"`
	}{header{schemaVersion, "digest", now.UTC(), url}, digest.Alarm(), digest}, options)
}

// Run is what there is to tell about one run.
type Run struct {
	Cluster string
	// Report is nil if the audit failed.
	Report  *report.Report
	Changes report.Changes
	URL     string
	// Failure is empty if the run succeeded.
	Failure string
	SentAt  time.Time
}

type runBody struct {
	header
	Cluster string `json:"cluster"`
	// Part counts from 1, and More is set on all but the last.
	Part    int           `json:"part"`
	More    bool          `json:"more"`
	Failure string        `json:"failure,omitempty"`
	Run     *report.Run   `json:"run,omitempty"`
	Open    *report.Point `json:"open,omitempty"`

	Causes     []report.Cause   `json:"causes"`
	New        []report.Finding `json:"new"`
	Resolved   []report.Finding `json:"resolved"`
	NewGaps    []report.Gap     `json:"newGaps"`
	ClosedGaps []report.Gap     `json:"closedGaps"`
	Actions    []report.Action  `json:"actions"`
}

// ForRun hands send one body after another until every change is told, and stops at its first error.
func ForRun(run Run, send func(body []byte) error) error {
	body := runBody{header: header{schemaVersion, "run", run.SentAt.UTC(), run.URL}, Cluster: run.Cluster, Part: 1}
	body.Failure = run.Failure[:min(len(run.Failure), maxFailure)]
	var causes []report.Cause
	if run.Report != nil {
		body.Run, body.Open, causes = &run.Report.Run, new(run.Report.Point()), run.Report.Causes
	}
	for left, room := run.Changes, maxChanges; ; {
		rest := body.fill(left, room)
		body.Causes, body.More = causesOf(body.New, causes), !rest.Empty()
		data, err := json.Marshal(&body, options)
		switch {
		case err != nil:
			return fmt.Errorf("write the run for the webhook: %w", err)
		case len(data) > maxBody && room > 1:
			room /= 2
			continue
		}
		if err := send(data); err != nil || !body.More {
			return err
		}
		left, body.Part = rest, body.Part+1
	}
}

// fill takes at most room of each list, and returns the rest.
func (b *runBody) fill(c report.Changes, room int) report.Changes {
	b.New, b.Resolved, b.Actions = take(&c.New, room), take(&c.Resolved, room), take(&c.Actions, room)
	b.NewGaps, b.ClosedGaps = take(&c.NewGaps, room), take(&c.ClosedGaps, room)
	return c
}

func take[T any](list *[]T, n int) (first []T) {
	n = min(n, len(*list))
	first, *list = (*list)[:n], (*list)[n:]
	return first
}

// causesOf gives the causes of some findings, in the report's order. Each lists only those findings.
func causesOf(findings []report.Finding, all []report.Cause) []report.Cause {
	members := map[string][]string{}
	for i := range findings {
		members[findings[i].Cause] = append(members[findings[i].Cause], findings[i].ID)
	}
	causes := slices.DeleteFunc(slices.Clone(all), func(c report.Cause) bool { return members[c.ID] == nil })
	for i := range causes {
		causes[i].Findings = members[causes[i].ID]
	}
	return causes
}
