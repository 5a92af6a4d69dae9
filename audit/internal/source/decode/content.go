package decode

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// configMap may be given values that are only borrowed.
func configMap(r *record, m *corev1.ConfigMap) {
	values := map[string]string{}
	for key, value := range m.Data {
		if deployer.ReadsEntry(r.object, key) || strings.HasPrefix(key, graph.SpringLeaderPrefix) {
			values[key] = strings.Clone(value)
		} else if !deployer.IsRecord(r.object) && !strings.HasPrefix(value, "-----BEGIN ") { // Encoded data would spell names by chance.
			r.mention(value)
		}
	}
	r.environmentPicks(m.Data)
	r.detail = &graph.Content{
		Entries: len(m.Data) + len(m.BinaryData), Values: graph.PairsOf(values),
		Record: deployer.ReadRecord(r.object, func(key string) []byte { return []byte(m.Data[key]) }),
	}
}

// tolerantSecret reads JSON whose values are not base64, as in a dump that was redacted. Protobuf fills the inner Data.
type tolerantSecret struct {
	corev1.Secret
	Encoded map[string]json.RawMessage `json:"data"`
	Plain   map[string]json.RawMessage `json:"stringData"`
}

func secret(r *record, s *tolerantSecret) {
	r.detail = &graph.Content{
		Entries: len(s.Data) + len(s.Encoded) + len(s.Plain), Type: r.shared.text(string(s.Type)),
		Record: deployer.ReadRecord(r.object, s.value),
	}
}

func endpoints(r *record, e *corev1.Endpoints) { //nolint:staticcheck // Deprecated, but still served, and used for locks.
	var refs []*corev1.ObjectReference
	for _, subset := range e.Subsets {
		for _, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
			refs = append(refs, address.TargetRef)
		}
	}
	r.detail = &graph.Content{Entries: len(e.Subsets), Targets: r.targets(refs)}
}

func lease(r *record, l *coordinationv1.Lease) {
	lock := &graph.Lock{
		Holder:   ptr.Deref(l.Spec.HolderIdentity, ""),
		Duration: time.Duration(ptr.Deref(l.Spec.LeaseDurationSeconds, 0)) * time.Second,
	}
	if l.Spec.RenewTime != nil {
		lock.Renewed = l.Spec.RenewTime.UTC()
	}
	r.detail = lock
}

func namespace(r *record, n *corev1.Namespace) {
	health := &graph.Health{}
	for _, condition := range n.Status.Conditions {
		if condition.Status == corev1.ConditionTrue { // A Namespace's conditions all name something bad.
			health.Problems = append(health.Problems, problem(string(condition.Type), condition.Reason, condition.Message))
		}
	}
	for _, finalizer := range n.Spec.Finalizers {
		if finalizer != corev1.FinalizerKubernetes {
			health.Finalizers = append(health.Finalizers, string(finalizer))
		}
	}
	slices.SortFunc(health.Problems, func(a, b graph.Problem) int { return strings.Compare(a.Type, b.Type) })
	r.detail = health
}
