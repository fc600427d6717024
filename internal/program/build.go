package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/child"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gowork"
)

// Build compiles the main package in dir, without using the network.
func Build(ctx context.Context, dir string) (*Binary, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := ownRecipe(dir)
	if err != nil {
		return nil, err
	}
	return r.build(ctx)
}

func ownRecipe(dir string) (recipe, error) {
	work, err := gowork.Setting(dir)
	return recipe{home: dir, dir: dir, env: []string{"GOWORK=" + work, "GOPROXY=off"}, stamped: true, advise: advise}, err
}

// BuildPulumi compiles the main package in dir, a program on Pulumi's SDK, for the project
// in home. Both paths are absolute. Go fetches modules as the user has set it up to.
func BuildPulumi(ctx context.Context, home, dir string) (*Binary, error) {
	return recipe{home: home, dir: dir, advise: advisePulumi}.build(ctx)
}

// recipe says how to build a program.
type recipe struct {
	home, dir string
	env       []string
	// stamped builds set GOWORK, so a stamp can show that one is current.
	stamped bool
	// overlay is the file for go build's flag of that name, or "".
	overlay string
	// advise gives the next step after the go command's complaint.
	advise func(output string) string
}

func (r recipe) build(ctx context.Context) (*Binary, error) {
	bin := filepath.Join(r.home, ".purlin", "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return nil, &diag.Error{Cause: err, Next: "make the project's folder writable"}
	}
	lock := flock.New(filepath.Join(bin, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another build of the program: %w", err)
	}
	defer lock.Close()

	// Go skips the link when it finds its last output in place and up to date.
	latest := filepath.Join(bin, executable())
	if err := r.update(ctx, latest, filepath.Join(bin, "stamp")); err != nil {
		return nil, err
	}
	clearUnheld(bin)
	return hold(r.dir, latest)
}

// update compiles target, unless its stamp shows that nothing has changed.
func (r recipe) update(ctx context.Context, target, stampFile string) error {
	cmd := r.command(ctx, target)
	var sources []byte
	if r.stamped {
		sources = digestSources(cmd)
	}
	if left, _ := os.ReadFile(stampFile); len(left) > 0 && bytes.Equal(left, stampOf(sources, target)) {
		return nil
	}
	if err := os.RemoveAll(stampFile); err != nil {
		return err
	}
	if err := r.compile(ctx, cmd); err != nil {
		return err
	}
	leaveStamp(cmd, sources, target, stampFile)
	return nil
}

// leaveStamp notes that a build made target from the sources whose digest was taken before it.
func leaveStamp(build *exec.Cmd, sources []byte, target, stampFile string) {
	if sources == nil || !isCovered(build, target) {
		return
	}
	if bytes.Equal(sources, digestSources(build)) { // or a file was edited meanwhile
		_ = os.WriteFile(stampFile, stampOf(sources, target), 0o600) // without it, Go is asked again
	}
}

func executable() string {
	if runtime.GOOS == "windows" {
		return "program.exe"
	}
	return "program"
}

func (r recipe) command(ctx context.Context, target string) *exec.Cmd {
	if r.overlay != "" {
		return r.goCommand(ctx, "build", "-o", target, "-overlay="+r.overlay, ".")
	}
	return r.goCommand(ctx, "build", "-o", target, ".")
}

func (r recipe) goCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	// The standard library keeps Go's default flags, to share the user's build cache. Inlining (-l turns
	// it off) takes a fifth of the time to compile declarations, each of which runs once, and a third of
	// that for the runtime's core, whose own time goes to reflection.
	cmd := exec.CommandContext(ctx, "go", verb, "-buildmode=exe", "-buildvcs=false",
		"-gcflags=./...=-dwarf=false -l", "-gcflags=github.com/purlin-iac/purlin/...=-dwarf=false",
		"-gcflags=github.com/purlin-iac/purlin=-dwarf=false -l", "-gcflags=github.com/purlin-iac/purlin/internal/sdk=-dwarf=false -l",
		"-ldflags=-s -w")
	cmd.Args = append(cmd.Args, args...)
	cmd.Dir, cmd.WaitDelay = r.dir, time.Second
	forThisMachine := []string{"GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	cmd.Env = slices.Concat(child.WithoutKeys(cmd.Environ()), r.env, forThisMachine)
	return cmd
}

func (r recipe) compile(ctx context.Context, cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return &diag.Error{
			Cause: errors.New("the program cannot be built: there is no go command on the PATH"),
			Next:  "install Go 1.26 or later from https://go.dev/dl",
		}
	case len(output) == 0:
		return fmt.Errorf("running go build: %w", err)
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(output)), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "go: downloading ") // headings and progress
	})
	return &diag.Error{Cause: errors.New("the program does not compile:\n  " + strings.Join(lines, "\n  ")), Next: r.advise(string(output))}
}

func advisePulumi(output string) string {
	switch {
	case strings.Contains(output, "ambiguous import") && strings.Contains(output, "genproto"):
		return "run `go get google.golang.org/genproto@latest`"
	case strings.Contains(output, "go.mod"), strings.Contains(output, "go.sum"), strings.Contains(output, "no required module provides"):
		return "run `go mod tidy` in the program's folder"
	}
	return "correct the program, until `go build` works in its folder"
}

func advise(output string) string {
	says := func(text string) bool { return strings.Contains(output, text) }
	packageIsMissing := says("is not in std") || says("no required module provides")
	switch {
	case packageIsMissing && says("/gen/"):
		return "generate the missing package with `purlin add TYPE`; if it is a library's, `go get` that, or list both modules in go.work"
	case says("no required module provides"):
		return "run `go mod tidy` to fetch the program's modules; a go.work counts only if it lists this project and that module"
	case twoGenFolders(output):
		return "these are two copies of one generated type; import the library's gen package in place of the project's own"
	case says("undefined: binding."):
		return "run `purlin sdk`, since this generated code needs a newer runtime"
	case says("no main packages"), says("requires exactly one main package"):
		return "this folder has no program; if it is a library, run this in a project that uses it"
	case says("replacement directory"), says("replaced by"):
		return "check the replace lines in go.mod; `purlin sdk` restores the project's copy of the runtime"
	case says("GOPROXY=off"), says("go.sum"):
		return "run `go mod tidy` to fetch the program's modules, since Purlin builds offline"
	}
	return "correct the program"
}

// twoGenFolders reports whether the compiler names generated packages of two modules. It quotes paths only where names are alike.
func twoGenFolders(output string) bool {
	quoted := regexp.MustCompile(`"([^" ]+)/gen/[^" ]+"\.`).FindAllStringSubmatch(output, -1)
	return slices.ContainsFunc(quoted, func(match []string) bool { return match[1] != quoted[0][1] })
}
