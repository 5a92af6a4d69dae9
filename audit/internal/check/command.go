package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/graph"
	"auditor/internal/shellwords"
)

func shell(words ...string) string { return shellwords.Join(words...) }

// target names an object as "resource/name", in which form a name that begins with a dash cannot become a flag.
func target(o *graph.Object) []string {
	resource := o.Resource.Name()
	if o.Resource.Builtin {
		resource = strings.ToLower(o.Resource.Kind)
	}
	if o.Namespace == "" {
		return []string{resource + "/" + o.Name}
	}
	return []string{resource + "/" + o.Name, "-n", o.Namespace}
}

func kubectl(o *graph.Object, verb string, flags ...string) string {
	return shell(slices.Concat([]string{"kubectl", verb}, target(o), flags)...)
}

func explainCommand(o *graph.Object) string {
	return shell(slices.Concat([]string{"auditor", "explain"}, target(o))...)
}

// operation is one step of a JSON patch.
type operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

func op[T string | bool](verb, path string, value T) operation {
	encoded, _ := json.Marshal(value) // Strings and booleans always encode.
	return operation{verb, path, encoded}
}

// patch gives a command that fails if the object was recreated, or if a "test" operation finds it changed.
func patch(o *graph.Object, operations ...operation) string {
	if o.UID != "" {
		operations = slices.Insert(operations, 0, op("test", "/metadata/uid", o.UID))
	}
	encoded, _ := json.Marshal(operations) // As in op.
	return kubectl(o, "patch", "--type=json", "-p", string(encoded))
}

// refPath locates a field of an owner reference, or with no field the whole of it.
func refPath(index int, field string) string {
	return strings.TrimSuffix(fmt.Sprintf("/metadata/ownerReferences/%d/%s", index, field), "/")
}

// setRef gives the operations that change one field of an owner reference.
func setRef[T string | bool](o *graph.Object, index int, field string, value T) []operation {
	return []operation{op("test", refPath(index, "uid"), o.Owners[index].UID), op("replace", refPath(index, field), value)}
}

// removeRefs gives the command that removes the owner references for which unwanted holds.
func removeRefs(o *graph.Object, unwanted func(index int) bool) string {
	var operations []operation
	for i, ref := range slices.Backward(o.Owners) { // From the end, so that no index shifts.
		if unwanted(i) {
			operations = append(operations, op("test", refPath(i, "uid"), ref.UID), operation{Op: "remove", Path: refPath(i, "")})
		}
	}
	return patch(o, operations...)
}

func removeFinalizer(o *graph.Object, finalizer string) string {
	path := fmt.Sprintf("/metadata/finalizers/%d", slices.Index(o.Finalizers, finalizer))
	return patch(o, op("test", path, finalizer), operation{Op: "remove", Path: path})
}
