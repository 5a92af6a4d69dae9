package sinks

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"auditor/internal/testenv/testtools"
)

const storeRole = `
{apiVersion: v1, kind: Namespace, metadata: {name: NS}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: auditor, namespace: NS}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: store, namespace: NS}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, create, update, delete]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: store, namespace: NS}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: store}
subjects: [{kind: ServiceAccount, name: auditor, namespace: NS}]
`

// home is a fresh namespace, and an account that has the documented permissions there and no others.
type home struct {
	namespace string
	config    *rest.Config
}

func newHome(t *testing.T) home {
	plane, namespace := sharedPlane.Get(t), unique()
	plane.Apply(t, strings.ReplaceAll(storeRole, "NS", namespace))
	config, err := clientcmd.BuildConfigFromFlags("", plane.ServiceAccountKubeconfig(t, namespace, "auditor"))
	must(t, err)
	h := home{namespace, config}
	store := h.open(t, "")
	testtools.Eventually(t, func() error {
		_, err := store.List(t.Context(), "")
		return err
	})
	return h
}

func (h home) open(t *testing.T, owner string) *configMaps {
	options := StoreOptions{Kube: func() (*rest.Config, error) { return h.config, nil }}
	return open(t, "configmap://"+h.namespace+"?owner="+owner, options).(*configMaps)
}

// owned makes the owner, and opens its store.
func (h home) owned(t *testing.T, owner string) *configMaps {
	store := h.open(t, owner)
	_, err := store.client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: owner}}, metav1.CreateOptions{})
	must(t, err)
	return store
}

func (h home) intercepted(t *testing.T, handle interceptor) *configMaps {
	transport, err := rest.TransportFor(h.config)
	must(t, err)
	return home{h.namespace, &rest.Config{Host: intercept(t, h.config.Host, transport, handle)}}.open(t, "")
}

func countObjects(t *testing.T, store *configMaps) int {
	selector := "auditor/own=true,app.kubernetes.io/managed-by=auditor,auditor/store=" + store.id
	objects, err := store.metadata.List(t.Context(), metav1.ListOptions{LabelSelector: selector})
	must(t, err)
	return len(objects.Items)
}

func wantObjects(t *testing.T, store *configMaps, want int) {
	t.Helper()
	if got := countObjects(t, store); got != want {
		t.Fatalf("the store has %d ConfigMaps, want %d", got, want)
	}
}

// The stores share a namespace, so this also shows that different owners do not mix.
func TestConfigMaps(t *testing.T) {
	h := newHome(t)
	testStore(t, func(t *testing.T) Store {
		store := h.owned(t, unique())
		t.Cleanup(func() { wantNoStrays(t, store) })
		return store
	})
}

func wantNoStrays(t *testing.T, store *configMaps) {
	ctx := context.WithoutCancel(t.Context())
	heads, err := store.listRole(ctx, roleHead)
	must(t, err)
	parts, err := store.listRole(ctx, rolePart)
	must(t, err)
	strays := len(parts)
	for _, head := range heads {
		chunks, err := strconv.Atoi(head.Annotations[annotationChunks])
		must(t, err)
		strays -= chunks - 1
	}
	if strays != 0 {
		t.Errorf("%d stray parts", strays)
	}
}

func TestConfigMapsCompressSplitAndCleanUp(t *testing.T) {
	store := newHome(t).open(t, "")
	set(t, store, "k", []byte(strings.Repeat("compressible ", 1<<20)))
	wantObjects(t, store, 1)
	set(t, store, "k", noise(1, 3<<20))
	wantObjects(t, store, 4)
	set(t, store, "k", noise(2, 1<<20))
	wantObjects(t, store, 2)
	must(t, store.Delete(t.Context(), "k"))
	wantObjects(t, store, 0)
}

func TestConfigMapsReadFormat1(t *testing.T) {
	h := newHome(t)
	sample, err := filepath.Abs("testdata/configmaps-v1.yaml")
	must(t, err)
	sharedPlane.Get(t).Kubectl(t, "create", "-n", h.namespace, "-f", sample)
	store := h.open(t, "")
	wantKeys(t, store, "", "prod/latest.json")
	wantValue(t, store, "prod/latest.json", []byte(`{"kept": "since format 1"}`))
}

