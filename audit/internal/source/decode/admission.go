package decode

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/graph"
)

func mutatingWebhooks(r *record, c *admissionv1.MutatingWebhookConfiguration) {
	detail := &graph.Webhooks{}
	for i := range c.Webhooks {
		w := &c.Webhooks[i]
		r.webhook(detail, &w.ClientConfig, w.Rules, w.FailurePolicy)
		detail.Gates = append(detail.Gates, r.gate(w.Name, &w.ClientConfig, w.Rules, w.FailurePolicy, w.NamespaceSelector, w.ObjectSelector))
	}
	r.detail = detail
}

func validatingWebhooks(r *record, c *admissionv1.ValidatingWebhookConfiguration) {
	detail := &graph.Webhooks{}
	for i := range c.Webhooks {
		w := &c.Webhooks[i]
		r.webhook(detail, &w.ClientConfig, w.Rules, w.FailurePolicy)
		detail.Gates = append(detail.Gates, r.gate(w.Name, &w.ClientConfig, w.Rules, w.FailurePolicy, w.NamespaceSelector, w.ObjectSelector))
	}
	r.detail = detail
}

func (r *record) webhook(
	detail *graph.Webhooks,
	client *admissionv1.WebhookClientConfig,
	rules []admissionv1.RuleWithOperations,
	onFailure *admissionv1.FailurePolicyType,
) {
	if service := client.Service; service != nil {
		r.useIn(graph.Service, service.Namespace, service.Name, "webhook", true)
		if ptr.Deref(onFailure, admissionv1.Fail) == admissionv1.Fail {
			detail.FailsClosed = append(detail.FailsClosed, graph.Key{Kind: graph.Service.Kind, Namespace: service.Namespace, Name: service.Name})
		}
	}
	if client.URL != nil {
		r.mention(*client.URL)
		detail.URL = true
	}
	for _, rule := range rules {
		for _, group := range rule.APIGroups {
			if customGroup(group) && !slices.Contains(detail.Groups, group) {
				detail.Groups = append(detail.Groups, group)
			}
		}
	}
}

type policyFields struct {
	Spec struct {
		ParamKind struct{ APIVersion, Kind string }
	}
}

func admissionPolicy(r *record, p *policyFields) {
	r.detail = &graph.Policy{Parameters: schema.FromAPIVersionAndKind(p.Spec.ParamKind.APIVersion, p.Spec.ParamKind.Kind).GroupKind()}
}

type policyBindingFields struct {
	Spec struct {
		PolicyName string
		ParamRef   *struct {
			Namespace, Name string
			Selector        *metav1.LabelSelector
		}
	}
}

func policyBinding(policy schema.GroupKind) func(*record, *policyBindingFields) {
	return func(r *record, b *policyBindingFields) {
		r.useIn(policy, "", b.Spec.PolicyName, "policyName", false)
		if ref := b.Spec.ParamRef; ref != nil {
			r.detail = &graph.PolicyBinding{Namespace: ref.Namespace, Name: ref.Name, Selector: r.selector(ref.Selector)}
		}
	}
}
