package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/deployer/helm"
	"auditor/audit/internal/graph"
	"auditor/internal/shellwords"
	"auditor/report"
)

// workloadsGone is the reason of a verdict on a part of a release whose workloads have all been deleted.
const workloadsGone = "helm-workloads-gone"

// lasting lists the workloads that stay once they are made, unlike a Job or a Pod.
var lasting = []schema.GroupKind{graph.Deployment, graph.StatefulSet, graph.DaemonSet, graph.CronJob}

// hasWorkloads says whether anything of a deployed release may still run. A chart that has no workload needs none.
// With a no, it also reports whether anything else of the manifest exists.
func (j *Judge) hasWorkloads(record *graph.Object, content *helm.Release, namespace string) (runs graph.Answer, remains bool) {
	var missing []graph.Use
	for key := range content.Objects {
		i := slices.IndexFunc(lasting, func(kind schema.GroupKind) bool { return kind.Kind == key.Kind })
		if i < 0 {
			continue
		}
		use := graph.Use{Kind: lasting[i], Namespace: cmp.Or(key.Namespace, namespace), Name: key.Name}
		if j.seen.Get(use.Kind, use.Namespace, use.Name) != nil {
			return graph.Yes, false
		}
		missing = append(missing, use)
	}
	if len(missing) == 0 {
		return graph.Yes, false
	}
	onlySchedules := !slices.ContainsFunc(missing, func(use graph.Use) bool { return use.Kind != graph.CronJob })
	for key := range content.Objects {
		for _, o := range j.withKey(graph.Key{Kind: key.Kind, Namespace: cmp.Or(key.Namespace, namespace), Name: key.Name}) {
			// An operator may run the release's program, in the cluster or outside, or have a workload of that kind's name.
			ownKind := content.Objects[graph.Key{Kind: graph.CRD.Kind, Name: o.Resource.Name()}]
			outside := !ownKind && !o.Judged() && (len(o.Finalizers) > 0 || onlySchedules)
			if remains = true; o.Runs() || !o.Resource.Builtin && (len(j.seen.Dependents(o)) > 0 || isLasting(key.Kind) || outside) {
				return graph.Yes, false
			}
		}
	}
	runs = graph.No
	for _, use := range missing {
		if !j.seen.Covers(use.Kind, use.Namespace) || j.ask.Exists(use.Kind, use.Namespace, use.Name, record) != graph.No {
			runs = graph.Unknown
		}
	}
	return runs, remains
}

func isLasting(kind string) bool {
	return slices.ContainsFunc(lasting, func(workload schema.GroupKind) bool { return workload.Kind == kind })
}

// verdict is for an object in the release's manifest.
func (r *release) verdict() Verdict {
	switch r.runs {
	case graph.Yes:
		return Verdict{State: Wanted}
	case graph.Unknown:
		return Verdict{State: Unknown}
	}
	name := r.latest.Labels.Get("name")
	return Verdict{
		State: Abandoned, OnlyIfUnused: true, Reason: workloadsGone, Record: r.latest,
		Message:  fmt.Sprintf("It belongs to Helm release %q, whose workloads have all been deleted.", name),
		Evidence: "The release is deployed, but none of the Deployments, StatefulSets, DaemonSets and CronJobs in its manifest exists.",
		Remedy: &report.Remedy{
			Summary: fmt.Sprintf("If Helm release %q is still needed, upgrade it, which recreates its workloads. "+
				"If not, see what `helm uninstall` would delete, and then run that.", name),
			Command: shellwords.Join("auditor", "explain", "helm/"+name, "-n", r.latest.Namespace),
		},
	}
}

// emptyRelease returns the verdict on a Helm record that is all that is left of its release. It is [Unmarked] for any other object.
func (j *Judge) emptyRelease(record *graph.Object) Verdict {
	r := j.helmReleases().byLatest[record]
	if r == nil || r.runs == graph.Yes || r.remains {
		return Verdict{}
	}
	verdict := r.verdict()
	verdict.OnlyIfUnused = false // A record is always in use, by Helm.
	return verdict
}

// ReleaseWithoutWorkloads returns the record of the release that lists the object, if all its workloads have been deleted.
func (j *Judge) ReleaseWithoutWorkloads(o *graph.Object) *graph.Object {
	if r := j.helmReleases().lister(o); r != nil && r.runs == graph.No && j.listedByAny(o) == graph.No {
		return r.latest
	}
	return nil
}

