// Package wiring has a project's program call a function that an adoption has written.
package wiring

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
)

// MainFile is the file that a new project has its program in.
const MainFile = "main.go"

const (
	runtimePath  = "github.com/purlin-iac/purlin"
	programStart = "func program(ctx *purlin.Context) error {\n"
	bareMain     = "package main\n\nimport \"" + runtimePath + "\"\n\nfunc main() { purlin.Run(program) }\n\n" +
		programStart + "\treturn nil\n}\n"
)

// Program is the source of a project's main package.
type Program struct {
	// Defined holds the names at the top of the package, and Used those that its functions mention.
	Defined, Used map[string]bool

	files []sourceFile
	set   *token.FileSet
}

type sourceFile struct {
	name, text string
	syntax     *ast.File
}

// Read parses the program in dir.
func Read(dir string) (*Program, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	p := &Program{Defined: map[string]bool{}, Used: map[string]bool{}, set: token.NewFileSet()}
	for _, entry := range entries {
		if entry.IsDir() || !isProgramFile(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path) // byte for byte, as the compiler does, since an edit must keep the rest
		if err != nil {
			return nil, err
		}
		syntax, err := parser.ParseFile(p.set, path, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, &diag.Error{Cause: err, Next: "mend the program, and run this again"}
		}
		p.files = append(p.files, sourceFile{entry.Name(), string(text), syntax})
		p.noteNames(syntax)
	}
	return p, nil
}

// isProgramFile reports whether go build would read a file of this name.
func isProgramFile(name string) bool {
	ignored := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_test.go")
	return filepath.Ext(name) == ".go" && !ignored
}

func (p *Program) noteNames(file *ast.File) {
	definitions := map[*ast.Ident]bool{}
	for _, name := range topNames(file) {
		p.Defined[name.Name], definitions[name] = true, true
	}
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok && !definitions[name] {
			p.Used[name.Name] = true
		}
	}
}

func topNames(file *ast.File) (names []*ast.Ident) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
			names = append(names, function.Name)
		}
		group, ok := declaration.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

// Text returns that of one of the files, or "" if there is none of that name.
func (p *Program) Text(name string) string {
	for _, file := range p.files {
		if file.name == name {
			return file.text
		}
	}
	return ""
}

// Calls reports whether the program calls a function by its name alone.
func (p *Program) Calls(function string) bool {
	for _, file := range p.files {
		for node := range ast.Preorder(file.syntax) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == function {
				return true
			}
		}
	}
	return false
}

// Call returns the lines that call a function, indented for the top of another.
func Call(function string) string { return callWith(function, "ctx") }

func callWith(function, context string) string {
	return "\t" + strings.ReplaceAll(strings.TrimSuffix(codegen.Checked(function+"("+context+")"), "\n"), "\n", "\n\t") + "\n"
}

// Edit is the new text of one of the program's files.
type Edit struct{ File, Text string }

// IntoStarter adds a call to the main file, if nobody but Purlin has written in it. The
// sample resources of a new project go, unless the stack may have them.
func (p *Program) IntoStarter(starter, function string, stackIsEmpty bool) (Edit, bool) {
	text := strings.ReplaceAll(strings.TrimPrefix(p.Text(MainFile), "\ufeff"), "\r\n", "\n")
	head, body, _ := strings.Cut(text, programStart)
	anyCall := strings.Replace(regexp.QuoteMeta(Call("NAME")), "NAME", `(?:deployment|adopted)\w*`, 1)
	calls := regexp.MustCompile(`^(?:` + anyCall + `)*`).FindString(body)
	rest := head + programStart + body[len(calls):]
	if rest != starter && rest != bareMain {
		return Edit{}, false
	}
	if stackIsEmpty {
		rest = bareMain
	}
	return Edit{MainFile, strings.Replace(rest, programStart, programStart+calls+Call(function), 1)}, true
}

// IntoRun adds a call to the start of the function that is given to purlin.Run, and changes no other byte.
func (p *Program) IntoRun(function string) (Edit, bool) {
	var found []Edit
	for _, file := range p.files {
		for node := range ast.Preorder(file.syntax) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !isRun(file.syntax, call) {
				continue
			}
			edit, ok := p.intoArgument(file, call.Args[0], function)
			if !ok {
				return Edit{}, false
			}
			found = append(found, edit)
		}
	}
	if len(found) != 1 {
		return Edit{}, false
	}
	return found[0], true
}

func isRun(file *ast.File, call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || selector.Sel.Name != "Run" || len(call.Args) != 1 {
		return false
	}
	local := "purlin"
	for _, spec := range file.Imports {
		if spec.Name != nil && spec.Path.Value == strconv.Quote(runtimePath) {
			local = spec.Name.Name
		}
	}
	pkg, ok := selector.X.(*ast.Ident)
	return ok && pkg.Name == local
}

func (p *Program) intoArgument(caller sourceFile, argument ast.Expr, function string) (Edit, bool) {
	if literal, ok := argument.(*ast.FuncLit); ok {
		return p.insert(caller, literal.Type, literal.Body, function)
	}
	name, ok := argument.(*ast.Ident)
	if !ok {
		return Edit{}, false
	}
	for _, file := range p.files {
		for _, declaration := range file.syntax.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name == name.Name && f.Body != nil {
				return p.insert(file, f.Type, f.Body, function)
			}
		}
	}
	return Edit{}, false
}

// insert puts the call on lines of its own at the top of a function, with the file's indentation and line ends.
func (p *Program) insert(file sourceFile, signature *ast.FuncType, body *ast.BlockStmt, function string) (Edit, bool) {
	parameters := signature.Params.List
	if len(parameters) != 1 || len(parameters[0].Names) != 1 || parameters[0].Names[0].Name == "_" {
		return Edit{}, false
	}
	at := p.set.File(body.Lbrace).Offset(body.Lbrace) + 1
	line := file.text[strings.LastIndex(file.text[:at], "\n")+1 : at]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if last := lastAdoptionCall(body); last != nil { // the new function may use what those declare
		at = p.set.File(last.End()).Offset(last.End())
	}
	var added string
	for callLine := range strings.Lines(callWith(function, parameters[0].Names[0].Name)) {
		added += indent + callLine
	}
	rest, _, _ := strings.Cut(file.text[at:], "\n")
	if trimmed := strings.TrimSpace(rest); trimmed == "" || strings.HasPrefix(trimmed, "//") {
		at += len(rest) + 1
	} else {
		added = "\n" + added
	}
	if strings.Contains(file.text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return Edit{file.name, file.text[:at] + added + file.text[at:]}, true
}
