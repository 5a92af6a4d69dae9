package deployer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"auditor/audit/internal/deployer/helm"
	"auditor/audit/internal/graph"
	"auditor/report"
)

const (
	helmRelease          = "meta.helm.sh/release-name"
	helmReleaseNamespace = "meta.helm.sh/release-namespace"
	helmPolicy           = "helm.sh/resource-policy"
	helmHook             = "helm.sh/hook"
)

var helmTool = tool{
	marks:       []string{helmRelease, helmHook},
	annotations: []string{helmRelease, helmReleaseNamespace, helmHook},
	reasons: []Reason{
		{"helm-release-gone", "Its Helm release no longer exists in any namespace."},
		{"helm-release-uninstalled", "Its release was uninstalled with --keep-history."},
		{"helm-dropped", "Its release exists, but neither the deployed manifest nor a later one lists it."},
		{workloadsGone, "Its release is deployed, but all its workloads have been deleted, and nothing uses it. The severity is `info`."},
		{"helm-hook", "It is a Helm hook that no installed release lists and nothing uses."},
	},
	verdict: (*Judge).helm, readRecord: readRelease,
}

// currentRecords selects the Helm records whose content decides anything.
const currentRecords = "owner=helm,status!=superseded"

type releaseID struct{ namespace, name string }

// release sums up the revisions of one release.
type release struct {
	latest *graph.Object
	// undecided is set while Helm is at work on it, or when no revision says what it should hold.
	undecided bool
	// unread is set when a revision that matters could not be read.
	unread bool
	// runs is No if all its workloads have been deleted, and Unknown if they could not be looked for.
	runs graph.Answer
	// remains is set if, in that case, some other object of its manifest exists.
	remains bool
}

type releases struct {
	byID map[releaseID]*release
	// byLatest holds the same releases by their latest record.
	byLatest map[*graph.Object]*release
	// unplaced holds the names of releases whose namespace is not known, because no record of theirs was read.
	unplaced map[string]bool
	// displaced holds the names of releases whose records name a namespace that is not there, as after a restore
	// under another name. Such a release may be anywhere.
	displaced map[string]bool
	// listed holds every object and hook of every live revision, each with its release.
	listed map[graph.Key]*release
	// withSubcharts holds when each live release that has subcharts was installed.
	withSubcharts []time.Time
	// unread holds the names of the releases that could not be read, and unsure the namespaces that they may reach.
	unread, unsure map[string]bool
	// unfetched is set while some record has not been read at all, unlike one that is damaged.
	unfetched bool
	notices   []report.Notice
}

func (j *Judge) helm(o *graph.Object) Verdict {
	id := releaseID{o.Annotations.Get(helmReleaseNamespace), o.Annotations.Get(helmRelease)}
	if id.namespace == "" || id.name == "" { // The label alone comes from `helm template`, which makes no release.
		return Verdict{}
	}
	all := j.helmReleases()
	r := all.byID[id]
	switch {
	case all.lists(o):
		verdict := all.lister(o).verdict()
		verdict.Origin = helmOrigin(o)
		return verdict
	case r != nil && r.undecided || r == nil && all.displaced[id.name]:
		return Verdict{State: Wanted, Pending: true}
	case o.Namespace != id.namespace && j.copied(o, listing{}, all.lists), r == nil && j.hasHelmRelease(o):
		return Verdict{State: Wanted}
	case r == nil && all.unplaced[id.name] || r != nil && r.unread:
		return Verdict{State: Unknown}
	}
	// A program that embeds Helm under a name of its own has also written the release's record.
	if markedByAnother(o, func(manager string) bool {
		return isHelm(manager) || r != nil && r.latest.Namespace == id.namespace &&
			r.latest.WrittenBy(func(recorder string) bool { return recorder == manager })
	}) {
		return Verdict{copied: true}
	}
	storage := "" // Flux keeps a release's records in a namespace of its own choice.
	if r != nil {
		storage = r.latest.Namespace
	}
	if !j.recordsListedAfter(storage, o) {
		return Verdict{State: Unknown}
	}
	verdict := helmAbandoned(o, id, r)
	verdict.Origin.Name, verdict.releaseGone = helmOrigin(o).Name, !verdict.Origin.Lives
	return verdict
}

