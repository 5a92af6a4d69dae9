package main

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// chartValues reads the chart's schema, since Helm refuses any value that is not in it.
func chartValues(file string) ([]string, error) {
	schema, err := jsonschema.NewCompiler().Compile(file)
	if err != nil {
		return nil, err
	}
	var names []string
	for key, value := range schema.Properties {
		names = append(names, describe("chart "+key, value)...)
	}
	return names, nil
}

// describe lists a value, the types and choices that it takes, and the values within it.
func describe(name string, schema *jsonschema.Schema) []string {
	names := []string{name}
	if schema.Types != nil {
		for _, kind := range schema.Types.ToStrings() {
			names = append(names, name+" ("+kind+")")
		}
	}
	if schema.Enum != nil {
		for _, choice := range schema.Enum.Values {
			names = append(names, fmt.Sprintf("%s = %#v", name, choice))
		}
	}
	if schema.Ref != nil {
		names = append(names, describe(name, schema.Ref)...)
	}
	for _, part := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		names = append(names, describe(name, part)...)
	}
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		names = append(names, describe(name+"[]", items)...)
	}
	for key, value := range schema.Properties {
		names = append(names, describe(name+"."+key, value)...)
	}
	return names
}
