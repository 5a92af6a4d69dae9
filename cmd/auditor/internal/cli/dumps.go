package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/internal/date"
)

// dumps holds the flags that read files, or the demo, in place of a cluster.
type dumps struct {
	demo     bool
	paths    []string
	complete bool
	asOf     string
}

func (d *dumps) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&d.demo, "demo", false, "read a small built-in cluster that shows every check")
	flags.StringArrayVar(
		&d.paths,
		"from",
		nil,
		"read YAML or JSON from this file, folder or archive, or - for standard input, instead of a cluster",
	)
	flags.BoolVar(&d.complete, "complete", false, "the dump has every kind in every namespace, so treat an object that it lacks as deleted")
	flags.StringVar(&d.asOf, "as-of", "", "when the dump was taken (default its newest timestamp)")
}

// source returns nil for a live cluster.
func (d *dumps) source(cmd *cobra.Command, s *settings, run *audit.Options) (audit.Source, error) {
	if d.demo || len(d.paths) > 0 {
		live := slices.Concat(clusterFlags, []string{"as", "as-group", "fleet"})
		if err := refuseFlags(cmd, "--demo and --from contact no cluster", live...); err != nil {
			return nil, err
		}
	}
	switch {
	case d.demo && len(d.paths) > 0:
		return nil, errors.New("--demo and --from cannot be used together")
	case len(d.paths) == 0 && (cmd.Flags().Changed("complete") || cmd.Flags().Changed("as-of")):
		return nil, errors.New("--complete and --as-of describe a dump, so they need --from")
	case d.demo:
		return audit.Demo(), nil
	case len(d.paths) == 0:
		return nil, nil
	}
	tuneCollector(dumpPace)
	run.DumpRead = func() { tuneCollector(filePace) }
	options := audit.FileOptions{Stdin: cmd.InOrStdin(), Complete: d.complete}
	if d.asOf != "" {
		var err error
		if options.AsOf, err = date.Parse(d.asOf); err != nil {
			return nil, s.blame("as-of", err)
		}
	}
	return audit.Files(d.paths, options), nil
}
