package prune

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"auditor/audit"
	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/faultproxy"
)

func sizeFrom(t *testing.T, variable string, quick int) int {
	t.Helper()
	if os.Getenv(variable) == "" {
		return quick
	}
	size, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return size
}

// doomed is so many that an audit lists them together, and the first request for one by name is for its backup.
const doomed = 12

func beginsBackup(r faultproxy.Request) bool {
	return r.Resource == "configmaps" && r.Query.Has("fieldSelector")
}

func (s *site) createDoomed(round int) (objects []*object) {
	for i := range doomed {
		objects = append(
			objects,
			s.create(manifest("v1", "ConfigMap", fmt.Sprintf("round-%d-%d", round, i), deadOwner, fmt.Sprintf("data: {count: '%d'}", i))),
		)
	}
	return objects
}

// window counts a whole prune's requests, from its first backup to its last deletion. Each deletion is followed by a look.
func (s *site) window(proxy *faultproxy.Proxy) int {
	s.createDoomed(0)
	s.run([]string{"KUBECONFIG=" + proxy.Kubeconfig}).Exits(s, 0)
	requests := proxy.Requests()
	first := slices.IndexFunc(requests, beginsBackup)
	return slices.IndexFunc(requests, func(r faultproxy.Request) bool { return r.Verb == "delete" }) + 2*doomed - 1 - first
}

// killAt starts a prune, and kills it some time after the given request of its window has arrived.
func (s *site) killAt(proxy *faultproxy.Proxy, request int, delay time.Duration) {
	s.Helper()
	var seen atomic.Int32
	due := make(chan struct{})
	proxy.Set(faultproxy.Rule{Fault: faultproxy.Before(func(r faultproxy.Request) {
		if (seen.Load() > 0 || beginsBackup(r)) && int(seen.Add(1)) == request+1 {
			close(due)
		}
	})})
	cmd := e2e.Command(s, s.env(s.configured(""), "KUBECONFIG="+proxy.Kubeconfig), "run", "--prune")
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		s.Fatalf("the run ended before request %d of its window, so it may not have opened the store: %v", request, err)
	case <-due:
		time.Sleep(delay)
		_ = cmd.Process.Kill() // If it has just ended, there is as much to check.
		<-ended
	}
}

// deletedOf first changes each object, so that a request still on its way can no longer delete it.
func (s *site) deletedOf(objects []*object) (deleted []*object) {
	for _, o := range objects {
		if _, err := s.client(
			o,
		).Patch(
			s.Context(),
			o.GetName(),
			types.MergePatchType,
			[]byte(edit),
			metav1.PatchOptions{},
		); err != nil &&
			!apierrors.IsNotFound(err) {
			s.Fatal(err)
		}
		if !s.intact(o) {
			deleted = append(deleted, o)
		}
	}
	s.awaitGone(deleted...)
	return deleted
}

// backedUp returns the run in which `auditor restore` finds each object, by UID.
func (s *site) backedUp(objects []*object) map[types.UID]string {
	runs := map[types.UID]string{}
	for _, backup := range parse[[]audit.Backup](s, s.auditor("restore", "-o", "json").Exits(s, 0).Stdout) {
		if uid := types.UID(backup.Object.UID); slices.ContainsFunc(objects, func(o *object) bool { return o.GetUID() == uid }) {
			runs[uid] = backup.Run
		}
	}
	return runs
}

func TestAKilledPruneLosesNothing(t *testing.T) {
	s := newSite(t)
	proxy, random := faultproxy.Start(t, s.plane), rand.New(rand.NewPCG(5, 5))
	kills, window := sizeFrom(t, "AUDITOR_TEST_KILLS", 5), s.window(proxy)
	phases, restored := map[string]int{}, 0
	for kill := range kills {
		objects := s.createDoomed(kill + 1)
		// One point in each equal part of the window.
		s.killAt(proxy, int((float64(kill)+random.Float64())/float64(kills)*float64(window)), time.Duration(random.IntN(3000))*time.Microsecond)
		deleted, runs := s.deletedOf(objects), s.backedUp(objects)
		for _, o := range deleted {
			if runs[o.GetUID()] == "" {
				t.Fatalf("kill %d: %s is deleted, and has no backup", kill, label(o))
			}
		}
		if len(deleted) > 0 {
			s.auditor("restore", runs[deleted[0].GetUID()]).Exits(t, 0)
			s.wantSameContent(deleted...)
		}
		restored += len(deleted)
		phases[phase(len(runs), len(deleted))]++
		if err := s.client(
			objects[0],
		).DeleteCollection(
			t.Context(),
			metav1.DeleteOptions{},
			metav1.ListOptions{LabelSelector: "edited"},
		); err != nil {
			t.Fatal(err)
		}
	}
	s.run(nil).Exits(t, 0)
	if t.Logf("%d kills over %d requests: %v; %d objects deleted and restored", kills, window, phases, restored); restored == 0 {
		t.Error("no kill came after a deletion")
	}
}

func phase(backups, deletions int) string {
	switch {
	case deletions == doomed:
		return "all deleted"
	case deletions > 0:
		return "deleting"
	case backups == doomed:
		return "all backed up"
	}
	return "backing up"
}
