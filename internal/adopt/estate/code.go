package estate

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// functionStem names the function that declares an adoption's resources, and its file.
const functionStem = "adopted"

// code writes a layout into the project: its types, settings, files and their call.
type code struct {
	w                       *workspace.Workspace
	log                     *undoLog
	origin                  string
	factsOnly, stackIsEmpty bool

	before *Checkpoint
	// ordered are the nodes as a codegen.ResourceError counts them.
	ordered        []*compose.Node
	files, secrets []string
	// texts are the files' contents. They reach the project only once they have passed their
	// trial, so that a killed adoption leaves no code for objects that the stack lacks.
	texts map[string][]byte
	// program is as it was when the texts were made.
	program *wiring.Program
}

func (c *code) write(ctx context.Context, l *layout) (err error) {
	dir, project := c.w.Project.Dir, adopt.NewCode(c.w, c.factsOnly)
	program, err := wiring.Read(dir)
	if err != nil {
		return err
	}
	function := c.function(l, program)
	if function.Taken, err = project.TakenKeys(); err != nil {
		return err
	}
	texts, err := c.call(program, function.Name)
	if err != nil {
		return err
	}
	if c.before, err = Save(dir); err != nil {
		return err
	}
	if err := c.log.begin(); err != nil {
		return err
	}
	source, err := gen.DeclareAll(ctx, project.Types(), function)
	if err != nil {
		return err
	}
	maps.Copy(texts, source.Files)
	if err := c.log.expect(l.members[0].urn, program, texts, source.Secrets.Keys()); err != nil {
		return err
	}
	if err := project.StoreSecrets(ctx, source.Secrets); err != nil {
		return err
	}
	c.program, c.texts, c.files, c.secrets = program, texts, slices.Sorted(maps.Keys(texts)), project.Settings
	return nil
}

// keep writes the files, unless someone has written in one meanwhile.
func (c *code) keep() error {
	for _, name := range c.files {
		path := filepath.Join(c.w.Project.Dir, name)
		if now, _ := os.ReadFile(path); string(now) != c.program.Text(name) { // a new file reads as empty
			return &diag.Error{Cause: fmt.Errorf("%s changed during the adoption, so nothing was kept", name), Next: "run this again"}
		}
		if err := c.before.Add(name); err != nil {
			return err
		}
		if err := textfile.Write(path, c.texts[name], 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (c *code) undo() error {
	if err := c.before.Restore(); err != nil {
		return err
	}
	return c.log.remove()
}

// function arranges the layout, under names that the project has not used.
func (c *code) function(l *layout, program *wiring.Program) (f codegen.Function) {
	names := fileNames{dir: c.w.Project.Dir, byStem: map[string]string{}, given: map[string]bool{}}
	for _, n := range l.nodes {
		n.File = names.of(n.File)
	}
	own := l.nodes[0].File
	if len(names.byStem) > 1 {
		own = names.free(functionStem)
	}
	f, c.ordered = compose.Arrange(l.nodes, l.exports)
	f.Name, f.File, f.Reserved = functionStem, own, program.Defined
	for i := 2; program.Defined[f.Name]; i++ {
		f.Name = functionStem + strconv.Itoa(i)
	}
	f.Doc = fmt.Sprintf("%s declares the resources that came from %s.", f.Name, c.origin)
	if slices.ContainsFunc(c.w.Stacks.InFiles(), func(stack string) bool { return stack != c.w.Stack.Name }) {
		f.OnlyStack = c.w.Stack.Name
	}
	return f
}

// call returns, by name, the file that must change for the program to call a function, if any must.
func (c *code) call(program *wiring.Program, function string) (map[string][]byte, error) {
	if program.Calls(function) {
		return map[string][]byte{}, nil
	}
	edit, ok := program.IntoStarter(c.w.Project.Starter(), function, c.stackIsEmpty)
	if !ok {
		edit, ok = program.IntoRun(function)
	}
	if ok {
		return map[string][]byte{edit.File: []byte(edit.Text)}, nil
	}
	return nil, &diag.Error{
		Cause: fmt.Errorf("nothing is adopted yet, because it is not clear where the program should call %s", function),
		Next: "add this to the function that you give purlin.Run, and run this again, which writes " + function + ":\n" +
			strings.TrimSuffix(wiring.Call(function), "\n"),
	}
}

// fileNames gives each stem a file that does not exist yet.
type fileNames struct {
	dir    string
	byStem map[string]string
	given  map[string]bool
}

func (f fileNames) of(stem string) string {
	if f.byStem[stem] == "" {
		f.byStem[stem] = f.free(stem)
	}
	return f.byStem[stem]
}

// free returns a name with no underscore, after which a word such as test or linux would mean something to Go.
func (f fileNames) free(stem string) string {
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	stem = strings.Join(strings.FieldsFunc(strings.ToLower(stem), separates), "-")
	if stem = stem[:min(len(stem), longestName)]; stem == "" || module.CheckFilePath(stem) != nil { // Windows has no file con.go
		stem = strings.TrimSuffix("resources-"+stem, "-")
	}
	name := stem + ".go"
	for i := 2; f.given[name] || exists(filepath.Join(f.dir, name)); i++ {
		name = stem + "-" + strconv.Itoa(i) + ".go"
	}
	f.given[name] = true
	return name
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
