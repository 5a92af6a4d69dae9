package notify

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"auditor/report"
)

// Link adds to the address of the report's page the filters that show the route's findings, unless it has its own.
// homes holds the namespaces that those findings are in, or is nil if they are not known.
func (r Route) Link(address string, homes []string) string {
	if address == "" || strings.Contains(address, "#") {
		return address
	}
	const maxListed = 20 // A longer list could outgrow the link.
	filters := url.Values{}
	switch homes = slices.Compact(slices.Sorted(slices.Values(homes))); {
	case !r.picksNamespaces() && len(r.Teams) > 0:
		filters.Set("team", strings.Join(r.Teams, ","))
	case !r.picksNamespaces() || slices.Contains(homes, "") || len(homes) > maxListed:
	case len(homes) == 1:
		filters.Set("namespace", homes[0])
	case len(homes) > 1:
		filters.Set("namespaces", strings.Join(homes, ","))
	}
	switch r.MinSeverity {
	case report.Error:
		filters.Set("severity", string(report.Error))
	case report.Warning:
		filters.Set("minSeverity", string(report.Warning))
	}
	if len(filters) == 0 {
		return address
	}
	return address + "#findings?" + filters.Encode()
}

// Title is what people call the route. It is never a variable's name.
func (r Route) Title() string {
	selector, severity := "", ""
	if r.Selector != nil {
		selector = r.Selector.String()
	}
	if r.MinSeverity != "" {
		severity = string(r.MinSeverity) + " and above"
	}
	return cmp.Or(r.Name, r.Channel, strings.Join(slices.Concat(r.Teams, r.Namespaces), ", "), selector, severity)
}

func homesOf(r *report.Report) (homes []string) {
	for _, findings := range [][]report.Finding{r.Findings, r.Resolved, r.Unverified} {
		for i := range findings {
			homes = append(homes, findings[i].Object.Home())
		}
	}
	return homes
}
