package hosted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/project/config"
)

// tool is a command with a project that is ready to run. Each round has a folder of its own, for its state and its files.
type tool struct {
	program, dir string
	env          func(own string) []string
	// steps readies a round, and returns the arguments of its create and of a plan that fails on any change.
	steps func(run int, own string) (create, plan []string, err error)
}

func (t tool) run(ctx context.Context, own string, args ...string) (measure.Usage, error) {
	cmd := exec.CommandContext(ctx, t.program, args...)
	cmd.Dir, cmd.Env = t.dir, measure.Environ(t.env(own)...)
	return measure.Time(cmd)
}

const program = `package main

import (
	"fmt"
	"os"

	"github.com/purlin-iac/purlin"

	"files-infra/gen/tofu/hashicorp/local"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		for i := range %d {
			_, err := local.NewFile(ctx, fmt.Sprint("file-", i), &local.FileArgs{
				Filename: purlin.String(fmt.Sprint(os.Getenv("FOLDER"), "/files/", i)),
				Content:  purlin.String(fmt.Sprint("file ", i)),
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
`

// newPurlin makes the project and builds it once, as `tofu init` is left out of OpenTofu's times.
func newPurlin(ctx context.Context, s measure.Setup, prefix string) (tool, error) {
	t := tool{program: s.Purlin, dir: s.Dir, env: func(own string) []string {
		return []string{
			"PURLIN_PROVIDER_MIRROR=" + filepath.Join(prefix, "plugins"), "FOLDER=" + own,
			"PURLIN_STATE=" + filepath.Join(own, "state.db"), "PURLIN_KEY_FILE=" + filepath.Join(s.Dir, "key.txt"),
		}
	}}
	if _, err := t.run(ctx, s.Dir, "new", "files-infra"); err != nil {
		return tool{}, err
	}
	t.dir = filepath.Join(s.Dir, "files-infra")
	t.steps = func(run int, _ string) (create, plan []string, err error) {
		stack := fmt.Sprint("round-", run)
		err = os.WriteFile(config.Path(t.dir, stack), []byte("config: {}\n"), 0o600)
		return []string{"up", "--yes", "--stack", stack}, []string{"preview", "--expect-no-changes", "--stack", stack}, err
	}
	if _, err := t.run(ctx, s.Dir, "add", "tofu:hashicorp/local:File"); err != nil {
		return tool{}, err
	}
	if err := os.WriteFile(filepath.Join(t.dir, "main.go"), fmt.Appendf(nil, program, count), 0o600); err != nil {
		return tool{}, err
	}
	_, err := t.run(ctx, s.Dir, "preview")
	return t, err
}

const (
	tofuSettings = "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n"
	tofuProgram  = `terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}

variable "folder" {}

resource "local_file" "file" {
  count    = %d
  filename = "${var.folder}/files/${count.index}"
  content  = "file ${count.index}"
}
`
)

func newTofu(ctx context.Context, s measure.Setup, prefix string) (tool, error) {
	t := tool{program: filepath.Join(prefix, "bin", "tofu"), dir: filepath.Join(s.Dir, "tofu")}
	settings := filepath.Join(s.Dir, "settings.tfrc")
	t.env = func(own string) []string {
		return []string{"TF_CLI_CONFIG_FILE=" + settings, "TF_VAR_folder=" + own, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1"}
	}
	t.steps = func(_ int, own string) (create, plan []string, err error) {
		flags := []string{"-parallelism=64", "-input=false", "-no-color", "-state=" + filepath.Join(own, "terraform.tfstate")}
		return slices.Concat([]string{"apply", "-auto-approve"}, flags), slices.Concat([]string{"plan", "-detailed-exitcode"}, flags), nil
	}
	err := errors.Join(
		os.Mkdir(t.dir, 0o700),
		os.WriteFile(settings, fmt.Appendf(nil, tofuSettings, filepath.Join(prefix, "plugins")), 0o600),
		os.WriteFile(filepath.Join(t.dir, "main.tf"), fmt.Appendf(nil, tofuProgram, count), 0o600))
	if err != nil {
		return tool{}, err
	}
	_, err = t.run(ctx, s.Dir, "init")
	return t, err
}
