package forecast

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// memberKinds has two kinds, so that the collector hears of one graph through watches that race.
var memberKinds = []string{"ConfigMap", "Secret"}

// family is a random ownership graph, and a deletion from it.
type family struct {
	members  []*member
	target   *member
	cascade  Cascade
	forecast map[string]outcome
}

type member struct {
	kind, name string
	finalizers []string
	owners     []edge
	live       *unstructured.Unstructured
}

type edge struct {
	owner                *member
	version              string
	controller, blocking bool
}

func randomFamily(seed int) *family {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	chance := func(percent int) bool { return random.IntN(100) < percent }
	f := &family{cascade: Cascades[seed%len(Cascades)]}
	for i := range 3 + random.IntN(8) {
		m := &member{kind: memberKinds[random.IntN(len(memberKinds))], name: fmt.Sprintf("g%d-%d", seed, i)}
		if chance(15) {
			m.finalizers = append(m.finalizers, "example.com/hold")
		}
		if chance(14) {
			m.finalizers = append(m.finalizers, []string{graph.OrphanFinalizer, graph.ForegroundFinalizer}[random.IntN(2)])
		}
		f.members = append(f.members, m)
	}
	own := func(m, owner *member) {
		if slices.ContainsFunc(m.owners, func(e edge) bool { return e.owner == owner }) {
			return
		}
		e := edge{owner: owner, version: "v1", controller: len(m.owners) == 0 && chance(60), blocking: chance(60)}
		if chance(4) {
			e.version = "v1beta3"
		}
		m.owners = append(m.owners, e)
	}
	for i, m := range f.members {
		for more := i > 0 && chance(92); more; more = chance(35) {
			own(m, f.members[random.IntN(i)])
		}
		if chance(6) || i == 0 && chance(30) { // A cycle, or a reference to itself.
			own(m, f.members[i+random.IntN(len(f.members)-i)])
		}
	}
	if f.target = f.members[0]; chance(20) {
		f.target = f.members[random.IntN(len(f.members))]
	}
	return f
}

func (m *member) references() []metav1.OwnerReference {
	var references []metav1.OwnerReference
	for _, e := range m.owners {
		references = append(references, metav1.OwnerReference{
			APIVersion:         e.version,
			Kind:               e.owner.kind,
			Name:               e.owner.name,
			UID:                e.owner.live.GetUID(),
			Controller:         &e.controller,
			BlockOwnerDeletion: &e.blocking,
		})
	}
	return references
}

func (f *family) String() string {
	lines := []string{fmt.Sprintf("delete %s --cascade %s", f.target.name, f.cascade)}
	for _, m := range f.members {
		line := fmt.Sprintf("  %s %v", m.name, m.finalizers)
		for _, e := range m.owners {
			line += fmt.Sprintf(" -> %s (%s, blocking %t)", e.owner.name, e.version, e.blocking)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// outcome is a forecast for one object. Its zero value is that of an object which the forecast does not list.
type outcome struct {
	fate   fate
	reason string
	race   bool
}

func outcomes(forecast report.Forecast) map[string]outcome {
	byName := map[string]outcome{}
	for fate, effects := range map[fate][]report.Effect{deleted: forecast.Deleted, survives: forecast.Survives, blocked: forecast.Blocked} {
		for _, effect := range effects {
			byName[effect.Name] = outcome{fate, effect.Reason, effect.Race}
		}
	}
	return byName
}

// allows accepts of a race only the outcomes that its reason names.
func (o outcome) allows(got fate) bool {
	_, otherwise, _ := strings.Cut(o.reason, "this is a race")
	return got == cmp.Or(o.fate, survives) || o.race && strings.Contains(otherwise, string(got))
}
