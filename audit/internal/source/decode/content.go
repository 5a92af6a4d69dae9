package decode

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/helm"
)

func configMap(r *record, m *corev1.ConfigMap) {
	values := map[string]string{}
	for key, value := range m.Data {
		if key == graph.ArgoLabelKeyEntry || key == graph.ArgoInstallEntry || key == graph.ArgoMethodEntry ||
			strings.HasPrefix(key, graph.SpringLeaderPrefix) || key == graph.KappSpecEntry && r.object.Labels.Has(graph.KappRecord) {
			values[key] = value
		}
	}
	r.detail = &graph.Content{Entries: len(m.Data) + len(m.BinaryData), Values: graph.PairsOf(values), Release: r.release([]byte(m.Data["release"]))}
}

// tolerantSecret reads JSON whose values are not base64, as in a dump that was redacted. Protobuf fills the inner Data.
type tolerantSecret struct {
	corev1.Secret
	Encoded map[string]json.RawMessage `json:"data"`
	Plain   map[string]json.RawMessage `json:"stringData"`
}

func secret(r *record, s *tolerantSecret) {
	record := s.Data["release"]
	if r.object.IsHelmRecord() && record == nil {
		var plain string
		if json.Unmarshal(s.Encoded["release"], &record) != nil && json.Unmarshal(s.Plain["release"], &plain) == nil {
			record = []byte(plain)
		}
	}
	r.detail = &graph.Content{Entries: len(s.Data) + len(s.Encoded) + len(s.Plain), Type: r.shared.text(string(s.Type)), Release: r.release(record)}
}

// release reads a Helm record. Superseded ones, which are most, decide nothing.
func (r *record) release(encoded []byte) *graph.Release {
	if !r.object.IsHelmRecord() || r.object.Labels.Get("status") == "superseded" {
		return nil
	}
	release, err := helm.Read(encoded)
	if err != nil {
		return &graph.Release{Fault: err.Error()}
	}
	return release
}

func endpoints(r *record, e *corev1.Endpoints) { //nolint:staticcheck // Deprecated, but still served, and used for locks.
	r.detail = &graph.Content{Entries: len(e.Subsets)}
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
			health.Problems = append(health.Problems, graph.Problem{Type: string(condition.Type), Reason: condition.Reason, Message: condition.Message})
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
