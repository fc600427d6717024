package manual

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

// compile builds every Go block of the pages, each as a package of one module, and returns the compiler's complaints.
func (s *site) compile(t *testing.T, pages []*page) string {
	dir := t.TempDir()
	// The project's own requirements select the same packages as its build did, which are then in the cache.
	goMod := strings.Replace(read(t, filepath.Join(s.root, "go.mod")), "module "+module, "module hello", 1)
	write(t, filepath.Join(dir, "go.mod"), fmt.Sprintf("%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", goMod, module, s.root))
	write(t, filepath.Join(dir, "go.sum"), read(t, filepath.Join(s.root, "go.sum")))
	write(t, filepath.Join(dir, "purlin.yaml"), "name: hello\n")
	if output, err := s.shell(t, dir, "purlin add --facts-only "+strings.Join(strings.Fields(s.given["types"]), " ")); err != nil {
		t.Fatal(output)
	}
	for i, p := range pages {
		for _, b := range p.blocks {
			if b.info != "go" {
				continue
			}
			folder := filepath.Join(dir, "blocks", fmt.Sprint(i, "-", b.line))
			write(t, filepath.Join(folder, "block.go"), s.wrap(b))
			if strings.HasPrefix(b.code, "//go:embed gen/") {
				write(t, filepath.Join(folder, "gen/google/compute/v1/purlin-schema.json"),
					read(t, filepath.Join(dir, "gen/google/compute/v1/purlin-schema.json")))
			} else {
				write(t, filepath.Join(folder, "given.go"), s.withImports(s.given[filepath.Base(p.path)+".go"]))
			}
		}
	}
	output, err := s.shell(t, dir, "go build ./blocks/...")
	if err != nil {
		return fmt.Sprintln(output, err)
	}
	return ""
}

// wrap makes a file of a whole program, of declarations or of statements. Errors keep the page's line numbers.
func (s *site) wrap(b block) string {
	position := fmt.Sprintf("\n//line %s:%d\n", b.path, b.line)
	if strings.Contains("\n"+b.code, "\npackage main\n") {
		return position + strings.Replace(b.code, "package main\n", "package block\n", 1) // which spares a link
	}
	if _, err := parser.ParseFile(token.NewFileSet(), "", "package block\n"+b.code, 0); err == nil {
		return s.withImports(position + b.code)
	}
	return s.withImports("func _() error {" + position + b.code + uses(b.code) + "return nil\n}\n")
}

// uses returns a use of each variable that the statements declare, as a fragment may stop short of one.
func uses(statements string) (code string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package block\nfunc _() {\n"+statements+"}", 0)
	if err != nil {
		return "" // the compiler says it better
	}
	for _, statement := range file.Decls[0].(*ast.FuncDecl).Body.List {
		if assign, ok := statement.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
			for _, left := range assign.Lhs {
				if name, ok := left.(*ast.Ident); ok && name.Name != "_" {
					code += "_ = " + name.Name + "\n"
				}
			}
		}
	}
	return code
}

// withImports puts a package clause before the code, and imports of the packages that it names.
func (s *site) withImports(code string) string {
	head := "package block\n"
	named := map[string]bool{}
	// Of code that does not parse, as much is returned as does.
	file, _ := parser.ParseFile(token.NewFileSet(), "", head+code, 0)
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			named[types.ExprString(selector.X)] = true
		}
		return true
	})
	for line := range strings.Lines(s.given["imports"]) {
		if name, _, _ := strings.Cut(line, " "); named[name] {
			head += "import " + line
		}
	}
	return head + code
}
