package populate

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// tenant fills one namespace. After its first error it creates nothing more.
type tenant struct {
	namespace string
	rng       *rand.Rand
	create    creator
	err       error
}

// fillNamespace makes one namespace, with its share of the faults.
func (c Cluster) fillNamespace(index int, create creator) error {
	t := &tenant{namespace: namespaceName(index), rng: rand.New(rand.NewPCG(c.Seed, uint64(index))), create: create}
	_, t.err = create(object{
		APIVersion: "v1", Kind: "Namespace", Metadata: metav1.ObjectMeta{Name: t.namespace},
		Status: corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
	})
	for i := range applications {
		t.application(fmt.Sprintf("app-%d", i))
	}
	for i := range customs {
		t.widget(i, (index*customs+i)%definitions)
	}
	for i := range liveLeases {
		t.lease(fmt.Sprintf("leader-%d", i), 2099)
	}
	for n := index; n < c.stale(); n += c.namespaces() {
		t.lease(staleName(n), 2024)
	}
	for n := index; n < c.dangling(); n += c.namespaces() {
		gone := controller("apps/v1", "Deployment", fmt.Sprintf("gone-%d", n), randomUID(t.rng))
		t.add(object{
			APIVersion: "v1", Kind: "ConfigMap", Metadata: metav1.ObjectMeta{Name: danglingName(n), OwnerReferences: gone},
			Data: map[string]string{"app.conf": t.text(1000)},
		})
	}
	if index%litterEvery == 0 {
		t.add(object{APIVersion: "v1", Kind: "ConfigMap", Metadata: metav1.ObjectMeta{Name: litterName}})
	}
	return t.err
}

// add creates an object, and returns the owner references for a child of it.
func (t *tenant) add(o object) []metav1.OwnerReference {
	if t.err != nil {
		return nil
	}
	o.Metadata.Namespace = t.namespace
	var uid types.UID
	uid, t.err = t.create(o)
	return controller(o.APIVersion, o.Kind, o.Metadata.Name, uid)
}

func controller(apiVersion, kind, name string, uid types.UID) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: uid, Controller: new(true)}}
}

func (t *tenant) lease(name string, renewed int) {
	t.add(object{
		APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Metadata: metav1.ObjectMeta{Name: name},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity:       new("operator-" + t.hex(4)),
			LeaseDurationSeconds: new(int32(15)),
			RenewTime:            &metav1.MicroTime{Time: time.Date(renewed, 1, 1, 0, 0, 0, 0, time.UTC)},
		},
	})
}

func customType(i int) (group, kind string) {
	return fmt.Sprintf("group%d.example.com", i%12), fmt.Sprintf("Widget%d", i)
}

func plural(kind string) string { return strings.ToLower(kind) + "s" }

func definition(i int) object {
	group, kind := customType(i)
	names := fmt.Sprintf(`{"kind":%q,"listKind":%q,"plural":%q,"singular":%q}`, kind, kind+"List", plural(kind), strings.ToLower(kind))
	return object{
		APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition",
		Metadata: metav1.ObjectMeta{Name: plural(kind) + "." + group},
		Spec: json.RawMessage(fmt.Sprintf(`{"group":%q,"names":%s,"scope":"Namespaced","versions":[{"name":"v1",
			"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}},
			"served":true,"storage":true}]}`, group, names)),
		Status: json.RawMessage(fmt.Sprintf(`{"acceptedNames":%s,"conditions":[{"status":"True","type":"NamesAccepted"},
			{"status":"True","type":"Established"}],"storedVersions":["v1"]}`, names)),
	}
}

func (t *tenant) widget(i, typeIndex int) {
	type rule struct {
		Match  string `json:"match"`
		Name   string `json:"name"`
		Weight int    `json:"weight"`
	}
	spec := struct {
		Rules []rule `json:"rules"`
		Size  int    `json:"size"`
	}{Size: i}
	for n := range t.between(5, 40) {
		spec.Rules = append(spec.Rules, rule{t.hex(16), fmt.Sprintf("rule-%d", n), n})
	}
	group, kind := customType(typeIndex)
	t.add(object{APIVersion: group + "/v1", Kind: kind, Metadata: metav1.ObjectMeta{Name: fmt.Sprintf("widget-%d", i)}, Spec: spec})
}

func (t *tenant) between(low, high int) int { return low + t.rng.IntN(high-low+1) }

// size is that of a ConfigMap's or Secret's data, of which a few are very large.
func (t *tenant) size() int {
	if t.rng.Float64() < 0.005 {
		return 200_000
	}
	return t.between(1000, 8000)
}

func (t *tenant) bytes(n int) []byte {
	data := make([]byte, 0, n+8)
	for len(data) < n {
		data = binary.LittleEndian.AppendUint64(data, t.rng.Uint64())
	}
	return data[:n]
}

func (t *tenant) hex(n int) string    { return hex.EncodeToString(t.bytes(n)) }
func (t *tenant) base64(n int) string { return base64.StdEncoding.EncodeToString(t.bytes(n)) }

// text is about size bytes that compress as configuration does.
func (t *tenant) text(size int) string {
	var text strings.Builder
	for i := range size / 41 {
		fmt.Fprintf(&text, "service.option.%04d.value = %012x\n", i, t.rng.Uint64()>>16)
	}
	return text.String()
}

func randomUID(rng *rand.Rand) types.UID {
	return types.UID(fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x",
		rng.Uint32(), rng.IntN(1<<16), rng.IntN(1<<12), rng.IntN(1<<12), rng.Uint64()>>16))
}
