package prune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/kube"
)

// Restorer puts backups back.
type Restorer struct {
	Client  *kube.Client
	Archive *Archive
	// DryRun has the server judge each object, and changes nothing.
	DryRun bool
	// withheld holds the names of the prerequisites that a dry run would have created by now.
	withheld []string
}

// prerequisites lists the kinds without which the server may refuse a Pod or a binding.
var prerequisites = []schema.GroupKind{graph.PriorityClass, graph.ServiceAccount, graph.Role, graph.ClusterRole}

// InRestoreOrder sorts backups so that what the server requires of an object comes before it, and a Service before its Endpoints.
func InRestoreOrder(backups []*Backup) {
	rank := func(b *Backup) int {
		if kind := b.Object.GroupVersionKind().GroupKind(); slices.Contains(prerequisites, kind) || kind == graph.Service {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(backups, func(a, b *Backup) int { return rank(a) - rank(b) })
}

// Restore creates an object again, unless one of its name exists. It returns whether it did (in a dry run, whether
// it would), and anything that the user should know.
func (r *Restorer) Restore(ctx context.Context, backup *Backup) (created bool, note string, err error) {
	if backup.ClusterUID != r.Archive.ClusterUID {
		return false, "", fmt.Errorf("it was pruned from the cluster whose kube-system has UID %s, and this one's is %q",
			backup.ClusterUID, r.Archive.ClusterUID)
	}
	object, note := creatable(backup.Object)
	existing, err := r.Client.Get(ctx, backup.resource(), object.GetNamespace(), object.GetName())
	switch {
	case err != nil:
		return false, "", err
	case existing != nil && existing.GetDeletionTimestamp() != nil:
		return false, "", errors.New("it is still Terminating; restore it once it has gone")
	}
	// The objection comes first, so that no prune can see the object without it.
	if !r.DryRun {
		if err := r.Archive.recordObjection(ctx, object, r.Client.Now()); err != nil {
			return false, "", fmt.Errorf("record the objection: %w", err)
		}
	}
	kind := object.GroupVersionKind().GroupKind()
	if existing == nil {
		err = r.Client.Create(ctx, backup.resource(), object, r.DryRun)
		if errors.Is(err, kube.ErrInvalid) && kind == graph.Service {
			note, err = r.createWithNewAddress(ctx, backup, object)
		}
	}
	if existing != nil || errors.Is(err, kube.ErrExists) {
		return false, "an object of its name exists, and was left as it is", nil
	}
	if r.DryRun && err == nil && slices.Contains(prerequisites, kind) {
		r.withheld = append(r.withheld, object.GetName())
	}
	if name := r.lacking(err); name != "" {
		return true, "the server cannot judge it until " + name + " is back, which is restored first", nil
	}
	return err == nil, note, err
}

// lacking returns the withheld prerequisite that the server says it could not find, or "".
func (r *Restorer) lacking(err error) string {
	for _, name := range r.withheld {
		if err != nil && (strings.Contains(err.Error(), strconv.Quote(name)+" not found") ||
			strings.Contains(err.Error(), "no PriorityClass with name "+name+" ")) {
			return name
		}
	}
	return ""
}

// creatable returns a backed-up object in a form that can be created again.
func creatable(stored *unstructured.Unstructured) (object *unstructured.Unstructured, note string) {
	object = stored.DeepCopy() // Its status stays: the server drops one that it owns, and any other is content.
	// A reference to an owner that is gone would have it collected again, and an owner that lives has replaced it.
	for _, field := range []string{
		"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "selfLink",
		"deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences",
	} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	spec, _ := object.Object["spec"].(map[string]any)
	switch kind := object.GroupVersionKind().GroupKind(); {
	case spec == nil:
	case kind == graph.Job:
		spec["suspend"], note = true, "it is suspended, so that it does not run again"
		if manual, _ := spec["manualSelector"].(bool); !manual { // The server makes these from the new UID.
			delete(spec, "selector")
			for _, label := range jobUIDLabels {
				unstructured.RemoveNestedField(spec, "template", "metadata", "labels", label)
				unstructured.RemoveNestedField(object.Object, "metadata", "labels", label)
			}
		}
	case kind == graph.Pod:
		delete(spec, "nodeName")
		delete(spec, "ephemeralContainers")
		spec["schedulingGates"] = []any{map[string]any{"name": "auditor/restored"}}
		note = "it has a scheduling gate, so that it does not run again"
		if adoptable(stored) {
			annotations := labels.Merge(object.GetAnnotations(), labels.Set{formerLabels: labels.Set(object.GetLabels()).String()})
			object.SetAnnotations(annotations)
			object.SetLabels(nil)
			note += ", and its labels are in the annotation " + formerLabels + ", so that no controller takes it for a replica"
		}
	}
	return object, note
}

const formerLabels = "auditor/restored-labels"

// adoptable reports whether a Pod had a controller that could select it again. A Job's own selector holds its old UID.
func adoptable(pod *unstructured.Unstructured) bool {
	controller := metav1.GetControllerOf(pod)
	if controller == nil || len(pod.GetLabels()) == 0 {
		return false
	}
	return !slices.ContainsFunc(jobUIDLabels, func(label string) bool { return pod.GetLabels()[label] == string(controller.UID) })
}

var jobUIDLabels = []string{"controller-uid", "batch.kubernetes.io/controller-uid"}

// createWithNewAddress creates a Service whose address or node ports have been taken, and gives up as little as it can.
func (r *Restorer) createWithNewAddress(
	ctx context.Context, backup *Backup, service *unstructured.Unstructured,
) (note string, err error) {
	for _, attempt := range []struct {
		service *unstructured.Unstructured
		note    string
	}{
		{withoutAddress(service), "its address had been taken, so it has a new one"},
		{withoutNodePorts(service), "a node port had been taken, so it has new ones"},
		{withoutNodePorts(withoutAddress(service)), "its address and a node port had been taken, so it has new ones"},
	} {
		if note, err = attempt.note, r.Client.Create(ctx, backup.resource(), attempt.service, r.DryRun); !errors.Is(err, kube.ErrInvalid) {
			break
		}
	}
	return note, err
}

func withoutAddress(service *unstructured.Unstructured) *unstructured.Unstructured {
	service = service.DeepCopy()
	if spec, _ := service.Object["spec"].(map[string]any); spec["clusterIP"] != "None" {
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
	}
	return service
}

func withoutNodePorts(service *unstructured.Unstructured) *unstructured.Unstructured {
	service = service.DeepCopy()
	spec, _ := service.Object["spec"].(map[string]any)
	ports, _ := spec["ports"].([]any)
	for _, port := range ports {
		if fields, isMap := port.(map[string]any); isMap {
			delete(fields, "nodePort")
		}
	}
	return service
}
