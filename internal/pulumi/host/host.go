// Package host builds and runs programs written on Pulumi's SDKs: Go and Node by itself, and the others through Pulumi's
// language hosts. A program is built once, each run has a monitor that lives no longer than it does, and no run sees a
// passphrase. The monitor's protocol is package monitor's.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// parallel leaves the limit on calls to the engine.
const parallel = "2147483647"

// Program is a Pulumi program that is ready to run.
type Program struct {
	project  *files.Project
	dialects dialect.Set
	// One of the two is set.
	launcher launcher
	language *language
}

// launcher knows how to start the programs of one runtime.
type launcher interface {
	command(info goal.Info, address string) program.Command
	Close() error
}

// Build gets a project's program ready. The caller closes it.
func Build(ctx context.Context, project *files.Project, dialects dialect.Set) (*Program, error) {
	p := &Program{project: project, dialects: dialects}
	var err error
	switch name := project.Runtime.Name; name {
	case "go":
		p.launcher, err = buildGo(ctx, project)
	case "nodejs":
		p.launcher, err = findNode(project)
	case "":
		err = &diag.Error{
			Source: project.Path,
			Field:  "runtime",
			Cause:  errors.New("the project names no runtime"),
			Next:   "add `runtime: go` or `runtime: nodejs`",
		}
	default:
		p.language, err = findLanguage(project, dialects)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Close removes what was built.
func (p *Program) Close() error {
	if p.language != nil {
		return p.language.Close()
	}
	return p.launcher.Close()
}

// dir returns the folder that the program runs in.
func (p *Program) dir(info goal.Info) string {
	if p.language != nil {
		return p.language.info.GetProgramDirectory()
	}
	return p.launcher.command(info, "").Dir
}

// Run implements goal.Program.
func (p *Program) Run(ctx context.Context, info goal.Info, engine goal.Monitor) error {
	if err := checkOpened(info.Config); err != nil {
		return err
	}
	settings := value.Object{}
	for key, setting := range info.Config {
		settings[files.FullKey(p.project.Name, key)] = setting
	}
	info.Config = settings
	if err := p.checkRequired(info); err != nil {
		return err
	}
	server, err := monitor.Serve(monitor.Options{
		Info: info, Engine: engine, Dialects: p.dialects, Dir: p.dir(info), NeedsOutputs: quirksOf(p.project.Runtime.Name).needsOutputs,
	})
	if err != nil {
		return err
	}
	if p.language != nil {
		return server.Finish(p.language.run(ctx, info, engine, server.Address()))
	}
	command := p.launcher.command(info, server.Address())
	command.Env = append(command.Env, p.environment(info, server.Address())...)
	err = command.Run(ctx, engine)
	if errors.Is(err, syscall.E2BIG) {
		err = &diag.Error{
			Cause: errors.New("the stack's settings are too large for the environment, which is how a Pulumi program gets them"),
			Next:  "have the program read the largest from a file",
		}
	}
	engine.Settings(goal.SettingUse{Source: func() goal.SourceKeys { return program.SearchSource(command.Dir) }})
	return server.Finish(err)
}

// checkOpened refuses secrets whose key is not at hand. Pulumi's SDKs have no unknown
// setting, and would take one that is left out for unset.
func checkOpened(config value.Object) error {
	for _, key := range config.Keys() {
		if config[key].HasUnknown() {
			return &diag.Error{
				Field: "config " + key,
				Cause: errors.New("cannot decrypt this secret, and a Pulumi program cannot run without it"),
				Next:  "bring the stack's key or passphrase here; if that is lost, `purlin config rm` each secret and set it again",
			}
		}
	}
	return nil
}

func (p *Program) checkRequired(info goal.Info) (err error) {
	for _, key := range p.project.Required {
		if info.Config[key].IsNull() {
			err = errors.Join(err, &diag.Error{
				Source: p.project.Path,
				Field:  key,
				Cause:  fmt.Errorf("the setting has no default, and stack %s does not set it", info.Stack),
				Next:   "run `purlin config set " + key + " VALUE`",
			})
		}
	}
	return err
}

func (p *Program) environment(info goal.Info, address string) []string {
	plain, keys := property.ConfigTexts(info.Config)
	texts, secretKeys := value.Object{}, []value.Value{}
	for key, text := range plain {
		texts[key] = value.String(text)
	}
	for _, key := range keys {
		secretKeys = append(secretKeys, value.String(key))
	}
	return []string{
		"PULUMI_PROJECT=" + info.Project, "PULUMI_STACK=" + info.Stack, "PULUMI_ORGANIZATION=" + monitor.Organization,
		"PULUMI_MONITOR=" + address, "PULUMI_ENGINE=" + address,
		"PULUMI_DRY_RUN=" + strconv.FormatBool(info.Preview), "PULUMI_PARALLEL=" + parallel,
		"PULUMI_ROOT_DIRECTORY=" + filepath.Dir(p.project.Path),
		"PULUMI_CONFIG=" + string(texts.Value().JSON()), "PULUMI_CONFIG_SECRET_KEYS=" + string(value.List(secretKeys...).JSON()),
	}
}

// locate returns the folder that the program runs in, and its entry point there.
func locate(project *files.Project) (dir, entry string, err error) {
	info, err := os.Stat(project.Main)
	switch {
	case err != nil:
		return "", "", &diag.Error{Source: project.Path, Field: "main", Cause: err, Next: "name the program's folder or file, or build it first"}
	case info.IsDir():
		return project.Main, ".", nil
	}
	return filepath.Dir(project.Main), filepath.Base(project.Main), nil
}
