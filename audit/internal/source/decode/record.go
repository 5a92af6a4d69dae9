package decode

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/expiry"
	"auditor/audit/internal/graph"
)

// descriptionAnnotation holds prose, which every namespace has on its kube-root-ca.crt.
const descriptionAnnotation = "kubernetes.io/description"

// record gathers what is kept of the object being decoded.
type record struct {
	object   *graph.Object
	shared   *interner
	uses     []graph.Use
	mentions []graph.Token
	detail   graph.Detail
	declared *graph.Declared
	// The leads are gathered apart from the other clues.
	clues graph.Clues
	leads []lead
	// statusWritten is in Unix seconds.
	statusWritten int64
}

// use notes a reference to an object in the user's own namespace.
func (r *record) use(kind schema.GroupKind, name, via string, required bool) {
	r.useIn(kind, r.object.Namespace, name, via, required)
}

func (r *record) useIn(kind schema.GroupKind, namespace, name, via string, required bool) {
	r.add(graph.Use{Kind: kind, Namespace: namespace, Name: name, Via: via, Required: required})
}

func (r *record) add(use graph.Use) {
	// Containers often repeat each other. Only the latest uses are searched, so that a huge role stays linear.
	if use.Name != "" && !slices.Contains(r.uses[max(0, len(r.uses)-32):], use) {
		r.uses = append(r.uses, use)
	}
}

func (r *record) mention(texts ...string) {
	for _, text := range texts {
		r.mentions = graph.AppendTokens(r.mentions, text)
	}
}

func (r *record) mentionValues(values map[string]string) {
	for _, value := range values {
		r.mention(value)
	}
}

// mentionBody notes every word outside an object's metadata, for kinds whose fields we do not know.
func (r *record) mentionBody(content map[string]any) {
	for key, value := range content {
		if hasNames(r.object.Resource, key) {
			r.mentionValue(value)
		}
	}
}

// hasNames reports whether a top-level field may name other objects. The status of a built-in kind is prose.
func hasNames(r *graph.Resource, field string) bool {
	return field != "metadata" && field != "apiVersion" && field != "kind" && (field != "status" || !r.Builtin)
}

// keyNames reports whether a map's key may be a name. Some APIs key by a Secret or a volume, and a quota by a StorageClass.
func keyNames(r *graph.Resource, key string) bool {
	return !r.Builtin || strings.Contains(key, ".storageclass.storage.k8s.io/")
}

func (r *record) mentionValue(value any) {
	switch value := value.(type) {
	case string:
		r.mention(value)
	case []any:
		for _, item := range value {
			r.mentionValue(item)
		}
	case map[string]any:
		for key, item := range value {
			if keyNames(r.object.Resource, key) {
				r.mention(key)
			}
			r.mentionValue(item)
		}
	}
}

func (d *Decoder) begin(resource *graph.Resource, meta metadata) {
	d.traits = graph.Traits{
		Labels: d.shared.sorted(meta.labels), Owners: d.shared.owners(meta.OwnerReferences),
		Finalizers: meta.Finalizers, Generated: meta.GenerateName != "",
	}
	o := &graph.Object{Resource: resource, Traits: &d.traits}
	// One new string for all three: the originals would each keep a page of short-lived neighbours from being freed.
	identity := meta.Name + string(meta.UID) + meta.ResourceVersion
	name, version := len(meta.Name), len(identity)-len(meta.ResourceVersion)
	o.Name, o.UID, o.ResourceVersion = identity[:name], identity[name:version], identity[version:]
	if resource.Namespaced {
		o.Namespace = d.shared.text(meta.Namespace)
		if o.Namespace == "" && !resource.AnyVersion { // A manifest goes where `kubectl apply` would put it.
			o.Namespace = metav1.NamespaceDefault
		}
	}
	if !meta.CreationTimestamp.IsZero() {
		o.Created = meta.CreationTimestamp.Unix()
	}
	if meta.DeletionTimestamp != nil {
		o.Deletion = &graph.Deletion{Since: meta.DeletionTimestamp.UTC(), Managers: finalizerManagers(meta.ManagedFields)}
		o.Deletion.Requested = o.Deletion.Since.Add(-time.Duration(ptr.Deref(meta.DeletionGracePeriodSeconds, 0)) * time.Second)
	}
	used := &d.record
	*used = record{
		object: o, shared: &d.shared, uses: used.uses[:0], mentions: used.mentions[:0], leads: used.leads[:0],
		clues: graph.Clues{Picks: used.clues.Picks[:0], Labels: used.clues.Labels[:0]},
	}

	// The last-applied annotation repeats the whole manifest, a Secret's data included.
	annotations := slices.DeleteFunc(meta.annotations, func(a graph.Pair) bool { return a.Key == corev1.LastAppliedConfigAnnotation })
	o.LastApplied = len(annotations) < len(meta.annotations)
	for i, a := range annotations {
		if a.Key != descriptionAnnotation && !slices.Contains(d.marks, a.Key) {
			d.record.mention(a.Value)
		}
		if !d.fields.Annotations[a.Key] && !mayNameOwner(o, a.Key, a.Value) && !expiry.MayRestart(annotations, a.Value) {
			annotations[i].Value = ""
		}
	}
	o.Annotations = d.shared.sorted(annotations)
	if d.wantsChanges() {
		o.Changed = d.lastChange(o, meta.ManagedFields)
	}
	d.readManagers(meta.ManagedFields)
}

func (d *Decoder) finish(withBody bool) *graph.Object {
	o := d.record.object
	d.record.mentions = graph.SortTokens(d.record.mentions)
	o.Mentions = d.shared.tokens(d.record.mentions)
	o.Traits = d.shared.traits(o.Traits)
	if withBody {
		o.Body = &graph.Body{Uses: d.shared.uses(d.record.uses), Detail: d.record.detail, StatusWritten: d.record.statusWritten}
		o.Body.Declared, o.Body.Clues = d.record.declared, d.shared.clues(d.record.clues, d.record.leads)
	}
	return o
}

// finalizerManagers reads which field manager added each finalizer.
func finalizerManagers(entries []metav1.ManagedFieldsEntry) map[string]string {
	managers := map[string]string{}
	for _, entry := range entries {
		var fields struct {
			Metadata struct {
				Finalizers map[string]struct{} `json:"f:finalizers"`
			} `json:"f:metadata"`
		}
		if entry.FieldsV1 == nil || convert(entry.FieldsV1, &fields) != nil {
			continue // The manager is only a hint, so an unreadable entry is passed over.
		}
		for key := range fields.Metadata.Finalizers {
			var finalizer string
			if quoted, isValue := strings.CutPrefix(
				key,
				"v:",
			); isValue && json.Unmarshal([]byte(quoted), &finalizer) == nil &&
				managers[finalizer] == "" {
				managers[finalizer] = entry.Manager
			}
		}
	}
	return managers
}

var statusField = []byte(`"f:status":`)

// statusWritten returns when a field manager other than a restore last changed the status, in Unix seconds, or 0.
func statusWritten(entries []metav1.ManagedFieldsEntry) (latest int64) {
	for _, entry := range entries {
		// A kind with no status subresource has its status written with the rest.
		if entry.Time != nil && entry.Manager != graph.RestoreManager &&
			(entry.Subresource == "status" || entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), statusField)) {
			latest = max(latest, entry.Time.Unix())
		}
	}
	return latest
}
