package delivery_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// littered stands in for an API server that holds this many ConfigMaps, each owned by a Deployment that is gone.
// It starts at once and holds nothing in memory, where a real one would take minutes to fill.
func littered(configMaps int) http.HandlerFunc {
	resources := func(version string, kinds ...string) string {
		for i, kind := range kinds {
			kinds[i] = fmt.Sprintf(`{"name": "%ss", "kind": %q, "namespaced": %t, "verbs": ["list", "watch", "delete"]}`,
				strings.ToLower(kind), kind, kind != "Namespace")
		}
		return fmt.Sprintf(`{"kind": "APIResourceList", "groupVersion": %q, "resources": [%s]}`, version, strings.Join(kinds, ","))
	}
	fixed := map[string]string{
		"/version":      `{"major": "1", "minor": "34"}`,
		"/api":          `{"kind": "APIVersions", "versions": ["v1"]}`,
		"/apis":         `{"kind": "APIGroupList", "groups": [{"name": "apps", "versions": [{"groupVersion": "apps/v1", "version": "v1"}]}]}`,
		"/api/v1":       resources("v1", "Namespace", "ConfigMap"),
		"/apis/apps/v1": resources("apps/v1", "Deployment"),
	}
	const born = `"resourceVersion": "1", "creationTimestamp": "2020-01-01T00:00:00Z"`
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if answer, ok := fixed[r.URL.Path]; ok {
			fmt.Fprint(w, answer)
			return
		}
		kind, next, query := "Deployment", "", r.URL.Query()
		var items []string
		switch {
		case strings.HasSuffix(r.URL.Path, "/namespaces"):
			kind = "Namespace"
			for _, name := range []string{"a", "kube-system"} {
				if only := query.Get("fieldSelector"); only == "" || only == "metadata.name="+name {
					items = append(items, fmt.Sprintf(`{"metadata": {"name": %q, "uid": "uid-%s", %s}}`, name, name, born))
				}
			}
		case strings.HasSuffix(r.URL.Path, "/configmaps") && query.Get("labelSelector") == "":
			kind = "ConfigMap"
			from, _ := strconv.Atoi(query.Get("continue"))
			to := min(from+500, configMaps)
			for i := from; i < to; i++ {
				items = append(items, fmt.Sprintf(`{"metadata": {"name": "c%d", "namespace": "a", "uid": "1%035d", %s, `+
					`"ownerReferences": [{"apiVersion": "apps/v1", "kind": "Deployment", "name": "d%d", "uid": "2%035d"}]}}`, i, i, born, i, i))
			}
			if to < configMaps {
				next = strconv.Itoa(to)
			}
		}
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "%sList", "metadata": {"continue": %q}, "items": [%s]}`,
			kind, next, strings.Join(items, ","))
	}
}
