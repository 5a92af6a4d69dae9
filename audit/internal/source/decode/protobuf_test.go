package decode

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"auditor/audit/internal/graph"
)

var sortedKinds = slices.SortedFunc(maps.Keys(typedKinds), func(a, b schema.GroupKind) int { return strings.Compare(a.Kind, b.Kind) })

// random returns an object of a kind with most of its fields set.
func random(kind schema.GroupKind, seed int64) message {
	object := typedKinds[kind].blank()
	var target any = object
	if secret, isSecret := object.(*tolerantSecret); isSecret {
		target = &secret.Secret
	}
	randfill.NewWithSeed(seed).NilChance(0.2).NumElements(1, 2).Funcs(
		func(s *string, c randfill.Continue) { *s = []string{"web", "db", "a.b", "x/y", ""}[c.Intn(5)] },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewQuantity(c.Int63n(1<<30), resource.BinarySI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.Parse([]string{"80", "http"}[c.Intn(2)]) },
		func(f *metav1.FieldsV1, _ randfill.Continue) {
			_ = f.UnmarshalJSON([]byte(`{"f:metadata":{"f:finalizers":{"v:\"web\"":{}}}}`))
		},
		func(m *metav1.Time, c randfill.Continue) { *m = metav1.Unix(c.Int63n(1<<31), 0) },
		func(m *metav1.MicroTime, c randfill.Continue) {
			*m = metav1.NewMicroTime(metav1.Unix(c.Int63n(1<<31), 0).Time)
		},
	).Fill(target)
	if secret, isSecret := target.(*corev1.Secret); isSecret {
		secret.StringData = nil // No server sends it.
	}
	if seed%4 != 0 {
		metaOf(object).DeletionTimestamp = nil
	}
	return target.(message)
}

func marshal(t testing.TB, object message) []byte {
	t.Helper()
	data, err := object.(interface{ Marshal() ([]byte, error) }).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A field that is dropped on the wire but read by a reducer would make the two paths differ.
func TestProtobufAndJSONGiveTheSameRecord(t *testing.T) {
	for _, kind := range sortedKinds {
		r, decoder := &graph.Resource{GroupKind: kind, Namespaced: true}, new(Decoder)
		for n := range int64(24) {
			seed := n / 2 // Each object follows another, and then its twin, whose containers are reused.
			object := random(kind, seed)
			if n%6 == 5 { // Equal containers name other objects in another namespace.
				metaOf(object).Namespace = "other"
			}
			text, err := json.Marshal(object)
			if err != nil {
				t.Fatal(err)
			}
			fromJSON, err := new(Decoder).JSON(r, typedKinds[kind].version, text)
			if err != nil {
				t.Fatalf("%s, seed %d: %v", kind, seed, err)
			}
			data := marshal(t, object)
			fromProtobuf, err := decoder.Protobuf(r, data)
			if err != nil {
				t.Fatalf("%s, seed %d: %v", kind, seed, err)
			}
			clear(data) // A reader reuses its buffer.
			if !reflect.DeepEqual(fromJSON, fromProtobuf) {
				t.Errorf(
					"%s, seed %d:\nJSON     %+v %+v\nprotobuf %+v %+v",
					kind,
					seed,
					*fromJSON.Traits,
					fromJSON.Body,
					*fromProtobuf.Traits,
					fromProtobuf.Body,
				)
			}
		}
	}
}

func TestARecordOutlastsTheMemoryThatItWasDecodedIn(t *testing.T) {
	for _, kind := range sortedKinds {
		r, decoder := &graph.Resource{GroupKind: kind, Namespaced: true}, new(Decoder)
		var got, want []*graph.Object
		for seed := range int64(8) {
			object := random(kind, seed)
			if configMap, is := object.(*corev1.ConfigMap); is {
				configMap.Data = map[string]string{graph.SpringLeaderPrefix + "role": "kept"}
			}
			data := marshal(t, object)
			alone, aloneErr := new(Decoder).Protobuf(r, slices.Clone(data))
			inTurn, inTurnErr := decoder.Protobuf(r, data)
			if err := errors.Join(aloneErr, inTurnErr); err != nil {
				t.Fatal(err)
			}
			clear(data)
			got, want = append(got, inTurn), append(want, alone)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("decoding one %s changed the record of another", kind)
		}
	}
}

// An aggregated API server need not use Kubernetes' own encoder.
func TestMetadataMayComeInAnyOrder(t *testing.T) {
	field := func(number protowire.Number, values ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(values...))
	}
	label := func(key, value string) []byte {
		return field(labelsField, field(2, []byte(value)), field(1, []byte(key)))
	}
	meta := field(metadataField, label("b", "old"), label("a", "1"), field(nameField, []byte("web")), label("b", "2"))
	data := field(dataField, field(1, []byte("key")), field(2, []byte("db")))
	for _, encoded := range [][]byte{slices.Concat(meta, data), slices.Concat(data, meta)} {
		o, err := new(Decoder).Protobuf(&graph.Resource{GroupKind: graph.ConfigMap}, encoded)
		want := graph.Pairs{{Key: "a", Value: "1"}, {Key: "b", Value: "2"}}
		if err != nil || o.Name != "web" || !o.Mentioned("db") || !slices.Equal(o.Labels, want) {
			t.Errorf("got %+v, %v", o, err)
		}
	}
}

