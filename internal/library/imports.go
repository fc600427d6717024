package library

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// importsOf returns what the module in dir imports, its tests aside. A file need not compile, and what cannot be read is left to the build.
func importsOf(dir string) (imports []string) {
	files := os.DirFS(dir)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || name == ".":
		case entry.IsDir() && (isIgnored(entry.Name()) || exists(dir, path.Join(name, "go.mod"))):
			return fs.SkipDir
		case path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && !isIgnored(entry.Name()):
			source, _ := fs.ReadFile(files, name)
			imports = append(imports, importsIn(source)...)
		}
		return nil
	})
	return imports
}

func isIgnored(name string) bool {
	return name[0] == '.' || name[0] == '_' || slices.Contains([]string{"vendor", "testdata", "node_modules"}, name)
}

func importsIn(source []byte) (imports []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly) // it returns all that it could parse
	for _, spec := range file.Imports {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			imports = append(imports, imported)
		}
	}
	return imports
}
