// Package populate makes a seeded, realistic cluster of any size, in an API server or as a dump.
//
// Each namespace holds about 200 objects: ten applications (a Deployment, ReplicaSets, Pods, a Service, ConfigMaps
// and a Secret, all referenced), custom resources spread over 60 CRDs, and live Leases. The only faults are the
// ConfigMaps dangling-N (1 %), whose owner does not exist, the Leases stale-N (0.2 %), last renewed in 2024, and in
// every fifth namespace a ConfigMap that nothing uses.
package populate

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"auditor/report"
)

const (
	perNamespace = 200
	applications = 10
	definitions  = 60
	customs      = 33
	liveLeases   = 4
	litterEvery  = 5
	litterName   = "spare"
)

// Cluster describes what to make. The seed fixes everything but what a server assigns.
type Cluster struct {
	// Objects is the rough size; the CRDs and rounding to whole namespaces move the real one a little.
	Objects int
	Seed    uint64
}

// Result says what was made.
type Result struct {
	Objects int
	Faults  []Fault
}

// Fault is a finding that an audit must make.
type Fault struct {
	Check, Kind, Namespace, Name string
}

func (f Fault) String() string {
	return fmt.Sprintf("%s %s %s/%s", f.Check, f.Kind, f.Namespace, f.Name)
}

func (c Cluster) namespaces() int { return max(1, c.Objects/perNamespace) }
func (c Cluster) dangling() int   { return c.Objects / 100 }
func (c Cluster) stale() int      { return c.Objects / 500 }

func namespaceName(index int) string { return fmt.Sprintf("team-%d", index) }
func danglingName(n int) string      { return fmt.Sprintf("dangling-%d", n) }
func staleName(n int) string         { return fmt.Sprintf("stale-%d", n) }

// Faults lists what is planted for the given checks, or for all.
func (c Cluster) Faults(checks ...string) []Fault {
	var faults []Fault
	for n := range c.dangling() {
		faults = append(faults, Fault{"dangling-owner", "ConfigMap", namespaceName(n % c.namespaces()), danglingName(n)})
	}
	for n := range c.stale() {
		faults = append(faults, Fault{"stale-leader-lock", "Lease", namespaceName(n % c.namespaces()), staleName(n)})
	}
	for n := 0; n < c.namespaces(); n += litterEvery {
		faults = append(faults, Fault{"unused", "ConfigMap", namespaceName(n), litterName})
	}
	return slices.DeleteFunc(faults, func(f Fault) bool { return len(checks) > 0 && !slices.Contains(checks, f.Check) })
}

// Verify returns an error unless the report's findings are exactly the faults.
func Verify(r *report.Report, faults []Fault) error {
	unseen := make(map[Fault]bool, len(faults))
	for _, fault := range faults {
		unseen[fault] = true
	}
	var surplus, missed []Fault
	for i := range r.Findings {
		f := &r.Findings[i]
		fault := Fault{f.Check, f.Object.Kind, f.Object.Namespace, f.Object.Name}
		if !unseen[fault] {
			surplus = append(surplus, fault)
		}
		delete(unseen, fault)
	}
	for _, fault := range faults {
		if unseen[fault] {
			missed = append(missed, fault)
		}
	}
	if len(missed)+len(surplus) == 0 {
		return nil
	}
	return fmt.Errorf("%d planted faults were missed %v, and %d findings were not planted %v",
		len(missed), missed[:min(3, len(missed))], len(surplus), surplus[:min(3, len(surplus))])
}

// object is a manifest of any kind, with its fields in kubectl's order.
type object struct {
	APIVersion string            `json:"apiVersion"`
	Data       map[string]string `json:"data,omitempty"`
	Kind       string            `json:"kind"`
	Metadata   metav1.ObjectMeta `json:"metadata"`
	Spec       any               `json:"spec,omitempty"`
	// Status is what a server would set; it is written only to a dump.
	Status any    `json:"status,omitempty"`
	Type   string `json:"type,omitempty"`
}

// creator stores an object and returns its UID.
type creator func(object) (types.UID, error)