// KeptByGoneRelease reports whether the object has Helm's keep policy, and has outlived the release that it is marked for.
func (j *Judge) KeptByGoneRelease(o *graph.Object) graph.Answer {
	if !strings.EqualFold(strings.TrimSpace(o.Annotations.Get(helmPolicy)), "keep") {
		return graph.No
	}
	switch verdict := j.Verdict(o); {
	case verdict.State == Unknown:
		return graph.Unknown
	case verdict.releaseGone, verdict.State == Unmarked && o.Is(graph.CRD):
		return graph.Yes
	}
	return graph.No
}

// WhyKept words the finding on an unused object for which [Judge.KeptByGoneRelease] holds.
func (j *Judge) WhyKept(o *graph.Object) (message, evidence string) {
	return "Helm kept it when its release was uninstalled, and nothing uses it.",
		"It has the annotation " + helmPolicy + ": keep. " + j.Verdict(o).Evidence
}

// KeptFrom returns the release that an object with a resource policy came with.
func KeptFrom(o *graph.Object) Origin {
	if !o.Annotations.Has(helmPolicy) {
		return Origin{}
	}
	return helmOrigin(o)
}

// IsHook reports whether the object is made for one step of an install, an upgrade or an uninstall.
func IsHook(o *graph.Object) bool { return o.Annotations.Has(helmHook) }

// hookVerdict judges a Helm hook. It names no release, and Helm does not remove it on uninstall.
func (j *Judge) hookVerdict(o *graph.Object) Verdict {
	switch listed := j.InRelease(o); {
	case listed == graph.Yes || o.Is(graph.CRD, graph.Namespace) || markedByAnother(o, isHelm):
		return Verdict{State: Wanted}
	case listed == graph.Unknown:
		return Verdict{State: Unknown}
	}
	return Verdict{
		State: Abandoned, OnlyIfUnused: true, Reason: "helm-hook",
		Message: "It is a Helm hook that no installed release lists.",
		Evidence: "Helm leaves hooks behind when it uninstalls or drops them. A hook does not say which release created it, " +
			"and nothing uses this one.",
	}
}

// subchartDelay is how long after the crds/ of its subcharts a release may be recorded.
const subchartDelay, clockSkew = time.Minute, 3 * time.Second

// installedAt prefers the API server's clock, which dated the first revision, to that of whoever ran Helm.
func installedAt(oldest *graph.Object, content *helm.Release) time.Time {
	if revision(oldest) == 1 && oldest.Created != 0 {
		return time.Unix(oldest.Created, 0)
	}
	return content.Installed
}

// LeftByHelm says whether Helm made a CRD, and no deployer has it any more. Helm marks nothing from a chart's crds/ folder,
// so only the field manager shows that.
func (j *Judge) LeftByHelm(crd *graph.Object) graph.Answer {
	onlyHelm := crd.WrittenBy(isHelm) && !crd.WrittenBy(kubectlApplied) && !crd.WrittenBy(isFlux) && !crd.WrittenBy(isArgo)
	if !onlyHelm && !crd.Annotations.Has(helmRelease) || len(crd.Owners) > 0 {
		return graph.No
	}
	all, listed := j.helmReleases(), j.Lists(crd)
	fromSubchart := func(installed time.Time) bool {
		after := installed.Sub(time.Unix(crd.Created, 0))
		return !crd.Annotations.Has(helmRelease) && (installed.IsZero() || crd.Created == 0 || after >= -clockSkew && after <= subchartDelay)
	}
	switch {
	case listed == graph.Yes || slices.ContainsFunc(all.withSubcharts, fromSubchart) && !all.lists(crd) || j.helmStoresElsewhere():
		return graph.No
	case listed == graph.Unknown || len(all.unread) > 0 && !crd.Annotations.Has(helmRelease):
		return graph.Unknown
	}
	return graph.Yes
}

// ConfirmLeftByHelm reports whether Helm's records have been searched since the CRD was read, as an install makes that first.
func (j *Judge) ConfirmLeftByHelm(crd *graph.Object) bool { return j.recordsListedAfter("", crd) }

// helmStoresElsewhere reports whether Helm's workloads run here without any record, as with its SQL driver.
func (j *Judge) helmStoresElsewhere() bool {
	if len(j.helmReleases().byID) > 0 {
		return false
	}
	for o := range j.seen.Each(lasting...) {
		if o.Annotations.Has(helmRelease) {
			return true
		}
	}
	return false
}
