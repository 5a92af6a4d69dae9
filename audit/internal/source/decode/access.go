package decode

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/kinds"
)

func serviceAccount(r *record, a *corev1.ServiceAccount) {
	for _, ref := range a.Secrets {
		r.use(graph.Secret, ref.Name, "secrets", false)
	}
	for _, ref := range a.ImagePullSecrets {
		r.use(graph.Secret, ref.Name, "imagePullSecrets", false)
	}
}

func role(r *record, role *rbacv1.Role) { r.rules(role.Rules, r.object.Namespace) }

func clusterRole(r *record, role *rbacv1.ClusterRole) {
	r.rules(role.Rules, "*")
	if role.AggregationRule == nil {
		return
	}
	detail := &graph.Aggregation{}
	for i := range role.AggregationRule.ClusterRoleSelectors {
		if selector := r.selector(&role.AggregationRule.ClusterRoleSelectors[i]); selector != nil {
			detail.Selectors = append(detail.Selectors, selector)
		}
	}
	r.detail = detail
}

// rules notes the objects that a role grants access to by name: whoever holds it presumably reads them.
func (r *record) rules(rules []rbacv1.PolicyRule, namespace string) {
	for _, rule := range rules {
		for _, name := range rule.ResourceNames {
			if strings.Contains(name, "*") { // RBAC takes it literally, so it names nothing.
				continue
			}
			for _, resource := range rule.Resources {
				kind, builtin := kinds.Find(resource)
				if !builtin || !slices.Contains(rule.APIGroups, kind.Group) && !slices.Contains(rule.APIGroups, rbacv1.APIGroupAll) {
					r.mention(name)
					continue
				}
				scope := ""
				if kind.Namespaced {
					scope = namespace
				}
				r.useIn(schema.GroupKind{Group: kind.Group, Kind: kind.Kind}, scope, name, "resourceNames", false)
			}
		}
	}
}

func roleBinding(r *record, b *rbacv1.RoleBinding) { r.binding(b.RoleRef, b.Subjects) }

func clusterRoleBinding(r *record, b *rbacv1.ClusterRoleBinding) { r.binding(b.RoleRef, b.Subjects) }

func (r *record) binding(role rbacv1.RoleRef, subjects []rbacv1.Subject) {
	if role.Kind == graph.Role.Kind {
		r.use(graph.Role, role.Name, "roleRef", true)
	} else {
		r.useIn(graph.ClusterRole, "", role.Name, "roleRef", true)
	}
	for _, subject := range subjects {
		if subject.Kind == rbacv1.ServiceAccountKind {
			r.useIn(graph.ServiceAccount, cmp.Or(subject.Namespace, r.object.Namespace), subject.Name, "subjects", true)
		} else if account, isAccount := strings.CutPrefix(subject.Name, "system:serviceaccount:"); isAccount {
			namespace, name, _ := strings.Cut(account, ":")
			r.useIn(graph.ServiceAccount, namespace, name, "subjects", false)
		}
	}
	r.detail = &graph.Binding{Subjects: len(subjects)}
}
