package kube

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// The answers to a write that are not failures.
var (
	ErrChanged = errors.New("the object has changed")
	ErrGone    = errors.New("the object is gone")
	ErrExists  = errors.New("the object exists")
	// ErrInvalid wraps the server's refusal of an object's content.
	ErrInvalid = errors.New("the server refuses the object")
)

// Get returns a whole object, or nil if there is none. It lists by name: a role with `get` on every kind could also
// exec into Pods, and an empty list, unlike a 404, can only mean that the object is not there.
func (c *Client) Get(
	ctx context.Context,
	resource schema.GroupVersionResource,
	namespace, name string,
) (*unstructured.Unstructured, error) {
	var list *unstructured.UnstructuredList
	err := c.retry(ctx, func(ctx context.Context) (err error) {
		list, err = c.dynamic.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{FieldSelector: nameSelector(name)})
		return withoutContent(err)
	})
	if err != nil {
		return nil, fmt.Errorf("read it: %w", worded{err})
	}
	for i := range list.Items {
		if list.Items[i].GetName() == name {
			return &list.Items[i], nil
		}
	}
	return nil, nil
}

// Refusal is the server's definite no to a deletion. Message is all of its words.
type Refusal struct {
	Message string
	cause   error
}

func (r *Refusal) Error() string { return causeOf(r.cause) }

// Delete deletes exactly the given state of an object, at once. The other policies would leave it Terminating, and no
// longer under its preconditions, until the collector came by. The collector takes any dependents afterwards.
func (c *Client) Delete(ctx context.Context, resource schema.GroupVersionResource, namespace, name, uid, resourceVersion string) error {
	options := metav1.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: new(types.UID(uid)), ResourceVersion: &resourceVersion},
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	}
	// It is not retried: after a lost answer, a second request would be refused because of the first one's own change.
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	switch err := c.dynamic.Resource(resource).Namespace(namespace).Delete(ctx, name, options); {
	case err == nil:
		return nil
	case apierrors.IsConflict(err):
		return ErrChanged
	case namesMissingObject(err, name):
		return ErrGone
	case refused(err):
		return &Refusal{Message: err.Error(), cause: err}
	default:
		return worded{err}
	}
}

// namesMissingObject tells the 404 of an object from that of its kind or version.
func namesMissingObject(err error, name string) bool {
	var status *apierrors.StatusError
	return apierrors.IsNotFound(err) && errors.As(err, &status) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Name == name &&
		!apierrors.IsUnexpectedServerError(err)
}

// Create creates an object, and never overwrites one. In a dry run the server does all but store it.
func (c *Client) Create(ctx context.Context, resource schema.GroupVersionResource, object *unstructured.Unstructured, dryRun bool) error {
	options := metav1.CreateOptions{FieldManager: "auditor-restore"}
	if dryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	err := c.retry(ctx, func(ctx context.Context) error {
		_, err := c.dynamic.Resource(resource).Namespace(object.GetNamespace()).Create(ctx, object, options)
		return err
	})
	switch {
	case err == nil:
		return nil
	case apierrors.IsAlreadyExists(err):
		return ErrExists
	case apierrors.IsInvalid(err):
		return fmt.Errorf("%w: %s", ErrInvalid, causeOf(err))
	case namesMissingObject(err, object.GetNamespace()):
		return fmt.Errorf("create it: namespace %s no longer exists; create that first", object.GetNamespace())
	}
	return fmt.Errorf("create it: %s", causeOf(err))
}
