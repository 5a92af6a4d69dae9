package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	mostBars    = 12
	mostColumns = 90
)

// total counts the findings of every severity.
func (p Point) total() int { return p.Errors + p.Warnings + p.Infos }

// segment is one severity's part of a bar or column, in percentages of the chart.
type segment struct{ severity, start, size string }

// segments stacks a point's severities on a scale whose end is full. They grow from that end if reversed.
func segments(point Point, full int, reversed bool) []segment {
	var stack []segment
	before := 0
	for _, part := range []struct {
		severity string
		count    int
	}{{"error", point.Errors}, {"warning", point.Warnings}, {"info", point.Infos}} {
		if part.count == 0 {
			continue
		}
		start := before
		if reversed {
			start = full - before - part.count
		}
		stack = append(stack, segment{part.severity, percent(start, full), percent(part.count, full)})
		before += part.count
	}
	return stack
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.3f%%", 100*float64(part)/float64(whole))
}

// countBy counts findings by a label, and orders the labels by their counts, highest first.
func countBy(findings []*Finding, labelOf func(*Finding) string) (labels []string, counts map[string]Point) {
	counts = map[string]Point{}
	for _, f := range findings {
		point := counts[labelOf(f)]
		point.add(f.Severity)
		counts[labelOf(f)] = point
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		x, y := counts[a], counts[b]
		return cmp.Or(y.total()-x.total(), y.Errors-x.Errors, y.Warnings-x.Warnings, cmp.Compare(a, b))
	}), counts
}
