package project

import (
	"cmp"
	_ "embed" // for the starter program
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// StarterTypes are the types that a new project's program needs generated.
var StarterTypes = []string{"google-native:compute/v1:Firewall", "google-native:compute/v1:Network"}

//go:embed starter.go.txt
var starter string

// New makes a project in dir, which may exist if it has none of a project's files. An
// existing .gitignore is added to. The program builds once StarterTypes are generated.
func New(dir string) (*Project, error) { return create(dir, "", "main.go", (*Project).Starter) }

// create makes a project with one Go file. Without a module path, the project's name gives one.
func create(dir, module, goFile string, source func(*Project) string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{FileName, "go.mod", goFile, RuntimeDir, "gen"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, &diag.Error{Cause: fmt.Errorf("%s exists already", filepath.Join(dir, name)), Next: "choose a new or empty folder"}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, &diag.Error{Cause: err, Next: "choose a folder that you can write to"}
	}
	name := clean(filepath.Base(dir), isUnfitForName)
	if foreign, _ := loadPulumi(dir); foreign != nil {
		name = foreign.Name // its stacks' state and settings go by it
	}
	p := &Project{Dir: dir, Name: name, Module: cmp.Or(module, modulePath(name))}
	settings, err := yaml.Marshal(manifest{Version: formatVersion, Name: p.Name})
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		func() error { return p.write("go.mod", "module "+p.Module+"\n\ngo "+goVersion+"\n") },
		func() error { return p.write(goFile, source(p)) },
		p.ignoreWorkFolder,
		p.WriteRuntime,
		func() error { return p.write(FileName, string(settings)) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Starter returns the sample program that New writes.
func (p *Project) Starter() string { return strings.ReplaceAll(starter, "MODULE", p.Module) }

// IsStarter reports whether a text is the sample program of some project.
func IsStarter(text string) bool {
	head, tail, _ := strings.Cut(starter, "MODULE")
	modulePath := strings.TrimSuffix(strings.TrimPrefix(text, head), tail)
	return text == head+modulePath+tail && !strings.Contains(modulePath, "\n")
}

func (p *Project) write(name, text string) error {
	return textfile.Write(filepath.Join(p.Dir, name), []byte(text), 0o644)
}

func (p *Project) ignoreWorkFolder() error {
	const rule = ".purlin/"
	data, err := textfile.Read(filepath.Join(p.Dir, ".gitignore"), maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := string(data)
	if slices.Contains(strings.Fields(text), rule) {
		return nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return p.write(".gitignore", text+rule+"\n")
}

// clean joins the fit parts of a name with hyphens.
func clean(name string, unfit func(rune) bool) string {
	return cmp.Or(strings.Trim(strings.Join(strings.FieldsFunc(name, unfit), "-"), ".-"), "infra")
}

// reserved lists the standard library's top folders, and the words that the go command
// gives a meaning of its own.
const reserved = `all archive arena bufio builtin bytes c cmd cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index internal io iter log main maps math mime net os path plugin
	reflect regexp runtime simd slices sort std strconv strings structs sync syscall testdata testing text time tool
	toolchain unicode unique unsafe uuid vendor weak work`

// modulePath returns the nearest thing to name that Go can build as a module.
func modulePath(name string) string {
	path := clean(name, func(r rune) bool { return r > unicode.MaxASCII || isUnfitForName(r) })
	if module.CheckImportPath(path) != nil || strings.Contains(path, "...") || strings.HasSuffix(path, ".go") ||
		slices.Contains(strings.Fields(reserved), strings.ToLower(path)) {
		return strings.ReplaceAll(path, ".", "-") + "-infra"
	}
	return path
}
