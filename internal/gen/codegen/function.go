package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// mostInPart bounds the resources of one Go function. The compiler's time grows faster than a function does.
const mostInPart = 40

// Function is a function of package main that declares several resources. If they are
// many, or lie in other files, it calls methods that do.
type Function struct {
	Name, Doc string
	File      string
	// OnlyStack, if set, is the one stack that has the resources.
	OnlyStack string
	// Resources come after those that they refer to. Their Taken is not used.
	Resources []Linked
	Exports   []Export
	Taken     []string // as in Declaration
	// Reserved are the names that the package has at its top already.
	Reserved map[string]bool
}

// Export is an output of the stack.
type Export struct {
	Name  string
	Value value.Value
	Links map[string][]Piece // as in Linked
}

// Source is gofmt-clean code for a user's program.
type Source struct {
	Files map[string][]byte
	// Secrets are the settings that it reads in place of secret inputs, by key.
	Secrets value.Object
}

// ResourceError is why one of a Function's resources has no code.
type ResourceError struct {
	Index int
	Name  string
	Err   error
}

func (e *ResourceError) Error() string { return strconv.Quote(e.Name) + ": " + e.Err.Error() }

// function is a Function in the making.
type function struct {
	*snippet
	Function
	files     map[string]*file
	parts     []*part
	partOf    []*part // by resource
	current   *part   // nil in the function itself, unless that is the only part
	variables []string
	// used holds the resources whose variables are read, and shared those that are read in another part.
	used, shared map[int]bool
}

// part is a run of resources that one Go function declares.
type part struct {
	name, file string
	first, end int
}

// DeclareAll is Declare for a whole function, in files of its own. Its error holds a ResourceError for each resource to blame.
func DeclareAll(req Request, f Function) (Source, error) {
	t, err := newTree(req)
	if err != nil {
		return Source{}, err
	}
	w := &function{snippet: newSnippet(t), Function: f, files: map[string]*file{}, used: map[int]bool{}, shared: map[int]bool{}}
	w.variables = nameVariables(t, f.Resources)
	w.divide()
	calls := make([]string, len(f.Resources))
	var problems []error
	for i, r := range f.Resources {
		w.enter(w.partOf[i].file, w.partOf[i])
		if calls[i], err = w.linkedCall(r); err != nil {
			problems = append(problems, &ResourceError{Index: i, Name: r.Name, Err: err})
		}
	}
	if len(problems) > 0 {
		return Source{}, errors.Join(problems...)
	}
	if w.isWhole() {
		w.writeWhole(calls)
	} else {
		w.writeParts(calls)
	}
	return w.source()
}

// divide starts a new part wherever the file changes, or a part is full.
func (w *function) divide() {
	names := map[string]bool{}
	var last *part
	for i, r := range w.Resources {
		file := cmp.Or(r.File, w.File)
		if last == nil || last.file != file || i-last.first == mostInPart {
			name := "declare" + capital(Identifier(strings.TrimSuffix(file, ".go")))
			if token, ok := schema.ParseToken(r.Token); ok && names[name] {
				name += exported(token.Name)
			}
			last = &part{name: numbered(name, func(name string) bool { return names[name] }), file: file, first: i}
			names[last.name], w.parts = true, append(w.parts, last)
		}
		last.end, w.partOf = i+1, append(w.partOf, last)
	}
}

// isWhole reports whether the function declares all the resources itself.
func (w *function) isWhole() bool { return len(w.parts) == 1 && w.parts[0].file == w.File }

// enter goes on writing in a file.
func (w *function) enter(name string, current *part) {
	if w.files[name] == nil {
		w.files[name] = &file{tree: w.tree, imports: map[string]string{}, usesRuntime: true, reserved: w.Reserved}
	}
	w.file, w.current = w.files[name], current
}

// variable returns the code that stands for a resource in the current part.
func (w *function) variable(i int) string {
	if w.partOf[i] == w.current {
		return w.variables[i]
	}
	return "r." + w.variables[i]
}

func (w *function) markUsed(i int) {
	w.used[i] = true
	if w.partOf[i] != w.current {
		w.shared[i] = true
	}
}

func (w *function) writeWhole(calls []string) {
	w.enter(w.File, w.parts[0])
	exports := w.exports()
	w.writeFunction(w.statements(w.parts[0], calls) + exports)
}

func (w *function) writeParts(calls []string) {
	w.enter(w.File, nil)
	exports := w.exports()
	holder := numbered(w.Function.Name+"Resources", func(name string) bool { return w.Reserved[name] })
	body := "var r " + holder + "\n"
	for _, p := range w.parts {
		body += Checked("r." + p.name + "(ctx)")
	}
	w.writeFunction(body + "\n" + exports)
	w.printf("\n// %s holds those that are used outside the function that declares them.\ntype %[1]s struct {", holder)
	for _, i := range slices.Sorted(maps.Keys(w.shared)) {
		w.printf("\n%s *%s", w.variables[i], w.goType(w.Resources[i]))
	}
	w.printf("}\n")
	for _, p := range w.parts {
		w.enter(p.file, p)
		w.printf("\nfunc (r *%s) %s(ctx *purlin.Context) error {\n%sreturn nil\n}\n", holder, p.name, w.statements(p, calls))
	}
}

func (w *function) writeFunction(body string) {
	if w.OnlyStack != "" {
		body = fmt.Sprintf("if ctx.Stack() != %q {\nreturn nil // the project's other stacks do not have them\n}\n\n", w.OnlyStack) + body
	}
	w.printf("%sfunc %s(ctx *purlin.Context) error {\n%sreturn nil\n}\n", comment(w.Doc), w.Function.Name, body)
}

func (w *function) statements(p *part, calls []string) string {
	var body strings.Builder
	for i := p.first; i < p.end; i++ {
		variable := "_"
		if w.used[i] {
			variable = w.variables[i]
		}
		body.WriteString(assigned(variable, calls[i]))
		if w.shared[i] {
			fmt.Fprintf(&body, "r.%s = %[1]s\n", variable)
		}
		body.WriteString("\n")
	}
	return body.String()
}

func (w *function) exports() string {
	var body strings.Builder
	for _, export := range w.Exports {
		w.Declaration = Declaration{Name: "output " + export.Name, Taken: w.Function.Taken}
		w.follow(export.Links, map[int]bool{})
		fmt.Fprintf(&body, "ctx.Export(%q, %s)\n", export.Name, w.freeForm(nil, export.Value))
	}
	return body.String()
}

func (w *function) source() (Source, error) {
	source := Source{Files: map[string][]byte{}, Secrets: w.secrets}
	for name, f := range w.files {
		text, err := format.Source(append([]byte("package main\n\n"+f.importBlock()), f.body.Bytes()...))
		if err != nil {
			return Source{}, fmt.Errorf("the code for %s: %w", name, err)
		}
		source.Files[name] = text
	}
	return source, nil
}
