package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/bench/measure"
)

// editedText is a label's value in both programs, which each edit replaces.
const editedText = `"batch"`

// program is one side's source, and the command that builds it.
type program struct {
	dir     string
	source  []byte // main.go before any edit
	binary  string // where the build leaves it, below dir
	command []string
	env     []string
	cache   string // Go's build cache; empty for the user's own
}

func prepare(ctx context.Context, s measure.Setup) (ours, theirs program, err error) {
	ours, err = onPurlin(ctx, s)
	if err == nil {
		theirs, err = onPulumi(ctx, s)
	}
	return ours, theirs, err
}

func onPurlin(ctx context.Context, s measure.Setup) (p program, err error) {
	p = program{
		dir: filepath.Join(s.Dir, "fleet"), binary: ".purlin/bin/program",
		command: []string{s.Purlin, "preview", "--exclude", "*"},
		// Nothing is selected, so no call is made; these make sure of it.
		env: []string{
			"KUBECONFIG=" + filepath.Join(s.Dir, "none"), "PURLIN_GOOGLE_ENDPOINT=http://127.0.0.1:9",
			"PURLIN_KEY_FILE=" + filepath.Join(s.Dir, "key.txt"),
		},
	}
	if p.source, err = os.ReadFile(filepath.Join(s.Root, "examples", "fleet", "main.go")); err != nil {
		return p, err
	}
	if err = os.Mkdir(p.dir, 0o700); err != nil {
		return p, err
	}
	if _, err = p.run(ctx, s.Purlin, "new", p.dir); err != nil {
		return p, err
	}
	_, err = p.run(ctx, s.Purlin, "add", "compute/alpha:Reservation", "compute/alpha:InstanceTemplate",
		"compute/alpha:InstanceGroupManager", "compute/alpha:Autoscaler", "compute/beta:NodeTemplate",
		"deploymentmanager/alpha:Deployment", "core/v1:ConfigMap", "core/v1:ConfigMapPatch")
	return p, errors.Join(err, p.write(p.source))
}

func onPulumi(ctx context.Context, s measure.Setup) (p program, err error) {
	p = program{dir: filepath.Join(s.Dir, "pulumi"), binary: "program", command: []string{"go", "build", "-o", "program", "."}}
	if err = os.CopyFS(p.dir, os.DirFS(filepath.Join(s.Root, "bench", "testdata", "pulumi-fleet"))); err != nil {
		return p, err
	}
	if p.source, err = os.ReadFile(filepath.Join(p.dir, "main.go")); err != nil {
		return p, err
	}
	_, err = p.run(ctx, "go", "mod", "download")
	return p, err
}

// stripped gives Pulumi's build the flags that Purlin gives its own, to show how
// much of the lead they account for.
func stripped(p program) program {
	p.command = []string{"go", "build", "-gcflags=./...=-dwarf=false", "-ldflags=-s -w", "-o", p.binary, "."}
	return p
}

func (p program) run(ctx context.Context, command ...string) (measure.Usage, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env = p.dir, measure.Environ(p.env...)
	if p.cache != "" {
		cmd.Env = append(cmd.Env, "GOCACHE="+p.cache)
	}
	return measure.Time(cmd)
}

func (p program) write(source []byte) error {
	return os.WriteFile(filepath.Join(p.dir, "main.go"), source, 0o600)
}

// build returns the CPU-seconds that one build takes.
func (p program) build(ctx context.Context) (float64, error) {
	usage, err := p.run(ctx, p.command...)
	return usage.CPU.Seconds(), err
}

// compileImports fills the cache with all but main, which each edit compiles anyway.
func (p program) compileImports(ctx context.Context) error {
	imports, err := p.run(ctx, "go", "list", "-f", `{{join .Imports " "}}`, ".")
	if err == nil {
		_, err = p.run(ctx, append([]string{"go", "build"}, strings.Fields(string(imports.Stdout))...)...)
	}
	return err
}

// editAndBuild changes one string, and fails unless the build carries it into the binary.
func (p program) editAndBuild(ctx context.Context, text string) (float64, error) {
	if err := p.write(bytes.Replace(p.source, []byte(editedText), []byte(strconv.Quote(text)), 1)); err != nil {
		return 0, err
	}
	cpu, err := p.build(ctx)
	if err != nil {
		return 0, err
	}
	built, err := os.ReadFile(filepath.Join(p.dir, p.binary))
	if err == nil && !bytes.Contains(built, []byte(text)) {
		err = fmt.Errorf("the binary in %s lacks the edit", p.dir)
	}
	return cpu, err
}