func TestConfigMapsNeverMisreadOrOverwrite(t *testing.T) {
	store, ctx := newHome(t).open(t, ""), t.Context()
	edit := func(key string, change func(*corev1.ConfigMap, write)) {
		set(t, store, key, noise(1, 1<<20))
		head, current, err := store.head(ctx, key)
		must(t, err)
		change(head, current)
		_, err = store.client.Update(ctx, head, metav1.UpdateOptions{})
		must(t, err)
	}
	edit("newer", func(head *corev1.ConfigMap, _ write) { head.Annotations[annotationFormat] = "2" })
	edit("foreign", func(head *corev1.ConfigMap, _ write) { head.Annotations = nil })
	for key, want := range map[string]string{"newer": "upgrade auditor", "foreign": "not written by auditor"} {
		wantError(t, store.Put(ctx, key, nil, AnyVersion), want)
		wantError(t, store.Delete(ctx, key), want)
		wantUnreadable(t, store, key, want)
	}
	edit("flipped", func(head *corev1.ConfigMap, _ write) { head.BinaryData[chunkField][1000]++ })
	wantUnreadable(t, store, "flipped", "is damaged")
	edit("partial", func(_ *corev1.ConfigMap, w write) {
		must(t, store.client.Delete(ctx, store.partName("partial", w, 1), metav1.DeleteOptions{}))
	})
	wantUnreadable(t, store, "partial", "is damaged", "is gone")
}

func TestConfigMapsNameWhatIsMissing(t *testing.T) {
	h := newHome(t)
	wantError(t, h.open(t, "absent").Put(t.Context(), "k", nil, AnyVersion), "owner", "absent", "does not exist")
	wantUnreadable(t, home{"default", h.config}.open(t, ""), "k", "forbidden")
	wantError(t, home{"absent", sharedPlane.Get(t).Config()}.open(t, "").Put(t.Context(), "k", nil, AnyVersion), `"absent" not found`)
	wantUnreadable(t, h.intercepted(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) }), "k")
}

func TestConfigMapsGoWithTheirOwner(t *testing.T) {
	h, plane := newHome(t), sharedPlane.Get(t)
	stores := []*configMaps{h.owned(t, "release"), h.open(t, ""), h.owned(t, ownerlessStore), h.owned(t, strings.Repeat("n", 253))}
	for i, store := range stores {
		must(t, store.Put(t.Context(), "k", noise(byte(i), 1<<20), NoVersion))
	}
	plane.StartControllers(t)
	defer plane.StopControllers()
	must(t, stores[0].client.Delete(t.Context(), "release", metav1.DeleteOptions{}))
	testtools.Eventually(t, func() error {
		if left := countObjects(t, stores[0]); left > 0 {
			return fmt.Errorf("%d ConfigMaps have outlived their owner", left)
		}
		return nil
	})
	for i := 1; i < len(stores); i++ {
		wantValue(t, stores[i], "k", noise(byte(i), 1<<20))
	}
}

func TestConfigMapsListOnlyMetadata(t *testing.T) {
	var received atomic.Int64
	h := newHome(t)
	set(t, h.open(t, ""), "k", noise(1, 1<<20))
	wantKeys(t, h.intercepted(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		received.Add(int64(answer.Body.Len()))
		next.ServeHTTP(w, r)
	}), "", "k")
	if received.Load() > 10_000 {
		t.Errorf("listing one key fetched %d bytes", received.Load())
	}
}

func TestConfigMapsWriteThatMeetsItselfSucceeds(t *testing.T) {
	h := newHome(t)
	direct := h.open(t, "")
	var updates atomic.Int32
	store := h.intercepted(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && updates.Add(1) == 1 {
			loseAnswer(r, next)
		}
		next.ServeHTTP(w, r)
	})
	must(t, store.Put(t.Context(), "k", noise(2, 1<<20), set(t, direct, "k", noise(1, 1<<20))))
	wantValue(t, direct, "k", noise(2, 1<<20))
	wantObjects(t, direct, 2)
}

func TestConfigMapsReaderOutlivesAReplacedValue(t *testing.T) {
	h := newHome(t)
	direct := h.open(t, "")
	set(t, direct, "k", noise(1, 1<<20))
	var reads atomic.Int32
	wantValue(t, h.intercepted(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if reads.Add(1) == 2 { // Between the head and its part.
			set(t, direct, "k", noise(2, 1<<20))
		}
		next.ServeHTTP(w, r)
	}), "k", noise(2, 1<<20))
}

func TestConfigMapsSweepWhatADeadWriterLeft(t *testing.T) {
	h := newHome(t)
	direct := h.open(t, "")
	set(t, direct, "k", noise(1, 1<<20))
	cutOff := h.intercepted(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut || r.Method == http.MethodDelete {
			http.Error(w, "cut off", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	wantError(t, cutOff.Put(t.Context(), "k", noise(2, 2<<20), AnyVersion), "cut off")

	// Young parts may belong to a write in progress.
	set(t, h.open(t, ""), "other", nil)
	wantObjects(t, direct, 5)

	later := h.intercepted(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("Date", time.Now().Add(2*strayAfter).UTC().Format(http.TimeFormat))
		next.ServeHTTP(w, r)
	})
	set(t, later, "other", nil)
	wantObjects(t, direct, 3)
	wantValue(t, direct, "k", noise(1, 1<<20))
}
