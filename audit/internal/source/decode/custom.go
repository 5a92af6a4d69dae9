package decode

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"auditor/audit/internal/graph"
)

// customKinds lists the kinds that are read field by field without a generated type.
var customKinds = map[schema.GroupKind]func(*record, map[string]any) error{
	graph.CRD:           custom(definition),
	graph.APIService:    custom(apiService),
	graph.Application:   mentioning(application),
	graph.Kustomization: mentioning(kustomization),
	graph.Certificate:   mentioning(certificate),
}

func custom[T any](reduce func(*record, *T)) func(*record, map[string]any) error {
	return func(r *record, content map[string]any) error {
		var object T
		if err := convert(content, &object); err != nil {
			return err
		}
		reduce(r, &object)
		return nil
	}
}

// mentioning is [custom] for another project's kind. An object of an unexpected shape gets no detail, and so
// supports no verdict, but its words still count as use.
func mentioning[T any](reduce func(*record, *T)) func(*record, map[string]any) error {
	return func(r *record, content map[string]any) error {
		r.mentionBody(content)
		_ = custom(reduce)(r, content)
		return nil
	}
}

type conditions []struct{ Type, Status, Reason, Message string }

func (c conditions) is(conditionType, status string) (graph.Problem, bool) {
	for _, condition := range c {
		if condition.Type == conditionType && condition.Status == status {
			return graph.Problem{Type: condition.Type, Reason: condition.Reason, Message: condition.Message}, true
		}
	}
	return graph.Problem{}, false
}

type serviceRef struct{ Namespace, Name string }

type definitionFields struct {
	Spec struct {
		Group, Scope string
		Names        struct {
			Kind, Plural string
			ShortNames   []string
		}
		Versions []struct {
			Name   string
			Served bool
		}
		Conversion struct {
			Webhook struct{ ClientConfig struct{ Service serviceRef } }
		}
	}
	Status struct{ Conditions conditions }
}

func definition(r *record, d *definitionFields) {
	detail := &graph.Definition{
		Defines: schema.GroupKind{Group: d.Spec.Group, Kind: d.Spec.Names.Kind},
		Plural:  d.Spec.Names.Plural, ShortNames: d.Spec.Names.ShortNames, Namespaced: d.Spec.Scope != "Cluster",
	}
	for _, v := range d.Spec.Versions {
		if v.Served {
			detail.Served = append(detail.Served, v.Name)
		}
	}
	slices.SortFunc(detail.Served, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	_, established := d.Status.Conditions.is("Established", "True")
	detail.Pending = !established && r.object.UID != "" // A manifest that was never applied has no status.
	r.mention(d.Spec.Conversion.Webhook.ClientConfig.Service.Name)
	r.detail = detail
}

type apiServiceFields struct {
	Spec   struct{ Service serviceRef }
	Status struct{ Conditions conditions }
}

func apiService(r *record, a *apiServiceFields) {
	r.useIn(graph.Service, a.Spec.Service.Namespace, a.Spec.Service.Name, "service", true)
	health := &graph.Health{}
	if problem, unavailable := a.Status.Conditions.is("Available", "False"); unavailable {
		health.Problems = []graph.Problem{problem}
	}
	r.detail = health
}

type applicationFields struct {
	Operation *struct{}
	Spec      struct {
		Destination struct{ Server, Name string }
		SyncPolicy  struct{ SyncOptions []string }
	}
	Status struct {
		Resources []struct {
			Kind, Namespace, Name string
			RequiresPruning       bool
		}
		Conditions []struct{ Type string }
		Sync       struct{ Status string }
	}
}

func application(r *record, a *applicationFields) {
	to := a.Spec.Destination
	inventory := &graph.Inventory{
		Objects: map[graph.Key]bool{},
		Settled: a.Operation == nil && a.Status.Sync.Status != "Unknown" && (len(a.Status.Resources) > 0 || a.Status.Sync.Status != ""),
		Remote:  !strings.HasPrefix(to.Server, "https://kubernetes.default.svc") && to.Name != "in-cluster",
		Keeps:   slices.ContainsFunc(a.Spec.SyncPolicy.SyncOptions, keepsResources),
	}
	for _, condition := range a.Status.Conditions {
		inventory.Settled = inventory.Settled && condition.Type != "ComparisonError"
	}
	for _, resource := range a.Status.Resources {
		key := graph.Key{Kind: resource.Kind, Namespace: resource.Namespace, Name: resource.Name}
		inventory.Objects[key] = inventory.Objects[key] || !resource.RequiresPruning
	}
	r.detail = inventory
}

func keepsResources(syncOption string) bool {
	return slices.Contains([]string{"Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm"}, syncOption)
}

type kustomizationFields struct {
	Metadata struct{ Generation int64 }
	Spec     struct {
		Suspend    bool
		KubeConfig *struct{}
	}
	Status struct {
		ObservedGeneration *int64
		Conditions         conditions
		Inventory          *struct{ Entries []struct{ ID string } }
	}
}

func kustomization(r *record, k *kustomizationFields) {
	_, ready := k.Status.Conditions.is("Ready", "True")
	current := k.Status.ObservedGeneration == nil || *k.Status.ObservedGeneration >= k.Metadata.Generation
	inventory := &graph.Inventory{
		Objects: map[graph.Key]bool{},
		Settled: ready && current && !k.Spec.Suspend && k.Status.Inventory != nil,
		Remote:  k.Spec.KubeConfig != nil,
	}
	if k.Status.Inventory != nil {
		for _, entry := range k.Status.Inventory.Entries {
			key, parsed := fluxEntry(entry.ID)
			inventory.Objects[key] = true
			inventory.Settled = inventory.Settled && parsed
		}
	}
	r.detail = inventory
}

// fluxEntry parses "<namespace>_<name>_<group>_<kind>", in which a colon of the name is written as two underscores.
func fluxEntry(id string) (graph.Key, bool) {
	parts := strings.Split(id, "_")
	if len(parts) < 4 {
		return graph.Key{}, false
	}
	name := strings.Join(parts[1:len(parts)-2], "_")
	return graph.Key{Kind: parts[len(parts)-1], Namespace: parts[0], Name: strings.ReplaceAll(name, "__", ":")}, true
}

type certificateFields struct{ Spec struct{ SecretName string } }

func certificate(r *record, c *certificateFields) {
	r.detail = &graph.Issued{Secret: c.Spec.SecretName}
}
