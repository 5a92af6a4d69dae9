// Command compat fails if something that the last release promised is gone, or has changed so that its users break.
//
// It lists what this checkout offers, and compares that with the listing in the folder "released". Additions pass.
// With -renew, which is for a release, it then replaces that listing. Run it from the top of the checkout.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	releasedDir = "cmd/auditor/internal/compat/released"
	// namesFile has a line for each name that is not a Go name. Beside it, each public package has a file "PACKAGE.go.txt".
	namesFile = "names.txt"
	goSuffix  = ".go.txt"
)

// listing holds the content of each file, by name.
type listing map[string]string

func main() {
	renew := flag.Bool("renew", false, "once the check has passed, make this checkout the release to compare with")
	flag.Parse()
	if err := run(".", releasedDir, *renew); err != nil {
		fmt.Fprintln(os.Stderr, "compat:", err)
		os.Exit(1)
	}
}

func run(checkout, dir string, renew bool) error {
	released, err := readListing(dir)
	if err != nil {
		return err
	}
	if released[namesFile] == "" && !renew {
		return fmt.Errorf("%s holds no listing to compare with", dir)
	}
	code, err := loadCode(checkout)
	if err != nil {
		return err
	}
	names, err := listNames(checkout, code.public)
	if err != nil {
		return err
	}
	current := listing{namesFile: strings.Join(names, "\n") + "\n"}
	for _, pkg := range code.public {
		current[pkg.Name()+goSuffix] = declarations(pkg)
	}
	if found := breaks(released, current, code); len(found) > 0 {
		return fmt.Errorf("this checkout breaks users of the last release:\n  %s", strings.Join(found, "\n  "))
	}
	if renew {
		for file, content := range current {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o644))
		}
	}
	return err
}

func readListing(dir string) (listing, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := listing{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	return files, nil
}

func breaks(released, current listing, code *code) []string {
	var found []string
	offered := strings.Split(current[namesFile], "\n")
	for _, name := range strings.Split(released[namesFile], "\n") {
		if !slices.Contains(offered, name) {
			found = append(found, "gone: "+name)
		}
	}
	for file, before := range released {
		if pkg, isGo := strings.CutSuffix(file, goSuffix); isGo {
			for _, change := range incompatibleChanges(before, current[file], code.importer) {
				found = append(found, "Go package "+pkg+": "+change)
			}
		}
	}
	slices.Sort(found)
	return found
}
