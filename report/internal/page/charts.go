package page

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

// Segment is one severity's part of a bar or column, in percentages of the chart.
type Segment struct {
	Severity    string
	Start, Size string
}

// segments stacks a point's severities on a scale whose end is full. They grow from that end if reversed.
func segments(point Point, full int, reversed bool) []Segment {
	var stack []Segment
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
		stack = append(stack, Segment{part.severity, percent(start, full), percent(part.count, full)})
		before += part.count
	}
	return stack
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.3f%%", 100*float64(part)/float64(whole))
}

// BarChart counts the open findings by the field that the list's Filter of that name tests.
type BarChart struct {
	Filter string
	Bars   []Bar
	// Omitted counts the shortest bars, which are left out.
	Omitted int
}

// Bar is one row of a [BarChart].
type Bar struct {
	Point
	Label    string
	Segments []Segment
}

// ByCheck charts the open findings by check.
func (p *Page) ByCheck() BarChart {
	return barChart("check", p.Open, func(f *Finding) string { return f.Check })
}

// ByNamespace charts the open findings by namespace.
func (p *Page) ByNamespace() BarChart {
	return barChart("namespace", p.Open, func(f *Finding) string { return f.Namespace })
}

func barChart(filter string, findings []Finding, labelOf func(*Finding) string) BarChart {
	counts := map[string]Point{}
	for i := range findings {
		label := labelOf(&findings[i])
		point := counts[label]
		switch findings[i].Severity {
		case "error":
			point.Errors++
		case "warning":
			point.Warnings++
		default:
			point.Infos++
		}
		counts[label] = point
	}
	labels := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		x, y := counts[a], counts[b]
		return cmp.Or(y.Total()-x.Total(), y.Errors-x.Errors, y.Warnings-x.Warnings, cmp.Compare(a, b))
	})
	chart := BarChart{Filter: filter, Omitted: max(len(labels)-mostBars, 0)}
	for _, label := range labels[:len(labels)-chart.Omitted] {
		chart.Bars = append(chart.Bars, Bar{counts[label], label, segments(counts[label], counts[labels[0]].Total(), false)})
	}
	return chart
}

// TrendChart has a column for each recent run.
type TrendChart struct {
	Columns     []Column
	First, Last Point
	// Top is the count at the top of the scale.
	Top     int
	HasGaps bool
}

// Column is one run of a [TrendChart]. X and Width are percentages.
type Column struct {
	Point
	X, Width string
	Segments []Segment
}

// TrendChart plots the trend. It is nil until there are two runs to compare.
func (p *Page) TrendChart() *TrendChart {
	points := p.Trend[max(len(p.Trend)-mostColumns, 0):]
	if len(points) < 2 {
		return nil
	}
	chart := &TrendChart{First: points[0], Last: points[len(points)-1], Top: 1}
	for _, point := range points {
		chart.Top = max(chart.Top, point.Total())
		chart.HasGaps = chart.HasGaps || point.Gaps > 0
	}
	// Each run has a slot of eight units, of which its column fills the middle six.
	units := 8 * len(points)
	for i, point := range points {
		chart.Columns = append(chart.Columns, Column{point, percent(8*i+1, units), percent(6, units), segments(point, chart.Top, true)})
	}
	return chart
}
