package host

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
)

// executable is a Go program.
type executable struct {
	path, dir string
	built     *program.Binary // nil if the user built it
}

func buildGo(ctx context.Context, project *files.Project) (launcher, error) {
	dir, _, err := locate(project)
	if err != nil {
		return nil, err
	}
	if project.Runtime.Options.Binary != "" {
		return findBinary(project, dir)
	}
	built, err := program.BuildPulumi(ctx, filepath.Dir(project.Path), dir)
	if err != nil {
		return nil, err
	}
	return executable{path: built.Path(), dir: dir, built: built}, nil
}

// findBinary looks beside the program, then beside Pulumi.yaml, then on the PATH.
func findBinary(project *files.Project, dir string) (launcher, error) {
	name := project.Runtime.Options.Binary
	for _, candidate := range []string{filepath.Join(dir, name), project.Resolve(name), name} {
		if path, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(path) {
			return executable{path: path, dir: dir}, nil
		}
	}
	return nil, &diag.Error{
		Source: project.Path,
		Field:  "runtime.options.binary",
		Cause:  fmt.Errorf("there is no executable %q in %s or on the PATH", name, dir),
		Next:   "build it, or remove the option so that Purlin builds the program",
	}
}

func (e executable) command(goal.Info, string) program.Command {
	return program.Command{Path: e.path, Dir: e.dir}
}

func (e executable) Close() error {
	if e.built == nil {
		return nil
	}
	return e.built.Close()
}
