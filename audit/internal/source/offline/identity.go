package offline

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/graph"
)

// permanentNamespaces are in every cluster, and cannot be deleted.
var permanentNamespaces = []string{metav1.NamespaceSystem, metav1.NamespaceDefault, metav1.NamespacePublic}

// oneCluster fails if two copies of an object that lasts as long as its cluster have different UIDs.
func oneCluster(entries []entry) error {
	first := map[string]entry{}
	for _, e := range entries {
		lasting := e.Is(graph.Namespace) && slices.Contains(permanentNamespaces, e.Name) ||
			e.Is(graph.Service) && e.Namespace == metav1.NamespaceDefault && e.Name == "kubernetes"
		if !lasting || e.UID == "" || e.fault != nil {
			continue
		}
		if other, seen := first[e.Name]; !seen {
			first[e.Name] = e
		} else if other.UID != e.UID {
			return fmt.Errorf("these are dumps of two clusters: %s has the UID %s in %s, and %s in %s (audit one cluster at a time)",
				e.Object, other.UID, other.file.Name, e.UID, e.file.Name)
		}
	}
	return nil
}
