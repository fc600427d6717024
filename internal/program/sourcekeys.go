package program

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// Past these sizes a folder holds more than a program, and is not searched.
const (
	maxSearchedEntries = 20_000
	maxSearchedBytes   = 16 << 20
)

var errTooLarge = errors.New("the folder is too large to search")

// SearchSource finds the settings that the Go, JavaScript or TypeScript under dir reads.
// It finds nothing, rather than a part, if it cannot read it all.
func SearchSource(dir string) goal.SourceKeys {
	s := &keySearch{
		SourceKeys: goal.SourceKeys{Asked: map[string]bool{}, Quoted: map[string]bool{}},
		constants:  map[string][]string{}, askedByName: map[string]bool{},
	}
	folder, entries, size := os.DirFS(dir), 0, 0
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		entries++
		if err != nil || entries > maxSearchedEntries || size > maxSearchedBytes {
			return errors.Join(err, errTooLarge)
		}
		if entry.IsDir() && path != "." && isForeignFolder(path) {
			return fs.SkipDir
		}
		search := s.searcherFor(entry.Name())
		if search == nil || entry.IsDir() {
			return nil
		}
		if info, err := fs.Stat(folder, path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSearchedBytes {
			return errors.Join(err, errTooLarge)
		}
		text, err := fs.ReadFile(folder, path)
		size += len(text)
		search(text)
		return err
	})
	if err != nil {
		return goal.SourceKeys{}
	}
	for name, secret := range s.askedByName {
		for _, key := range s.constants[name] {
			s.ask(key, secret)
		}
	}
	return s.SourceKeys
}

func isForeignFolder(path string) bool {
	name := filepath.Base(path)
	others := []string{"purlin-sdk", "vendor", "node_modules", "testdata"}
	return path == "gen" || strings.HasPrefix(name, ".") || slices.Contains(others, name)
}

type keySearch struct {
	goal.SourceKeys
	// constants holds the strings that each name is given in any package, and
	// askedByName the names that stand for a key in a call.
	constants   map[string][]string
	askedByName map[string]bool
}

func (s *keySearch) ask(key string, secret bool) { s.Asked[key] = s.Asked[key] || secret }

func (s *keySearch) searcherFor(file string) func(text []byte) {
	switch filepath.Ext(file) {
	case ".go":
		if !strings.HasSuffix(file, "_test.go") {
			return s.searchGo
		}
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return s.searchScript
	}
	return nil
}

var (
	purlinReader = lazy.Regexp(`^(Require)?(Secret)?Config$`)
	pulumiReader = lazy.Regexp(`^(Get|Try|Require)(Secret)?(Bool|Int|Float64|Object)?$`)
	scriptReader = lazy.Regexp(`\.(?:get|require)(Secret)?(?:Boolean|Number|Object)?(?:<[^()]*>)?` +
		`\(\s*["'\x60]([^"'\x60\n]+)["'\x60]`)
	scriptString = lazy.Regexp(`["'\x60]([\w.:/-]+)["'\x60]`)
)

func (s *keySearch) searchGo(text []byte) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution) // the build reports mistakes
	usesPulumi := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return strings.Contains(spec.Path.Value, "/go/pulumi/config")
	})
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			if text, ok := stringOf(node); ok {
				s.Quoted[text] = true
			}
		case *ast.ValueSpec:
			for i, given := range node.Values[:min(len(node.Values), len(node.Names))] {
				if text, ok := stringOf(given); ok {
					s.constants[node.Names[i].Name] = append(s.constants[node.Names[i].Name], text)
				}
			}
		case *ast.CallExpr:
			s.searchCall(node, usesPulumi)
		}
		return true
	})
}

func (s *keySearch) searchCall(call *ast.CallExpr, usesPulumi bool) {
	var keys []ast.Expr
	function := lastName(call.Fun)
	switch {
	case purlinReader().MatchString(function) && len(call.Args) >= 2:
		keys = call.Args[1:2]
	case usesPulumi && pulumiReader().MatchString(function):
		keys = call.Args[:min(len(call.Args), 2)] // it may follow a context
	}
	secret := strings.Contains(function, "Secret")
	for _, key := range keys {
		if text, ok := stringOf(key); ok {
			s.ask(text, secret)
		} else if name := lastName(key); name != "" {
			s.askedByName[name] = s.askedByName[name] || secret
		}
	}
}

// lastName returns the X of X, pkg.X or pkg.X[T], or "".
func lastName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		return lastName(e.X)
	}
	return ""
}

func stringOf(expression ast.Expr) (string, bool) {
	literal, ok := expression.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

func (s *keySearch) searchScript(text []byte) {
	for _, match := range scriptString().FindAllSubmatch(text, -1) {
		s.Quoted[string(match[1])] = true
	}
	if !strings.Contains(string(text), "pulumi") {
		return
	}
	for _, match := range scriptReader().FindAllSubmatch(text, -1) {
		s.ask(string(match[2]), len(match[1]) > 0)
	}
}
