package doctor

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gowork"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

const (
	oldestGo  = "1.26"
	installGo = "install Go " + oldestGo + " or later from https://go.dev/dl, and put it on the PATH"
)

// goTool runs go as a build would: offline, so that it fetches no module and no toolchain.
func goTool(ctx context.Context, dir string, args ...string) (string, error) {
	work := "off"
	if dir != "" {
		var err error
		if work, err = gowork.Setting(dir); err != nil {
			return "", err
		}
	}
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &complaint, time.Second
	cmd.Env = append(cmd.Environ(), "GOWORK="+work, "GOPROXY=off", "GO111MODULE=on")
	out, err := cmd.Output()
	if err != nil && ctx.Err() != nil {
		err = &diag.Error{Cause: fmt.Errorf("go %s: %w", args[0], errLate), Next: "run this again when the machine is less busy"}
	} else if err != nil && complaint.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(out)), err
}

func (e *exam) checkGo(ctx context.Context) Finding {
	var dir string
	if e.w != nil {
		dir = e.w.Project.Dir // its go.mod may choose the toolchain
	}
	found, err := goTool(ctx, dir, "env", "GOVERSION")
	release, _, _ := strings.Cut(found, " ")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return broken(errors.New("there is no go command on the PATH"), installGo)
	case err != nil:
		return broken(err, "correct that, or "+installGo)
	case version.IsValid(release) && version.Compare(release, "go"+oldestGo) < 0:
		return broken(fmt.Errorf("%s is too old", release), installGo)
	}
	return ok("%s", found)
}

// program is what a project's program is made from.
type program struct {
	imports string // the path of each package, a line each
	source  string // the text of the project's own files, less the generated ones
}

// listProgram resolves the program's imports, which is much quicker than a build.
func listProgram(ctx context.Context, p *project.Project) (program, error) {
	const format = `{{.ImportPath}}{{if and .Module .Module.Main}}{{range .GoFiles}}{{"\t"}}{{$.Dir}}/{{.}}{{end}}{{end}}`
	args := []string{"list", "-deps", "-buildvcs=false", "-f", format, "."}
	if p.PulumiOnly { // its program may lie deeper, and its modules are fetched when it is built
		args = []string{"list", "-e", "-deps", "-buildvcs=false", "-f", format, "./..."}
	}
	listing, err := goTool(ctx, p.Dir, args...)
	var imports, source strings.Builder
	for line := range strings.SplitSeq(listing, "\n") {
		fields := strings.Split(line, "\t")
		imports.WriteString(fields[0] + "\n")
		for _, file := range fields[1:] {
			if !strings.HasSuffix(file, ".gen.go") {
				text, _ := os.ReadFile(file) // go has just read it
				source.Write(text)
			}
		}
	}
	return program{imports.String(), source.String()}, err
}

func (e *exam) checkProject(context.Context) Finding {
	if e.openErr != nil {
		f := broken(e.openErr, "correct that, and run this again")
		if e.outside() {
			f.Status = Note
		}
		return f
	}
	p := e.w.Project
	if err := e.w.Settings.Check(); err != nil {
		return broken(err, "correct the stack's settings file")
	}
	schemas, err := e.w.Schemas()
	if err == nil {
		_, err = schemas.Added()
	}
	if err != nil {
		return broken(err, "restore the gen folder from version control")
	}
	switch _, err := e.program(); {
	case errors.Is(err, exec.ErrNotFound):
		return note(p.Name+", whose program cannot be checked without Go", "")
	case err != nil && !p.PulumiOnly:
		return broken(fmt.Errorf("the program's imports do not resolve:\n%w", err),
			"`purlin add TYPE` writes a missing package of gen, `purlin sdk` the runtime, and `go mod tidy` fetches other modules")
	}
	return ok("%s, in %s", p.Name, p.Dir)
}

func (e *exam) checkRuntime(context.Context) Finding {
	p := e.w.Project
	if p.PulumiOnly {
		return ok("a Pulumi program needs no copy")
	}
	if p.RuntimeIsCurrent() {
		return ok("%s is this purlin's", project.RuntimeDir)
	}
	const refresh = "run `purlin sdk`"
	switch protocol, found := protocolOf(p); {
	case protocol > wire.Version:
		return broken(fmt.Errorf("%s is newer than this purlin: it speaks protocol %d, and this purlin up to %d",
			project.RuntimeDir, protocol, wire.Version), "upgrade purlin")
	case found:
		return note(project.RuntimeDir+" differs from this purlin's runtime", refresh+" to bring it up to date")
	}
	if _, err := e.program(); err == nil {
		return ok("go.mod takes the runtime from elsewhere than %s", project.RuntimeDir)
	}
	return broken(errors.New(project.RuntimeDir+" is missing or incomplete"), refresh)
}

// protocolOf reads from a project's copy of the runtime which protocol it speaks.
func protocolOf(p *project.Project) (protocol int, found bool) {
	source, _ := os.ReadFile(filepath.Join(p.Dir, project.RuntimeDir, "internal", "sdk", "wire", "message.go"))
	match := regexp.MustCompile(`(?m)^const Version = (\d+)`).FindSubmatch(source)
	if match == nil {
		return 0, false
	}
	protocol, err := strconv.Atoi(string(match[1]))
	return protocol, err == nil
}
