package main

import (
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// declarations writes what a package exports as Go source with no function bodies, which people and apidiff can both read.
//
// apidiff does not look into a type of another package, and takes its move for a break. So a type of an internal package
// is written out as the package's own, under the name of its exported alias.
func declarations(pkg *types.Package) string {
	w := &writer{pkg: pkg, names: map[string]string{}, imports: map[string]bool{}, written: map[*types.TypeName]bool{}}
	exported := exportedObjects(pkg)
	for _, object := range slices.Backward(exported) {
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isType(object) && isInternal(named.Obj().Pkg().Path()) {
			w.names[types.TypeString(named, nil)] = object.Name()
		}
	}
	for _, object := range exported {
		w.object(object)
	}
	head := "package " + pkg.Name() + "\n\n"
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		head += fmt.Sprintf("import %q\n", path)
	}
	return head + w.out.String()
}

func exportedObjects(pkg *types.Package) []types.Object {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

func isType(object types.Object) bool {
	_, ok := object.(*types.TypeName)
	return ok
}

type writer struct {
	pkg *types.Package
	// names maps the full name of an internal type to its exported alias.
	names   map[string]string
	imports map[string]bool
	written map[*types.TypeName]bool
	// reached holds the types that a declaration has named, and that users cannot import.
	reached []*types.TypeName
	out     strings.Builder
}

func (w *writer) object(object types.Object) {
	switch name := object.Name(); object := object.(type) {
	case *types.Const:
		typed := w.spell(object.Type()) + " "
		if strings.HasPrefix(typed, "untyped ") {
			typed = ""
		}
		fmt.Fprintf(&w.out, "\nconst %s %s= %s\n", name, typed, object.Val().ExactString())
	case *types.Var:
		fmt.Fprintf(&w.out, "\nvar %s %s\n", name, w.spell(object.Type()))
	case *types.Func:
		fmt.Fprintf(&w.out, "\nfunc %s%s\n", name, w.signature(object))
	case *types.TypeName:
		if target := types.Unalias(object.Type()); w.spell(target) != name {
			fmt.Fprintf(&w.out, "\ntype %s = %s\n", name, w.spell(target))
		} else if named, ok := target.(*types.Named); ok {
			w.define(named.Obj())
		}
	}
	for len(w.reached) > 0 {
		next := w.reached[0]
		if w.reached = w.reached[1:]; !next.Exported() || next.Pkg() != w.pkg && w.names[next.Type().String()] == "" {
			w.define(next)
		}
	}
}

func (w *writer) define(object *types.TypeName) {
	if w.written[object] {
		return
	}
	w.written[object] = true
	t, name := object.Type(), w.spell(object.Type())
	if object.IsAlias() {
		fmt.Fprintf(&w.out, "\ntype %s = %s\n", name, w.spell(types.Unalias(t)))
		return
	}
	fmt.Fprintf(&w.out, "\ntype %s %s\n", name, w.body(t.Underlying()))
	if types.IsInterface(t) {
		return
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() {
			receiver := name
			if types.NewMethodSet(t).Lookup(f.Pkg(), f.Name()) == nil {
				receiver = "*" + name
			}
			fmt.Fprintf(&w.out, "func (%s) %s%s\n", receiver, f.Name(), w.signature(f))
		}
	}
}

// body leaves out what is private, but for its two effects on users: a struct that == refuses, an interface that they cannot implement.
func (w *writer) body(t types.Type) string {
	var lines string
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Embedded() {
				lines += "\t" + w.spell(field.Type()) + "\n"
			} else if field.Exported() {
				lines += "\t" + field.Name() + " " + w.spell(field.Type()) + "\n"
			}
		}
		if slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !f.Exported() && !types.Comparable(f.Type()) }) {
			lines += "\tnotComparable func()\n"
		}
		return "struct {\n" + lines + "}"
	case *types.Interface:
		for method := range t.Methods() {
			if method.Exported() {
				lines += "\t" + method.Name() + w.signature(method) + "\n"
			}
		}
		if slices.ContainsFunc(slices.Collect(t.Methods()), func(f *types.Func) bool { return !f.Exported() }) {
			lines += "\tsealed()\n"
		}
		return "interface {\n" + lines + "}"
	}
	return w.spell(t)
}

func (w *writer) signature(f *types.Func) string {
	return strings.TrimPrefix(w.spell(f.Type()), "func")
}

// fullName matches a name as spell's first step writes it: after its package's path, in guillemets.
var fullName = regexp.MustCompile(`«([^»]*)»\.(\w+)`)

// spell writes a type as the listing calls it.
func (w *writer) spell(t types.Type) string {
	packages := map[string]*types.Package{}
	text := types.TypeString(t, func(pkg *types.Package) string {
		packages[pkg.Path()] = pkg
		return "«" + pkg.Path() + "»"
	})
	return fullName.ReplaceAllStringFunc(text, func(match string) string {
		parts := fullName.FindStringSubmatch(match)
		pkg, name := packages[parts[1]], parts[2]
		if pkg != w.pkg && !isInternal(pkg.Path()) {
			w.imports[pkg.Path()] = true
			return pkg.Name() + "." + name
		}
		if object, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
			w.reached = append(w.reached, object)
		}
		if alias := w.names[pkg.Path()+"."+name]; alias != "" {
			return alias
		}
		if pkg != w.pkg { // Users cannot name it, so apidiff must not hold it to its name.
			return pkg.Name() + name
		}
		return name
	})
}
