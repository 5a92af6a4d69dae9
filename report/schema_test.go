package report_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"auditor/report"
)

const schemaPath = "../docs/report.schema.json"

func validate(t *testing.T, fragment, document string) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(schemaPath + fragment)
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

// The empty and sparse documents also show that no list is written as null.
func TestOutputFitsTheSchema(t *testing.T) {
	for _, r := range []*report.Report{{}, fixtureReport(), hostileReport(hostileText), populated[report.Report]("a", true)} {
		if err := validate(t, "", render(t, r, report.JSON, report.Options{})); err != nil {
			t.Error(err)
		}
	}
	for _, e := range []*report.Explanation{{}, populated[report.Explanation]("a", false), populated[report.Explanation]("a", true)} {
		if err := validate(t, "#/$defs/explanation", renderExplanation(t, e, report.JSON)); err != nil {
			t.Error(err)
		}
	}
}

func TestSchemaRejectsBrokenReports(t *testing.T) {
	good := render(t, fixtureReport(), report.JSON, report.Options{})
	for old, broken := range map[string]string{
		`"severity": "error"`: `"severity": "fatal"`, `"related": []`: `"related": null`, `"gaps": [`: `"gap": [`,
		`"schemaVersion": 1`: `"schemaVersion": 2`, `"startedAt": "`: `"startedAt": "x`,
	} {
		if validate(t, "", strings.Replace(good, old, broken, 1)) == nil {
			t.Errorf("the schema accepts %s", broken)
		}
	}
}

type schemaNode struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	Enum, Required       []string
	Items                *schemaNode
	AdditionalProperties *schemaNode
	Properties           map[string]*schemaNode
	Defs                 map[string]*schemaNode `json:"$defs"`
}

func TestSchemaMatchesTheTypes(t *testing.T) {
	data, err := os.ReadFile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	var root schemaNode
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	m := schemaMatcher{t, root.Defs, declaredConstants(t, "report.go", "severity.go")}
	m.match("report", reflect.TypeFor[report.Report](), &root)
	m.match("explanation", reflect.TypeFor[report.Explanation](), root.Defs["explanation"])
}

type schemaMatcher struct {
	t     *testing.T
	defs  map[string]*schemaNode
	enums map[string][]string
}

var schemaTypes = map[reflect.Kind]string{
	reflect.String: "string", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number", reflect.Bool: "boolean",
	reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
}

func (m schemaMatcher) match(path string, goType reflect.Type, node *schemaNode) {
	if node != nil && node.Ref != "" {
		node = m.defs[strings.TrimPrefix(node.Ref, "#/$defs/")]
	}
	switch kind := goType.Kind(); {
	case node == nil:
		m.t.Errorf("%s is missing from %s", path, schemaPath)
	case kind == reflect.Pointer:
		m.match(path, goType.Elem(), node)
	case goType == reflect.TypeFor[time.Time]():
		m.same(path+" format", []string{"string", "date-time"}, []string{node.Type, node.Format})
	case node.Type != schemaTypes[kind]:
		m.t.Errorf("%s is %s in Go and %q in the schema", path, goType, node.Type)
	case kind == reflect.Slice:
		m.match(path+"[]", goType.Elem(), node.Items)
	case kind == reflect.Map:
		m.match(path+".*", goType.Elem(), node.AdditionalProperties)
	case kind == reflect.Struct:
		m.matchFields(path, goType, node)
	case kind == reflect.String:
		m.same(path+" values", m.enums[goType.Name()], node.Enum)
	}
}

func (m schemaMatcher) matchFields(path string, goType reflect.Type, node *schemaNode) {
	var names, required []string
	for _, field := range reflect.VisibleFields(goType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		names = append(names, name)
		if !strings.Contains(options, "omit") {
			required = append(required, name)
		}
		m.match(path+"."+name, field.Type, node.Properties[name])
	}
	m.same(path+" fields", names, slices.Collect(maps.Keys(node.Properties)))
	m.same(path+" required fields", required, node.Required)
}

func (m schemaMatcher) same(what string, inGo, inSchema []string) {
	if !slices.Equal(slices.Sorted(slices.Values(inGo)), slices.Sorted(slices.Values(inSchema))) {
		m.t.Errorf("%s: Go has %q, and the schema %q", what, inGo, inSchema)
	}
}

// declaredConstants returns the values of the files' typed constants, by type, which reflection cannot see.
func declaredConstants(t *testing.T, files ...string) map[string][]string {
	t.Helper()
	values := map[string][]string{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			typeName, isNamed := spec.Type.(*ast.Ident)
			if literal, isLiteral := spec.Values[0].(*ast.BasicLit); isNamed && isLiteral {
				values[typeName.Name] = append(values[typeName.Name], strings.Trim(literal.Value, `"`))
			}
		}
	}
	return values
}
