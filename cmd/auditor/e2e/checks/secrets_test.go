package checks

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"auditor/cmd/auditor/e2e/internal/e2e"
)

const canary = "canary-7f3a9c1e"

var reportedSecrets = strings.ReplaceAll(`
{apiVersion: v1, kind: Secret, metadata: {name: applied, namespace: vault, annotations: {note: CANARY}}, stringData: {password: CANARY}}
---
{apiVersion: v1, kind: Secret, metadata: {name: allowed, namespace: vault, annotations: {auditor/allow: CANARY}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: released, namespace: vault, annotations: {meta.helm.sh/release-name: CANARY, meta.helm.sh/release-namespace: CANARY}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: issued, namespace: vault, annotations: {cert-manager.io/certificate-name: CANARY}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: corrupt, namespace: vault, labels: {owner: helm, name: corrupt, status: deployed}}, stringData: {release: CANARY}}
`, "CANARY", canary)

var encodedText = regexp.MustCompile(`[A-Za-z0-9+/]{16,}={0,2}`)

// leaks looks through gzip and base64 too, as the store and the page use both.
func leaks(data []byte) bool {
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(reader) // What could be read is searched.
	}
	return bytes.Contains(data, []byte(canary)) || slices.ContainsFunc(encodedText.FindAll(data, -1), func(word []byte) bool {
		decoded, _ := base64.StdEncoding.AppendDecode(nil, word) // As above.
		return leaks(decoded)
	})
}

func TestNoSecretValueIsShown(t *testing.T) {
	plane := sharedPlane(t, "vault")
	plane.Apply(t, reportedSecrets)
	if _, err := plane.Run("", "helm", "install", "shop", "testdata/chart", "-n", "vault", "--set", "password="+canary); err != nil {
		t.Fatal(err)
	}
	if !leaks([]byte(plane.Kubectl(t, "-n", "vault", "get", "secret", "sh.helm.release.v1.shop.v1", "-o", "json"))) {
		t.Fatal("the search does not find the value in Helm's own record")
	}
	expect(
		t,
		run(t, plane, "-n", "vault"),
		"unused Secret vault/applied",
		"unused Secret vault/allowed",
		"abandoned Secret vault/released",
		"abandoned Secret vault/issued",
	)

	store, dumped := t.TempDir(), dump(t, plane, "json")
	for _, command := range []string{
		"run --min-age 0 -o wide --store " + store, "run --min-age 0 -o json --reader dynamic --store " + store,
		"run --min-age 0 -o yaml --dry-run --prune", "run --min-age 0 -o html --dry-run", "run --min-age 0 -o csv --complete --from " + dumped,
		"explain secret/applied -n vault", "explain secret/released -n vault -o json", "explain namespace/vault -o json",
	} {
		if result := e2e.Run(
			t,
			plane.Env(),
			strings.Fields(command)...).Exits(
			t,
			0,
		); !strings.Contains(result.Stdout, "vault") ||
			leaks([]byte(result.Stdout+result.Stderr)) {
			t.Errorf("auditor %s shows a value, or nothing of the namespace", command)
		}
	}
	files := 0
	err := filepath.WalkDir(store, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if files++; leaks(data) {
			t.Errorf("%s holds a value", path)
		}
		return err
	})
	if err != nil || files == 0 {
		t.Errorf("searched %d files of the store: %v", files, err)
	}
}
