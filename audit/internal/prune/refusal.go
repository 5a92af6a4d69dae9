package prune

import (
	"regexp"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/kube"
)

var (
	// platformDenial matches the words of a platform's own authorizer or admission rules, which no right of ours could outweigh.
	platformDenial = regexp.MustCompile(
		`GKE Warden|GKEAutopilot|common-webhooks\.networking\.gke\.io|\.managed\.openshift\.io|'aks-managed-|'eks-managed-`)
	// admissionDenial matches the API server's words for a no from a webhook or a policy.
	admissionDenial = regexp.MustCompile(`admission webhook ".*" denied the request|ValidatingAdmissionPolicy '.*' .*denied request`)
	// systemNamespace matches those that Kubernetes and the hosted platforms reserve for themselves.
	systemNamespace = regexp.MustCompile(`^(kube|gke|aks|eks)-`)
)

// byPlatform reports whether it was the platform that refused a deletion. A right that the auditor lacks is not that.
func byPlatform(refusal *kube.Refusal, known *facts.Facts, namespace string) bool {
	resident := &graph.Object{Resource: &graph.Resource{}, Namespace: namespace, Traits: &graph.Traits{}}
	managed := systemNamespace.MatchString(namespace) || known.Platform.Match(resident) != nil
	return platformDenial.MatchString(refusal.Message) || managed && admissionDenial.MatchString(refusal.Message)
}
