package policyreport

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// name is that of every report, and the source of every result.
const name = "auditor"

const managedBy = "app.kubernetes.io/managed-by"

// api is one of the two groups that hold reports. Their fields are the same, as far as we use them.
type api struct {
	schema.GroupVersion
	kind, plural string
}

// apis is in order of preference.
var apis = []api{
	{schema.GroupVersion{Group: "openreports.io", Version: "v1alpha1"}, "Report", "reports"},
	{schema.GroupVersion{Group: "wgpolicyk8s.io", Version: "v1alpha2"}, "PolicyReport", "policyreports"},
}

type client struct {
	api     api
	dynamic dynamic.Interface
	// former holds the served groups that a preferred one has replaced.
	former []api
}

func connect(ctx context.Context, config *rest.Config) (*client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{} // It makes one request at a time.
	plain, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	var served []api
	for _, a := range apis {
		switch err := plain.Get().AbsPath("apis", a.Group, a.Version).Do(ctx).Error(); {
		case err == nil:
			served = append(served, a)
		case len(served) == 0 && !apierrors.IsNotFound(err):
			return nil, fmt.Errorf("look for %s: %w", a.Group, err)
		}
	}
	if len(served) == 0 {
		return nil, errors.New("the cluster serves neither openreports.io nor wgpolicyk8s.io: install the CRDs, or drop --policy-reports")
	}
	return &client{api: served[0], former: served[1:], dynamic: dynamic.New(plain)}, nil
}

// in gives the reports of a namespace, or for the empty name those of the cluster, and their kind.
func (c *client) in(namespace string) (reports dynamic.ResourceInterface, kind string) {
	if namespace == "" {
		return c.dynamic.Resource(c.api.WithResource("cluster" + c.api.plural)), "Cluster" + c.api.kind
	}
	return c.dynamic.Resource(c.api.WithResource(c.api.plural)).Namespace(namespace), c.api.kind
}

// list returns our reports by namespace: those in scope, which if empty means all, and the cluster's.
// An account that is confined to its scope need not be able to read the cluster's, unless there is something to write there.
func (c *client) list(ctx context.Context, scope []string, needsCluster bool) (map[string]*openreports.Report, error) {
	found := map[string]*openreports.Report{}
	add := func(reports dynamic.ResourceInterface) error {
		list, err := reports.List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name, LabelSelector: managedBy + "=" + name})
		if err != nil {
			return err
		}
		for _, item := range list.Items {
			found[item.GetNamespace()] = &openreports.Report{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, found[item.GetNamespace()]); err != nil {
				return err
			}
		}
		return nil
	}
	cluster, _ := c.in("")
	if err := add(cluster); err != nil && (needsCluster || len(scope) == 0 || !apierrors.IsForbidden(err)) {
		return nil, err
	}
	if len(scope) == 0 {
		scope = []string{metav1.NamespaceAll}
	}
	for _, namespace := range scope {
		if err := add(c.dynamic.Resource(c.api.WithResource(c.api.plural)).Namespace(namespace)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// write makes, changes or removes one report. old is nil if there is none of ours.
func (c *client) write(ctx context.Context, namespace string, results []result, old *openreports.Report) error {
	reports, kind := c.in(namespace)
	next := openreports.Report{TypeMeta: metav1.TypeMeta{APIVersion: c.api.String(), Kind: kind}}
	next.Results, next.Summary = arrange(results)
	switch {
	case old == nil && len(results) == 0:
		return nil
	case old == nil:
		next.ObjectMeta = metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{managedBy: name, "auditor/own": "true"}}
	case len(results) == 0:
		err := reports.Delete(ctx, name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &old.UID}})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	case next.Summary == old.Summary && reflect.DeepEqual(next.Results, old.Results):
		return nil
	default:
		next.ObjectMeta = old.ObjectMeta
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&next)
	if err != nil {
		return err
	}
	delete(content, "source") // The older group has it only in each result.
	if old != nil {
		_, err = reports.Update(ctx, &unstructured.Unstructured{Object: content}, metav1.UpdateOptions{FieldManager: name})
		return err
	}
	_, err = reports.Create(ctx, &unstructured.Unstructured{Object: content}, metav1.CreateOptions{FieldManager: name})
	if apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("%w, and is left alone since it lacked the label %s=%s", err, managedBy, name)
	}
	return err
}

// removeFormer removes the reports that were written before a preferred group was served, which would never change again.
func (c *client) removeFormer(ctx context.Context, scope []string) error {
	for _, a := range c.former {
		former := &client{api: a, dynamic: c.dynamic}
		stale, err := former.list(ctx, scope, false)
		if apierrors.IsForbidden(err) { // Then this account has written none.
			continue
		}
		for namespace, old := range stale {
			if err == nil && (namespace != "" || len(scope) == 0) {
				err = former.write(ctx, namespace, nil, old)
			}
		}
		if err != nil {
			return fmt.Errorf("remove those in %s: %w", a.Group, err)
		}
	}
	return nil
}
