package decode

import (
	"cmp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"auditor/audit/internal/graph"
)

func service(r *record, s *corev1.Service) {
	detail := &graph.Selecting{LoadBalancer: s.Spec.Type == corev1.ServiceTypeLoadBalancer}
	r.detail = detail
	if s.Spec.Type == corev1.ServiceTypeExternalName { // Its selector, if it has one, is ignored.
		r.mention(s.Spec.ExternalName)
		return
	}
	detail.Selector = r.equalities(s.Spec.Selector)
	for _, port := range s.Spec.Ports {
		if port.TargetPort.Type == intstr.String {
			detail.TargetPorts = append(detail.TargetPorts, port.TargetPort.StrVal)
		} else {
			detail.Ports = append(detail.Ports, cmp.Or(port.TargetPort.IntVal, port.Port))
		}
	}
	if detail.NamedPorts = detail.TargetPorts != nil; detail.Ports != nil {
		detail.TargetPorts = nil
	}
	if s.Spec.ClusterIP == corev1.ClusterIPNone {
		detail.Ports = nil
	}
}

func ingress(r *record, i *networkingv1.Ingress) {
	r.backend(i.Spec.DefaultBackend)
	for _, rule := range i.Spec.Rules {
		if rule.HTTP != nil {
			for n := range rule.HTTP.Paths {
				r.backend(&rule.HTTP.Paths[n].Backend)
			}
		}
	}
	// An issuer makes the Secret itself, and Istio reads it from its gateway's namespace.
	provided := i.Spec.IngressClassName != nil && *i.Spec.IngressClassName == "istio"
	for _, key := range []string{"cert-manager.io/issuer", "cert-manager.io/cluster-issuer", "kubernetes.io/tls-acme"} {
		provided = provided || r.object.Annotations.Has(key)
	}
	for _, tls := range i.Spec.TLS {
		r.use(graph.Secret, tls.SecretName, "tls", !provided)
	}
}

func (r *record) backend(backend *networkingv1.IngressBackend) {
	switch {
	case backend == nil:
	case backend.Service != nil:
		// With this port name, AWS's controller takes the "Service" for an action defined in an annotation.
		r.use(graph.Service, backend.Service.Name, "backend", backend.Service.Port.Name != "use-annotation")
	case backend.Resource != nil:
		r.mention(backend.Resource.Name)
	}
}

func networkPolicy(r *record, p *networkingv1.NetworkPolicy) {
	r.detail = &graph.Selecting{Selector: r.selector(&p.Spec.PodSelector)}
}

func mutatingWebhooks(r *record, c *admissionv1.MutatingWebhookConfiguration) {
	for i := range c.Webhooks {
		r.webhook(&c.Webhooks[i].ClientConfig)
	}
}

func validatingWebhooks(r *record, c *admissionv1.ValidatingWebhookConfiguration) {
	for i := range c.Webhooks {
		r.webhook(&c.Webhooks[i].ClientConfig)
	}
}

func (r *record) webhook(client *admissionv1.WebhookClientConfig) {
	if client.Service != nil {
		r.useIn(graph.Service, client.Service.Namespace, client.Service.Name, "webhook", true)
	}
	if client.URL != nil {
		r.mention(*client.URL)
	}
}
