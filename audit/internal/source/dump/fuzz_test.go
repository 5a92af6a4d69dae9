package dump

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// FuzzRead holds the streaming paths to the whole-document ones. Streaming may refuse more, but never differ.
func FuzzRead(f *testing.F) {
	for _, form := range forms {
		f.Add([]byte(form.text))
	}
	for _, fault := range faults {
		if len(fault.text) < 400 && !strings.Contains(fault.text, "&a") { // Cycles are slow seeds.
			f.Add([]byte(fault.text))
		}
	}
	f.Fuzz(checkPathsAgree)
}

// TestPathsAgreeOnShuffledLines reaches the splitter's corners sooner than changes to single bytes do.
func TestPathsAgreeOnShuffledLines(t *testing.T) {
	var texts [][]string
	odd := []string{
		"items:\n",
		"-\n",
		"- \"\n",
		"\"\n",
		"- [\n",
		"]\n",
		"  a: |+\n",
		"\n",
		"? a\n",
		": b\n",
		"&a\n",
		"<<: {a: b}\n",
		"\t\n",
		"-\tc\n",
	}
	for _, name := range slices.Sorted(maps.Keys(forms)) {
		lines := slices.Collect(strings.Lines(forms[name].text))
		texts, odd = append(texts, lines), append(odd, lines...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		lines := slices.Clone(texts[random.IntN(len(texts))])
		for range 1 + random.IntN(3) {
			switch i := random.IntN(len(lines)); random.IntN(4) {
			case 0:
				lines[i] = ""
			case 1:
				lines[i] = " " + lines[i]
			default:
				lines = slices.Insert(lines, i, odd[random.IntN(len(odd))])
			}
		}
		checkPathsAgree(t, []byte(strings.Join(lines, "")))
	}
}

func checkPathsAgree(t *testing.T, text []byte) {
	whole, wholeErr := readWith(defaultLimits, bytes.NewReader(text))
	parts, partsErr := readWith(streamed, bytes.NewReader(text))
	for _, err := range []error{wholeErr, partsErr} {
		if err != nil && (!strings.HasPrefix(err.Error(), "f") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("the error is not one line that names the file: %q", err)
		}
	}
	checkValid(t, whole)
	if partsErr != nil {
		return
	}
	if diff := cmp.Diff(contents(whole), contents(parts)); diff != "" {
		t.Errorf("%q: whole (%v) and streamed differ:\n%s", text, wholeErr, diff)
	}
}

func checkValid(t *testing.T, documents []Document) {
	t.Helper()
	for _, d := range documents {
		if !json.Valid(d.JSON) || d.Kind == "" || d.APIVersion == "" {
			t.Errorf("invalid document %s", d.JSON)
		}
	}
}

func contents(documents []Document) (all []string) {
	for _, d := range documents {
		all = append(all, string(d.JSON))
	}
	return all
}

const benchmarkPod = `{"apiVersion":"v1","kind":"Pod","metadata":{"creationTimestamp":"2027-06-30T12:00:00Z",
"labels":{"app":"web","pod-template-hash":"5d8f7c9b64"},"name":"web-5d8f7c9b64-x2x9k","namespace":"shop",
"ownerReferences":[{"apiVersion":"apps/v1","blockOwnerDeletion":true,"controller":true,"kind":"ReplicaSet",
"name":"web-5d8f7c9b64","uid":"0b0c7d0e-6d51-4c0b-9d5e-3f1f1f0a7c11"}],"resourceVersion":"48213",
"uid":"7a1e2f9c-0f4b-4f0e-8a55-1c2d3e4f5a6b"},"spec":{"containers":[{"env":[{"name":"MODE","value":"live"}],
"image":"example.com/web:1.4.2","name":"web","ports":[{"containerPort":8080,"protocol":"TCP"}],
"resources":{"requests":{"cpu":"100m","memory":"128Mi"}},"volumeMounts":[{"mountPath":"/etc/web","name":"config"}]}],
"restartPolicy":"Always","volumes":[{"configMap":{"defaultMode":420,"name":"web"},"name":"config"}]},
"status":{"phase":"Running","qosClass":"Burstable"}}`

func BenchmarkRead(b *testing.B) {
	const objects = 10_000
	list := []byte(`{"apiVersion":"v1","items":[` + strings.Repeat(benchmarkPod+",", objects-1) + benchmarkPod + `],"kind":"List"}`)
	var indented bytes.Buffer
	if err := json.Indent(&indented, list, "", "    "); err != nil {
		b.Fatal(err)
	}
	item, err := yaml.JSONToYAML([]byte("[" + benchmarkPod + "]"))
	if err != nil {
		b.Fatal(err)
	}
	for name, text := range map[string]string{
		"json": indented.String(),
		"yaml": "apiVersion: v1\nitems:\n" + strings.Repeat(string(item), objects) + "kind: List\n",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r := &reader{ctx: b.Context(), limits: defaultLimits, visit: func(Document) error { return nil }}
				f := r.begin("f", "f")
				if err := r.stream(f, strings.NewReader(text)); err != nil || f.objects != objects {
					b.Fatal(f.objects, err)
				}
			}
		})
	}
}
