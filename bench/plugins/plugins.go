// Package plugins measures Purlin beside the Pulumi CLI. Both run one YAML program through one language host and one plugin:
// Pulumi's bridge around hashicorp/local, which waits for no server. The files that it writes show that the work was done.
package plugins

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/pulumi/pulumitest"
)

const count = 1000

// tool is a command, with the arguments that make its stack, create all, and plan with no change allowed.
type tool struct {
	program             string
	start, create, plan []string
}

// bench is what both tools share.
type bench struct {
	dir      string // holds the language host, the plugin, and a folder for each round
	provider string
	logf     func(format string, args ...any)
}

// Run measures a create and a no-change plan. The tools take turns, so that a slow spell of the machine weighs on both.
func Run(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	cli, err := pulumitest.CLI.Build(ctx)
	if err != nil {
		return nil, err
	}
	b, err := newBench(ctx, s)
	if err != nil {
		return nil, err
	}
	ours := tool{s.Purlin, []string{"stack", "new", "dev"}, []string{"up", "--yes"}, []string{"preview", "--expect-no-changes"}}
	flags := []string{"--refresh", "--parallel=64", "--non-interactive", "--color=never"}
	theirs := tool{
		cli, []string{"stack", "init", "dev"},
		slices.Concat([]string{"up", "--yes"}, flags), slices.Concat([]string{"preview", "--expect-no-changes"}, flags),
	}
	rows := []measure.Row{{Name: "create 1,000 by a Pulumi plugin"}, {Name: "no-change plan, 1,000 by a Pulumi plugin"}}
	for range s.Runs {
		ourSteps, err := b.round(ctx, ours)
		if err != nil {
			return nil, err
		}
		theirSteps, err := b.round(ctx, theirs)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			row, our, their := &rows[i], ourSteps[i], theirSteps[i]
			row.Peer, row.Unit, row.Lead, row.Must = "Pulumi", "s", true, 2
			row.Ours, row.Theirs = append(row.Ours, our.Wall.Seconds()), append(row.Theirs, their.Wall.Seconds())
		}
	}
	return rows, nil
}

func newBench(ctx context.Context, s measure.Setup) (bench, error) {
	mirror, err := tofutest.Install(ctx)
	if err != nil {
		return bench{}, err
	}
	local := tofutest.Local
	found, err := filepath.Glob(filepath.Join(mirror, local.Host, local.Namespace, local.Name, local.Version, "*", "terraform-provider-*"))
	if err != nil || len(found) == 0 {
		return bench{}, errors.Join(fmt.Errorf("%s holds no binary of hashicorp/local", mirror), err)
	}
	return bench{dir: s.Dir, provider: found[0], logf: s.Logf}, pulumitest.LinkBridge(ctx, s.Dir)
}

// round times a create in a new project, and then a plan.
func (b bench) round(ctx context.Context, t tool) ([]measure.Usage, error) {
	own, err := os.MkdirTemp(b.dir, "round")
	if err != nil {
		return nil, err
	}
	if err := b.writeProject(own); err != nil {
		return nil, err
	}
	if _, err := b.run(ctx, own, t.program, t.start); err != nil {
		return nil, err
	}
	var usages []measure.Usage
	for _, args := range [][]string{t.create, t.plan} {
		usage, err := b.run(ctx, own, t.program, args)
		if err != nil {
			return nil, err
		}
		if err := measure.CheckFiles(filepath.Join(own, "files"), count); err != nil {
			return nil, fmt.Errorf("after %s %s: %w", filepath.Base(t.program), args[0], err)
		}
		b.logf("%s %s: %.2f s, and %.2f s of CPU", filepath.Base(t.program), args[0], usage.Wall.Seconds(), usage.CPU.Seconds())
		usages = append(usages, usage)
	}
	return usages, nil
}

func (b bench) writeProject(own string) error {
	const resource = "  file-%d: {type: \"local:File\", properties: {filename: %q, content: file %[1]d}}\n"
	program := []byte("name: files\nruntime: yaml\nresources:\n")
	for i := range count {
		program = fmt.Appendf(program, resource, i, filepath.Join(own, "files", fmt.Sprint(i)))
	}
	project := filepath.Join(own, "project")
	if err := pulumitest.DeclareBridged(project, "local", b.provider); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(project, "Pulumi.yaml"), program, 0o600)
}

func (b bench) run(ctx context.Context, own, program string, args []string) (measure.Usage, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = filepath.Join(own, "project")
	defer pulumitest.EndBridged(cmd.Dir)
	cmd.Env = append(measure.Environ(pulumitest.Offline...),
		"PATH="+b.dir, "USER=bench", "PULUMI_HOME="+filepath.Join(own, "home"), "PULUMI_BACKEND_URL=file://"+filepath.ToSlash(own),
		"PULUMI_CONFIG_PASSPHRASE=for the benchmark", "PURLIN_KEY_FILE="+filepath.Join(own, "key.txt"))
	return measure.Time(cmd)
}