// isHelm also takes the field managers of programs that embed Helm, such as helm-controller and terraform-provider-helm.
func isHelm(manager string) bool { return strings.Contains(strings.ToLower(manager), "helm") }

func helmOrigin(o *graph.Object) Origin {
	return originNamed("Helm release", o.Annotations.Get(helmReleaseNamespace), o.Annotations.Get(helmRelease))
}

func helmAbandoned(o *graph.Object, id releaseID, r *release) Verdict {
	if r == nil {
		return Verdict{
			State:   Abandoned,
			Reason:  "helm-release-gone",
			Message: fmt.Sprintf("It was installed by %s, which no longer exists.", named(o, "Helm release", id.name)),
			Evidence: "No Secret or ConfigMap in any namespace stores that release. It may still be needed if someone deleted only the release's " +
				"Secrets, or if Helm uses the SQL storage driver.",
		}
	}
	name, number := r.latest.Labels.Get("name"), r.latest.Labels.Get("version")
	if r.latest.Labels.Get("status") == "uninstalled" {
		return Verdict{
			State: Abandoned, Reason: "helm-release-uninstalled", Record: r.latest,
			Message:  fmt.Sprintf("It was installed by Helm release %q, which has been uninstalled.", name),
			Evidence: fmt.Sprintf("The release's latest revision, %s, has the status uninstalled.", number),
		}
	}
	return Verdict{
		State:   Abandoned,
		Reason:  "helm-dropped",
		Origin:  Origin{Lives: true},
		Record:  r.latest,
		Message: fmt.Sprintf("It was installed by Helm release %q, which no longer lists it.", name),
		Evidence: fmt.Sprintf(
			"It is not in the manifest of the deployed revision or of any up to %s. A failed upgrade leaves objects like this.",
			number,
		),
	}
}

// InRelease says whether a live Helm release lists the object, as a hook or otherwise. Hooks have no marks to say which.
func (j *Judge) InRelease(o *graph.Object) graph.Answer {
	all := j.helmReleases()
	switch {
	case all.lists(o):
		return graph.Yes
	case !o.Annotations.Has(helmHook) && o.Labels.Get("app.kubernetes.io/managed-by") != "Helm":
		return graph.No
	}
	if !j.recordsListedAfter("", o) || all.unsure[o.Namespace] {
		return graph.Unknown
	}
	return graph.No
}

// Notices names the Helm records that could not be read.
func (j *Judge) Notices() []report.Notice { return j.helmReleases().notices }

func (all *releases) lists(o *graph.Object) bool { return all.lister(o) != nil }

// lister returns the live release whose manifest has the object, or nil.
func (all *releases) lister(o *graph.Object) *release {
	key := keyOf(o)
	if o.Namespace == "" {
		key.Namespace = clusterScope
	}
	return all.listed[key]
}

// clusterScope is a namespace under which every entry is also listed, as Helm ignores one on a cluster-scoped object.
const clusterScope = "/"

func (j *Judge) helmReleases() *releases {
	if j.releases != nil {
		return j.releases
	}
	stored := map[releaseID][]*graph.Object{}
	for o := range j.seen.Each(graph.Secret, graph.ConfigMap) {
		if IsRecord(o) {
			id := releaseID{o.Namespace, o.Labels.Get("name")}
			stored[id] = append(stored[id], o)
		}
	}
	j.releases = &releases{
		byID: map[releaseID]*release{}, byLatest: map[*graph.Object]*release{}, listed: map[graph.Key]*release{},
		unplaced: map[string]bool{}, displaced: map[string]bool{}, unread: map[string]bool{}, unsure: map[string]bool{},
	}
	for _, id := range slices.SortedFunc(maps.Keys(stored), func(a, b releaseID) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	}) {
		j.addRelease(id, stored[id])
	}
	if len(j.releases.unread) > 0 {
		for _, o := range j.seen.Objects() {
			if j.releases.unread[o.Annotations.Get(helmRelease)] || j.releases.unread[o.Labels.Get(genericInstanceLabel)] {
				j.releases.unsure[o.Namespace] = true
			}
		}
	}
	return j.releases
}

