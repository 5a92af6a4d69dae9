// Package dump streams the Kubernetes objects in YAML and JSON files.
//
// No error quotes a file's content, which may be a Secret's value.
package dump

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Document is one Kubernetes object.
type Document struct {
	// JSON is valid, and has apiVersion, kind and metadata.name. It lasts only as long as the visit.
	JSON []byte
	// Kind is spelled as the API does, if it is built in.
	APIVersion, Kind string
	// Origin is "file:line", or "file, item n" where a list is all on one line.
	Origin string
}

// Read calls visit for each object in the given files and folders, in order; the path "-" is stdin.
// An error from visit ends the reading and is returned as it is. A fault may come to light after some objects
// were visited, so on any error the caller must discard them.
func Read(ctx context.Context, paths []string, stdin io.Reader, visit func(Document) error) error {
	r := &reader{ctx: ctx, visit: visit, limits: defaultLimits}
	for _, path := range paths {
		if err := r.path(path, stdin); err != nil {
			return err
		}
	}
	return r.requireObjects(paths...)
}

// ReadBytes is [Read] for one file that is already in memory.
func ReadBytes(ctx context.Context, name string, content []byte, visit func(Document) error) error {
	r := &reader{ctx: ctx, visit: visit, limits: defaultLimits}
	if err := r.stream(name, bytes.NewReader(content)); err != nil {
		return err
	}
	return r.requireObjects(name)
}

type reader struct {
	// scratch holds the JSON of the object being visited.
	scratch []byte
	ctx     context.Context
	visit   func(Document) error
	limits  limits
	objects int
	// nesting counts the lists and arrays that are being unpacked.
	nesting int
}

const stdinName = "standard input"

func (r *reader) requireObjects(paths ...string) error {
	if r.objects > 0 {
		return nil
	}
	names := slices.Clone(paths)
	if i := slices.Index(names, "-"); i >= 0 {
		names[i] = stdinName
	}
	return fmt.Errorf("%s: no Kubernetes objects (expected the output of kubectl get -o yaml or -o json)",
		strings.Join(names, ", "))
}

func (r *reader) path(path string, stdin io.Reader) error {
	if path == "-" {
		return r.stdin(stdin)
	}
	info, err := os.Stat(path)
	if err != nil {
		return fileError(path, err)
	}
	if info.IsDir() {
		return r.folder(path, map[string]bool{})
	}
	return r.file(path)
}

// stdin reads through a pipe, so that cancellation ends the wait for a writer that never writes.
func (r *reader) stdin(stdin io.Reader) error {
	if stdin == nil {
		return errors.New(stdinName + " is not available")
	}
	out, in := io.Pipe()
	defer out.Close()
	defer context.AfterFunc(r.ctx, func() { in.CloseWithError(r.ctx.Err()) })()
	go func() {
		_, err := io.Copy(in, stdin)
		in.CloseWithError(err)
	}()
	return r.stream(stdinName, out)
}

func (r *reader) file(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fileError(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > r.limits.file {
		return fileError(path, r.limits.fileTooLarge())
	}
	return r.stream(path, file)
}

// folder reads a tree in name order. seen holds real paths, so that links neither loop nor repeat a file.
func (r *reader) folder(dir string, seen map[string]bool) error {
	if first, err := firstVisit(dir, seen); !first {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fileError(dir, err)
	}
	for _, entry := range entries {
		// Hidden entries belong to tools: .git, editors' lock files, macOS's ._ files.
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := r.entry(filepath.Join(dir, entry.Name()), seen); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) entry(path string, seen map[string]bool) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return r.folder(path, seen)
	case err != nil && (isDumpName(path) || errors.Is(err, fs.ErrPermission)):
		return fileError(path, err)
	case !isDumpName(path) || !info.Mode().IsRegular():
		return nil
	}
	if first, err := firstVisit(path, seen); !first {
		return err
	}
	return r.file(path)
}

func firstVisit(path string, seen map[string]bool) (bool, error) {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return false, fileError(path, err)
	}
	first := !seen[resolved]
	seen[resolved] = true
	return first, nil
}

func isDumpName(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonl", ".ndjson"}, extension)
}

func fileError(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
