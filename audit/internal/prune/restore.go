package prune

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/kube"
)

// Restorer puts backups back.
type Restorer struct {
	Client  *kube.Client
	Archive *Archive
	DryRun  bool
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
		return false, "", errors.New("it is still Terminating, so the garbage collector may be down; restore it once it has gone")
	}
	// The objection comes first, so that no prune can see the object without it.
	if !r.DryRun {
		if err := r.Archive.recordObjection(ctx, object, r.Client.Now()); err != nil {
			return false, "", fmt.Errorf("record the objection: %w", err)
		}
	}
	if existing == nil && !r.DryRun {
		err = r.Client.Create(ctx, backup.resource(), object)
		if errors.Is(err, kube.ErrInvalid) && object.GroupVersionKind().GroupKind() == graph.Service {
			note, err = r.createWithNewAddress(ctx, backup, object)
		}
	}
	if existing != nil || errors.Is(err, kube.ErrExists) {
		return false, "an object of its name exists, and was left as it is", nil
	}
	return err == nil, note, err
}

// creatable returns a backed-up object in a form that can be created again.
func creatable(stored *unstructured.Unstructured) (object *unstructured.Unstructured, note string) {
	object = stored.DeepCopy() // Its status stays: the server drops one that it owns, and any other is content.
	// Only objects with no live owner are pruned, so every reference is dead, and would have it collected again.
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
			for _, label := range []string{"controller-uid", "batch.kubernetes.io/controller-uid"} {
				unstructured.RemoveNestedField(spec, "template", "metadata", "labels", label)
				unstructured.RemoveNestedField(object.Object, "metadata", "labels", label)
			}
		}
	case kind == graph.Pod:
		delete(spec, "nodeName")
		delete(spec, "ephemeralContainers")
		spec["schedulingGates"] = []any{map[string]any{"name": "auditor/restored"}}
		note = "it has a scheduling gate, so that it does not run again"
	}
	return object, note
}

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
		if note, err = attempt.note, r.Client.Create(ctx, backup.resource(), attempt.service); !errors.Is(err, kube.ErrInvalid) {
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
