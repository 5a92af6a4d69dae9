package main

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"auditor/cmd/auditor/internal/cli"
	"auditor/cmd/auditor/internal/trigger"
	"auditor/internal/metrics"
	"auditor/report"
)

// listNames returns a line for each command, flag, config key, JSON field, metric and chart value. What can be added
// to a name without harm, such as a flag's short form, has a line of its own.
func listNames(checkout string, public []*types.Package) ([]string, error) {
	scratch, err := os.MkdirTemp("", "compat")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	config, configErr := configKeys(filepath.Join(scratch, "config.yaml"), nil)
	series, metricsErr := metricNames()
	chart, chartErr := chartValues(filepath.Join(checkout, "charts/auditor/values.schema.json"))
	names := slices.Concat(commands(cli.NewRoot("auditor")), config, jsonFields(public), series, chart)
	slices.Sort(names)
	return slices.Compact(names), errors.Join(configErr, metricsErr, chartErr)
}

func commands(cmd *cobra.Command) []string {
	cmd.InitDefaultVersionFlag()
	path := cmd.CommandPath()
	names := []string{"command " + path}
	add := func(flag *pflag.Flag) {
		names = append(names, fmt.Sprintf("flag %s --%s (%s)", path, flag.Name, flag.Value.Type()))
		if flag.Shorthand != "" {
			names = append(names, fmt.Sprintf("flag %s --%s, also -%s", path, flag.Name, flag.Shorthand))
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	for _, child := range cmd.Commands() {
		names = append(names, commands(child)...)
	}
	return names
}

// noKey is like no real key, so that the command answers it with all those that it takes.
const noKey = "qqqqqqqqqqqqqqqq"

var validKeys = regexp.MustCompile(`unknown key "` + noKey + `" in .*; use one of (.*)`)

// configKeys asks the command itself which keys it takes under parents, and so needs no list of the file's sections.
func configKeys(file string, parents []string) ([]string, error) {
	content := "{" + noKey + ": 1}"
	for _, parent := range slices.Backward(parents) {
		content = "{" + parent + ": " + content + "}"
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		return nil, err
	}
	root := cli.NewRoot("auditor")
	root.SetArgs([]string{"run", "--demo", "--config", file})
	root.SetOut(io.Discard)
	refusal := root.Execute()
	match := validKeys.FindStringSubmatch(fmt.Sprint(refusal))
	switch {
	case match == nil && len(parents) == 0:
		return nil, errors.Join(errors.New("auditor did not answer an unknown config key with the valid ones"), refusal)
	case match == nil:
		return nil, nil
	}
	var names []string
	for key := range strings.SplitSeq(match[1], ", ") {
		path := append(slices.Clone(parents), key)
		below, err := configKeys(file, path)
		if err != nil {
			return nil, err
		}
		names = append(append(names, "config "+strings.Join(path, ".")), below...)
	}
	return names, nil
}

// jsonFields reads the tags of exported structs, which apidiff ignores. It is apidiff that holds the fields' types.
func jsonFields(public []*types.Package) []string {
	var names []string
	for _, pkg := range public {
		for _, object := range exportedObjects(pkg) {
			if isType(object) {
				names = append(names, taggedFields("json "+pkg.Name()+"."+object.Name(), object.Type())...)
			}
		}
	}
	return names
}

func taggedFields(owner string, t types.Type) (names []string) {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		switch name, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); {
		case name == "" && fields.Field(i).Embedded():
			names = append(names, taggedFields(owner, fields.Field(i).Type())...)
		case name == "" || name == "-":
		case strings.Contains(options, "omit"):
			names = append(names, owner+" "+name)
		default:
			names = append(names, owner+" "+name, owner+" "+name+", never omitted")
		}
	}
	return names
}

// metricNames gathers what /metrics shows after a run that succeeded.
func metricNames() ([]string, error) {
	var recorder metrics.Recorder
	recorder.Record(metrics.Run{Cluster: "any", Report: &report.Report{}})
	families, err := prometheus.Gatherers{&recorder, trigger.SampleMetrics()}.Gather()
	var names []string
	for _, family := range families {
		name := "metric " + family.GetName()
		names = append(names, name+" ("+strings.ToLower(family.GetType().String())+")")
		for _, label := range family.GetMetric()[0].GetLabel() {
			names = append(names, name+", label "+label.GetName())
		}
	}
	return names, err
}
