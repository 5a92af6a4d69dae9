package checks

import (
	"slices"
	"strings"
	"testing"
)

func TestRealHelm(t *testing.T) {
	for _, driver := range []string{"secret", "configmap"} {
		t.Run(driver, func(t *testing.T) {
			namespace := "helm-" + driver
			plane := sharedPlane(t, namespace)
			try := func(args ...string) error {
				_, err := plane.Run("", "env", slices.Concat([]string{"HELM_DRIVER=" + driver, "helm", "-n", namespace}, args)...)
				return err
			}
			// step runs Helm, and expects the namespace and the chart's ClusterRole to have only the given leftovers.
			step := func(command string, leftovers ...string) {
				t.Helper()
				if err := try(strings.Fields(command)...); err != nil {
					t.Fatal(err)
				}
				if strings.HasPrefix(command, "uninstall") {
					plane.Settle(t)
				}
				var got []string
				for _, f := range run(t, plane).Exits(t, 0).Report(t).Findings {
					if f.Object.Namespace == namespace || strings.HasPrefix(f.Object.Name, namespace) {
						got = append(got, f.Reason+" "+f.Object.Name)
					}
				}
				if slices.Sort(got); !slices.Equal(got, leftovers) {
					t.Fatalf("after helm %s: got %q, want %q", command, got, leftovers)
				}
			}
			step("install shop testdata/chart")
			step("upgrade shop testdata/chart --set edition=two")
			step("rollback shop 1")
			if err := try("upgrade", "shop", "testdata/chart", "--set", "broken=true"); err == nil {
				t.Fatal("the broken upgrade succeeded")
			}
			step("status shop") // The next attempt may still want what this one made.
			step("upgrade shop testdata/chart --set broken=false", "helm-dropped stranded")
			step("uninstall shop --keep-history", "helm-hook migration", "helm-hook setup", "helm-release-uninstalled stranded")
			step("uninstall shop", "helm-hook migration", "helm-hook setup", "helm-release-gone stranded")
		})
	}
}