func TestEveryUnwantedFieldExists(t *testing.T) {
	for message, fields := range unwanted {
		for _, name := range fields {
			if _, found := message.FieldByName(name); !found {
				t.Errorf("%s has no field %s", message, name)
			}
		}
	}
}

// clearUnwanted does to a decoded message what the filter should do to an encoded one.
func clearUnwanted(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			clearUnwanted(value.Elem())
		}
	case reflect.Slice:
		for i := range value.Len() {
			clearUnwanted(value.Index(i))
		}
	case reflect.Struct:
		for field, fieldValue := range value.Fields() {
			if slices.Contains(unwanted[value.Type()], field.Name) {
				fieldValue.SetZero()
			} else if field.Tag.Get("protobuf") != "" {
				clearUnwanted(fieldValue)
			}
		}
	default:
	}
}

// The filter may refuse a malformed message that the generated decoder lets through, but never reads one differently.
func FuzzFilterAgreesWithTheGeneratedDecoder(f *testing.F) {
	for i, kind := range sortedKinds {
		f.Add(uint8(i), marshal(f, random(kind, 1)))
	}
	f.Add(uint8(0), []byte{0x0a, 0xff})
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		kind := sortedKinds[int(which)%len(sortedKinds)]
		reader := typedKinds[kind]
		filtered, filterErr := reader.filter().Append(nil, data)
		_, _ = new(Decoder).Protobuf(&graph.Resource{GroupKind: kind}, data) // It must not panic.
		want, got := reader.blank(), reader.blank()
		if want.Unmarshal(data) != nil {
			return
		}
		if filterErr != nil {
			if _, err := reader.filter().Append(nil, marshal(t, want)); err != nil {
				t.Fatalf("a well-formed %s was refused: %v", kind, err)
			}
			return
		}
		if err := got.Unmarshal(filtered); err != nil {
			t.Fatalf("the filtered %s does not decode: %v", kind, err)
		}
		if clearUnwanted(reflect.ValueOf(want)); !reflect.DeepEqual(got, want) {
			t.Fatalf("filtered %s:\n got %v\nwant %v", kind, got, want)
		}
	})
}

func TestNoSecretTextIsKept(t *testing.T) {
	const canary = "hunter2-canary"
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "db", Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: canary, "note": canary}},
		Data:       map[string][]byte{"password": []byte(canary)},
	}
	o, err := new(Decoder).Protobuf(&graph.Resource{GroupKind: graph.Secret}, marshal(t, secret))
	if err != nil {
		t.Fatal(err)
	}
	if want := (graph.Pairs{{Key: "note"}}); !slices.Equal(o.Annotations, want) {
		t.Errorf("annotations are %v, want %v", o.Annotations, want)
	}
	if content := graph.DetailOf[graph.Content](o); !reflect.DeepEqual(content, &graph.Content{Entries: 1}) {
		t.Errorf("the body keeps %+v", content)
	}
	_, err = new(Decoder).JSON(&graph.Resource{GroupKind: graph.Secret}, "v1", []byte(`{"metadata":{"name":"db"},"data":987654321}`))
	if err == nil || strings.Contains(err.Error(), "987654321") || !strings.Contains(err.Error(), "data") {
		t.Errorf("the error should name the field and quote no value: %v", err)
	}
}

func TestRecordsThatShareTraitsStayDistinct(t *testing.T) {
	var decoder Decoder
	var records []*graph.Object
	for _, app := range []string{"web", "web", "db"} {
		pod := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "p", Labels: map[string]string{"app": app}}}
		o, err := decoder.Metadata(&graph.Resource{GroupKind: graph.Pod}, marshal(t, pod))
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, o)
	}
	if records[0].Traits != records[1].Traits || records[0].Labels.Get("app") != "web" || records[2].Labels.Get("app") != "db" {
		t.Errorf("labels are %v, %v and %v", records[0].Labels, records[1].Labels, records[2].Labels)
	}
}
