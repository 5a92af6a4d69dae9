package page

import "slices"

const (
	sampleSize = 5
	// foldAfter is how many gaps or notices show before the rest are folded away.
	foldAfter = 6
)

// Tone names the colour of the verdict. Only a run that saw everything and found nothing is "clear".
func (p *Page) Tone() string {
	switch {
	case p.Totals.Errors > 0:
		return "error"
	case len(p.Gaps) > 0 || len(p.Unverified) > 0:
		return "gap"
	case p.Totals.Warnings > 0:
		return "warning"
	case p.Totals.Infos > 0:
		return "info"
	}
	return "clear"
}

// HasFindings reports whether there is anything to list, of any status.
func (p *Page) HasFindings() bool {
	return len(p.Open)+len(p.Allowed)+len(p.Unverified)+len(p.Resolved) > 0
}

// Sample is the first few of some findings.
type Sample struct {
	First []Finding
	Total int
}

func sample(findings []Finding) Sample {
	return Sample{First: findings[:min(len(findings), sampleSize)], Total: len(findings)}
}

// Worst samples the open findings. Within a severity the checks take turns, so that one noisy check hides no other.
func (p *Page) Worst() Sample {
	var first []Finding
	for _, severity := range []string{"error", "warning", "info"} {
		var turns [sampleSize][]Finding
		taken := map[string]int{}
		for i := range p.Open {
			if f := &p.Open[i]; f.Severity == severity && taken[f.Check] < sampleSize {
				turns[taken[f.Check]] = append(turns[taken[f.Check]], *f)
				taken[f.Check]++
			}
		}
		first = append(first, slices.Concat(turns[:]...)...)
	}
	return Sample{First: sample(first).First, Total: len(p.Open)}
}

// Fresh samples the open findings that the previous run did not have.
func (p *Page) Fresh() Sample {
	return sample(slices.DeleteFunc(slices.Clone(p.Open), func(f Finding) bool { return f.Status != "new" }))
}

// Gone samples the resolved findings.
func (p *Page) Gone() Sample { return sample(p.Resolved) }
