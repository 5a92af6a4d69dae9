package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// code is the checkout as the compiler sees it.
type code struct {
	public   []*types.Package
	importer types.Importer
}

func loadCode(checkout string) (*code, error) {
	// Only what users can import is compiled.
	paths, err := goList(checkout, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, isInternal)
	compiled, err := goList(checkout, append([]string{"-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}"}, paths...)...)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, line := range compiled {
		path, file, _ := strings.Cut(line, "=")
		files[path] = file
	}
	c := &code{importer: importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[path])
	})}
	for _, path := range paths {
		pkg, err := c.importer.Import(path)
		if err != nil {
			return nil, err
		}
		c.public = append(c.public, pkg)
	}
	return c, nil
}

func goList(dir string, args ...string) (lines []string, err error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// incompatibleChanges compares two results of [declarations].
func incompatibleChanges(before, after string, imports types.Importer) []string {
	if after == "" {
		return []string{"removed"}
	}
	old, err := typeCheck(before, imports)
	if err != nil {
		return []string{"the released declarations no longer compile: " + err.Error()}
	}
	current, err := typeCheck(after, imports)
	if err != nil {
		return []string{"its declarations cannot be listed: " + err.Error()}
	}
	var found []string
	for _, change := range apidiff.Changes(old, current).Changes {
		if !change.Compatible {
			found = append(found, change.Message)
		}
	}
	return found
}

func typeCheck(source string, imports types.Importer) (*types.Package, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, 0)
	if err != nil {
		return nil, err
	}
	config := &types.Config{Importer: imports, IgnoreFuncBodies: true}
	return config.Check(file.Name.Name, positions, []*ast.File{file}, nil)
}
