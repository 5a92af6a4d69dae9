package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// fleet holds the flags of a hub, which audits one of many clusters in each Pod of an Indexed Job.
type fleet struct {
	folder string
	index  string
}

func (f *fleet) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.folder, "fleet", "", "audit one of the kubeconfigs in this `folder`, under its file's name")
	cmd.Flags().StringVar(&f.index, "fleet-index", "", "which one, counting from 0 in name order (default $JOB_COMPLETION_INDEX)")
}

// names lists the folder's kubeconfigs in order. A mounted Secret has hidden entries too.
func (f *fleet) names() ([]string, error) {
	entries, err := os.ReadDir(f.folder)
	if err != nil {
		return nil, fmt.Errorf("read the fleet's kubeconfigs: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// member returns the name of the cluster to audit, and how to reach it.
func (f *fleet) member() (name string, server func() (*rest.Config, error), err error) {
	names, err := f.names()
	if err != nil {
		return "", nil, err
	}
	index, err := strconv.Atoi(cmp.Or(f.index, os.Getenv("JOB_COMPLETION_INDEX")))
	if err != nil {
		return "", nil, errors.New("--fleet needs a number in --fleet-index or JOB_COMPLETION_INDEX")
	}
	if index < 0 || index >= len(names) {
		return "", nil, fmt.Errorf("%s holds %d kubeconfigs, so none has the index %d", f.folder, len(names), index)
	}
	return names[index], func() (*rest.Config, error) {
		// Not the deferred loader: given an empty file, that would audit the hub under the member's name.
		rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: filepath.Join(f.folder, names[index])}
		loaded, err := rules.Load()
		if err != nil {
			return nil, fmt.Errorf("load the kubeconfig of %s: %w", names[index], err)
		}
		config, err := clientcmd.NewNonInteractiveClientConfig(*loaded, "", &clientcmd.ConfigOverrides{}, nil).ClientConfig()
		if err != nil {
			return nil, fmt.Errorf("load the kubeconfig of %s: %w", names[index], err)
		}
		return config, nil
	}, nil
}
