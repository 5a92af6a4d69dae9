package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"github.com/google/go-cmp/cmp"

	"auditor/internal/testenv/populate"
	"auditor/report"
)

// samePlantedFindings accepts a report whose findings are the planted faults, word for word as in the first it saw.
func samePlantedFindings(faults []populate.Fault) func([]byte) error {
	var first *report.Report
	return func(stdout []byte) error {
		var r report.Report
		if err := json.Unmarshal(stdout, &r); err != nil {
			return fmt.Errorf("read the report: %w", err)
		}
		if err := populate.Verify(&r, faults); err != nil {
			return err
		}
		for i := range r.Findings {
			r.Findings[i].FirstSeen = time.Time{}
		}
		if first == nil {
			first = &r
		}
		if diff := cmp.Diff(first.Findings, r.Findings); diff != "" {
			return fmt.Errorf("the findings differ from the reference run's:\n%.2000s", diff)
		}
		return nil
	}
}

var danglingName = regexp.MustCompile(`\bdangling-\d+\b`)

// mentionsDangling accepts output that names every dangling ConfigMap. A peer may exit 0 after an error.
func mentionsDangling(objects int) func([]byte) error {
	return func(stdout []byte) error {
		named := map[string]bool{}
		for _, name := range danglingName.FindAll(stdout, -1) {
			named[string(name)] = true
		}
		for _, fault := range seeded(objects).Faults("dangling-owner") {
			if !named[fault.Name] {
				return fmt.Errorf("its output does not name %s: %.300s", fault.Name, stdout)
			}
		}
		return nil
	}
}