// addRelease reads the records that one namespace stores under one name.
func (j *Judge) addRelease(id releaseID, records []*graph.Object) {
	all, ask := j.releases, j.ask
	slices.SortFunc(records, latestFirst)
	r := &release{latest: records[0]}
	status := r.latest.Labels.Get("status")
	r.undecided = status != "deployed" && status != "failed" && status != "uninstalled"
	target := ""
	var live []*helm.Release // The last deployed revision, and those after it.
	for _, record := range records {
		recordStatus := record.Labels.Get("status")
		if recordStatus == "superseded" { // Reached before any deployed one: a failed rollback leaves this.
			r.undecided = true
			break
		}
		if content := all.read(ask, record); content == nil {
			r.unread = true
		} else {
			target = cmp.Or(content.Namespace, id.namespace)
			if status != "uninstalled" {
				live = append(live, content)
			}
		}
		if recordStatus == "deployed" || recordStatus == "uninstalled" {
			break
		}
	}
	if r.unread {
		all.unread[id.name], all.unsure[id.namespace], all.unsure[""] = true, true, true
	}
	switch {
	case target == "":
		all.unplaced[id.name] = true
	case target == id.namespace || ask.Seen.Get(graph.Namespace, "", target) != nil:
		id.namespace = target
	default:
		all.displaced[id.name] = true
	}
	if r.runs = graph.Yes; status == "deployed" && len(live) == 1 && !all.displaced[id.name] {
		r.runs, r.remains = j.hasWorkloads(r.latest, live[0], id.namespace)
	}
	for _, content := range live {
		all.list(r, content.Objects, id.namespace)
		all.list(r, content.Hooks, id.namespace)
		if content.Subcharts {
			all.withSubcharts = append(all.withSubcharts, installedAt(records[len(records)-1], content))
		}
	}
	if rival := all.byID[id]; rival != nil { // The same release is stored twice.
		r.undecided, r.unread = r.undecided || rival.undecided, r.unread || rival.unread
		delete(all.byLatest, rival.latest)
	}
	all.byID[id], all.byLatest[r.latest] = r, r
}

func (all *releases) list(r *release, keys map[graph.Key]bool, namespace string) {
	for key := range keys {
		for _, key.Namespace = range []string{cmp.Or(key.Namespace, namespace), clusterScope} {
			if other := all.listed[key]; other == nil || other.runs != graph.Yes { // Charts may share a CRD.
				all.listed[key] = r
			}
		}
	}
}

func (all *releases) read(ask *graph.Asker, record *graph.Object) *helm.Release {
	if !ask.BodyAmong(record, currentRecords) {
		all.unfetched = true
		return nil
	}
	content := releaseIn(record)
	if content.Fault != "" {
		all.notices = append(all.notices, report.Notice{
			Code: "unreadable-helm-record",
			Message: fmt.Sprintf(
				"%s cannot be read: %s. The objects of release %q were not checked.",
				record,
				content.Fault,
				record.Labels.Get("name"),
			),
		})
		return nil
	}
	return content
}

// recordsListedAfter reports whether the namespace ("" for all) has been searched for Helm's records since the object was read.
func (j *Judge) recordsListedAfter(namespace string, o *graph.Object) bool {
	secrets, configMaps := j.ask.ListedAfter(graph.Secret, namespace, "", o), j.ask.ListedAfter(graph.ConfigMap, namespace, "", o)
	return secrets && configMaps
}

// helmMayHide reports whether a release that could not be read may list the object without having marked it.
func (j *Judge) helmMayHide(o *graph.Object) bool {
	if !o.Is(graph.CRD) && !o.Annotations.Has(helmHook) || j.facts.Copies.Match(o) != nil {
		return false
	}
	// Any tenant can store a damaged record, which must not silence every finding on a CRD. None is ever pruned.
	all := j.helmReleases()
	return all.unsure[o.Namespace] && (all.unfetched || !o.Is(graph.CRD)) || !j.ask.WaiveSecrets && !j.ask.Listed(graph.Secret, "")
}
