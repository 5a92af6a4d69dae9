package chart_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/helmtest"
	"auditor/internal/testenv/testtools"
	"auditor/sinks"
)

var shared = controlplane.Shared{Options: controlplane.Options{Controllers: true}}

func TestMain(m *testing.M) {
	defer shared.Stop()
	m.Run()
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func config(t *testing.T, r *helmtest.Release) string {
	t.Helper()
	return helmtest.Get[map[string]string](t, r, "configmap/auditor", "{.data}")["auditor.yaml"]
}

// awaitPods waits for a controller to create Pods, which shows that the restricted standard admits them.
func awaitPods(t *testing.T, r *helmtest.Release, selector string, count int) (names []string) {
	t.Helper()
	testtools.Eventually(t, func() error {
		names = strings.Fields(r.Plane.Kubectl(t, "get", "pods", "-n", r.Namespace, "-l", "auditor/own=true,"+selector, "-o", "name"))
		if len(names) != count {
			return fmt.Errorf("got Pods %q, want %d", names, count)
		}
		return nil
	})
	return names
}

// startJob runs a CronJob now, as the notes say to.
func startJob(t *testing.T, r *helmtest.Release, cronJob string, pods int) batchv1.JobSpec {
	t.Helper()
	r.Plane.Kubectl(t, "create", "job", cronJob+"-now", "--from", "cronjob/"+cronJob, "-n", r.Namespace)
	awaitPods(t, r, "job-name="+cronJob+"-now", pods)
	return helmtest.Get[batchv1.JobSpec](t, r, "job/"+cronJob+"-now", "{.spec}")
}

// exit reports, as a kubelet would, that a Pod's container has failed.
func exit(t *testing.T, r *helmtest.Release, pod string, code int) {
	t.Helper()
	r.Plane.Kubectl(t, "patch", pod, "-n", r.Namespace, "--subresource=status", "--type=merge", "-p", fmt.Sprintf(
		`{"status": {"phase": "Failed", "containerStatuses": [{"name": "auditor", "image": "auditor", "imageID": "", "ready": false, `+
			`"restartCount": 0, "state": {"terminated": {"exitCode": %d, "finishedAt": "2020-01-01T00:00:00Z"}}}]}}`, code))
}

func awaitField(t *testing.T, r *helmtest.Release, object, jsonPath, want string) {
	t.Helper()
	testtools.Eventually(t, func() error {
		if got := r.Plane.Kubectl(t, "get", object, "-n", r.Namespace, "-o", "jsonpath="+jsonPath); got != want {
			return fmt.Errorf("%s of %s is %q, want %q", jsonPath, object, got, want)
		}
		return nil
	})
}

// uninstall waits until nothing is left of the release but kept.
func uninstall(t *testing.T, r *helmtest.Release, kept ...string) {
	t.Helper()
	r.Uninstall(t)
	kinds := strings.Fields(r.Plane.Kubectl(t, "api-resources", "--verbs=list,delete", "-o", "name"))
	kinds = slices.DeleteFunc(kinds, func(kind string) bool { return strings.HasPrefix(kind, "events") })
	testtools.Eventually(t, func() error {
		var left []string
		for _, selector := range []string{"auditor/own", "auditor/store", "owner=helm"} {
			names := r.Plane.Kubectl(t, "get", strings.Join(kinds, ","), "-n", r.Namespace, "-l", selector, "-o", "name")
			left = append(left, strings.Fields(names)...)
		}
		if !slices.Equal(left, kept) {
			return fmt.Errorf("left after uninstalling: %q, want %q", left, kept)
		}
		return nil
	})
}

// useStore writes to and deletes from the store that a Pod is given, with that Pod's token.
func useStore(t *testing.T, r *helmtest.Release, workload string) {
	t.Helper()
	kubeconfig, location := r.Kubeconfig(t), ""
	for _, variable := range r.Pod(t, workload).Spec.Containers[0].Env {
		if variable.Name == "AUDITOR_STORE" {
			location = variable.Value
		}
	}
	access(t, r, true, "create configmaps "+r.Namespace)
	store, err := sinks.OpenStore(t.Context(), location, sinks.StoreOptions{
		Kube: func() (*rest.Config, error) { return clientcmd.BuildConfigFromFlags("", kubeconfig) },
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, key := range []string{"c/latest.json", "c/latest.json", "c/old.json"} {
		if err := store.Put(t.Context(), key, fmt.Append(nil, i), sinks.AnyVersion); err != nil {
			t.Fatal(err)
		}
	}
	if err := store.Delete(t.Context(), "c/old.json"); err != nil {
		t.Fatal(err)
	}
	if got, _, err := store.Get(t.Context(), "c/latest.json"); err != nil || string(got) != "1" {
		t.Fatalf("read back %q, %v", got, err)
	}
}

func TestCronJobMode(t *testing.T) {
	r := helmtest.Install(t, shared.Get(t), "nightly", "")
	contains(t, r.Notes, "create job auditor-now --from cronjob/auditor", "Pruning is off", "can read every Secret")
	access(t, r, true, "list secrets", "list widgets.example.com")
	access(t, r, false, append(neverGranted, "watch namespaces", "delete configmaps default")...)
	useStore(t, r, "cronjob/auditor")

	// A failure is tried again; gaps are not.
	startJob(t, r, "auditor", 1)
	first := awaitPods(t, r, "job-name=auditor-now", 1)[0]
	exit(t, r, first, 1)
	pods := awaitPods(t, r, "job-name=auditor-now", 2)
	exit(t, r, pods[1-slices.Index(pods, first)], 3)
	awaitField(t, r, "job/auditor-now", `{.status.conditions[?(@.type=="Failed")].reason}`, "PodFailurePolicy")

	r.Upgrade(t, slack+`allow: [{reason: "it's {{ fine }}: really\n", names: ["*"], expires: 2027-06-30}]`)
	contains(t, config(t, r), "it's {{ fine }}: really", "2027-06-30")
	startJob(t, r, "auditor-digest", 1)
	uninstall(t, r)
}

func TestServeMode(t *testing.T) {
	r := helmtest.Install(t, shared.Get(t), "serving", "mode: serve\n"+slack)
	access(t, r, true, "list pods", "watch namespaces", "watch secrets", "watch configmaps", "watch applications.argoproj.io",
		"watch customresourcedefinitions.apiextensions.k8s.io", "watch kustomizations.kustomize.toolkit.fluxcd.io")
	access(t, r, false, neverGranted...)
	useStore(t, r, "deployment/auditor")
	before := awaitPods(t, r, "app.kubernetes.io/component=serve", 1)[0]

	r.Upgrade(t, "mode: serve\nallow: [{reason: new}]\n"+slack)
	testtools.Eventually(t, func() error {
		if awaitPods(t, r, "app.kubernetes.io/component=serve", 1)[0] == before {
			return fmt.Errorf("%s outlived a change of config", before)
		}
		return nil
	})
	r.Upgrade(t, "mode: cronjob")
	awaitPods(t, r, "app.kubernetes.io/component=serve", 0)
	r.Upgrade(t, "mode: serve")
	uninstall(t, r)
}

func TestHubMode(t *testing.T) {
	r := helmtest.Install(t, shared.Get(t), "hub", hub)
	useStore(t, r, "cronjob/auditor")
	access(t, r, false, append(neverGranted, "list pods", "list namespaces", "list secrets hub")...)

	// Two clusters at a time, and the third is audited although the first fails.
	startJob(t, r, "auditor", 2)
	exit(t, r, awaitPods(t, r, "batch.kubernetes.io/job-completion-index=0", 1)[0], 3)
	awaitPods(t, r, "batch.kubernetes.io/job-completion-index=2", 1)
	awaitField(t, r, "job/auditor-now", "{.status.failedIndexes}", "0")

	r.Upgrade(t, hub+slack)
	startJob(t, r, "auditor-digest", 1)
	contains(t, strings.Join(r.Pod(t, "cronjob/auditor-digest").Spec.Containers[0].Args, " "), "digest --expect=west,east,north")
	uninstall(t, r)
}
