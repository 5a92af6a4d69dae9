package decode

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/graph"
)

func service(r *record, s *corev1.Service) {
	detail := &graph.Selecting{LoadBalancer: s.Spec.Type == corev1.ServiceTypeLoadBalancer}
	r.detail = detail
	if s.Spec.Type == corev1.ServiceTypeExternalName { // Its selector, if it has one, is ignored.
		r.mention(s.Spec.ExternalName)
		detail.External = true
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
	route := &graph.Route{}
	r.detail = route
	r.backend(route, i.Spec.DefaultBackend)
	for _, rule := range i.Spec.Rules {
		if rule.HTTP != nil {
			for n := range rule.HTTP.Paths {
				r.backend(route, &rule.HTTP.Paths[n].Backend)
			}
		}
	}
	// With no backend at all, it is there for its certificate, or for redirects and shared settings in its annotations.
	route.Acts = route.Acts || len(r.uses) == 0 && len(i.Spec.TLS)+len(r.object.Annotations) > 0
	r.useIn(graph.IngressClass, "", ptr.Deref(i.Spec.IngressClassName, ""), "ingressClassName", false)
}

func (r *record) backend(route *graph.Route, backend *networkingv1.IngressBackend) {
	switch {
	case backend == nil:
	case backend.Service != nil:
		// With this port name, AWS's controller takes the "Service" for an action defined in an annotation.
		action := backend.Service.Port.Name == "use-annotation"
		r.use(graph.Service, backend.Service.Name, "backend", !action)
		route.Acts = route.Acts || action
	case backend.Resource != nil:
		r.mention(backend.Resource.Name)
		route.Acts = true
	}
}

func networkPolicy(r *record, p *networkingv1.NetworkPolicy) {
	r.detail = &graph.Selecting{Selector: r.selector(&p.Spec.PodSelector)}
}

func endpointSlice(r *record, s *discoveryv1.EndpointSlice) {
	var refs []*corev1.ObjectReference
	for i := range s.Endpoints {
		refs = append(refs, s.Endpoints[i].TargetRef)
	}
	r.detail = &graph.Content{Entries: len(s.Endpoints), Targets: r.targets(refs)}
}

// targets returns the Pods and Nodes that addresses stand for, or nil if any address may lead elsewhere.
func (r *record) targets(refs []*corev1.ObjectReference) []graph.Use {
	var targets []graph.Use
	for _, ref := range refs {
		switch {
		case ref != nil && ref.Name != "" && ref.Kind == graph.Pod.Kind:
			targets = append(targets, graph.Use{Kind: graph.Pod, Namespace: cmp.Or(ref.Namespace, r.object.Namespace), Name: ref.Name})
		case ref != nil && ref.Name != "" && ref.Kind == graph.Node.Kind:
			targets = append(targets, graph.Use{Kind: graph.Node, Name: ref.Name})
		default:
			return nil
		}
	}
	return targets
}
