// Package pulumi fits a Pulumi project into a workspace: its program, its settings and
// the dialects of its packages. The packages below it speak Pulumi's protocols and
// formats; only the command line imports any of them.
package pulumi

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/purlin-iac/purlin/internal/pulumi/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/host"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// guest is one stack of a Pulumi project.
type guest struct {
	w        *workspace.Workspace
	project  *files.Project
	dialects dialect.Set

	mu sync.Mutex
	// cipher is kept since stretching the phrase takes a good part of a second.
	cipher *passphrase.Cipher
}

// Guest opens the Pulumi project in a workspace's folder. It fits workspace.Options.
func Guest(w *workspace.Workspace) (workspace.Guest, error) {
	project, err := files.LoadProject(w.Project.GuestFile)
	if err != nil {
		return nil, err
	}
	return &guest{w: w, project: project, dialects: Dialects(w)}, nil
}

func (g *guest) Passphrase() (string, error) { return passphrase.FromEnv(g.w.Options().Getenv) }

func (g *guest) ProviderSettings(pkg string, settings value.Object) (value.Object, error) {
	if speaker, ok := g.dialects[pkg]; ok {
		return speaker.Settings(settings)
	}
	return settings, nil
}

func (g *guest) Build(ctx context.Context) (workspace.Built, error) {
	built, err := host.Build(ctx, g.project, g.dialects)
	if err != nil {
		return nil, err
	}
	g.warnIfUnadopted(ctx)
	return built, nil
}

// warnIfUnadopted speaks up when a plan may be about to create what Pulumi has made already.
func (g *guest) warnIfUnadopted(ctx context.Context) {
	options := g.w.Options()
	file, err := g.project.LoadStack(options.Stack)
	if err != nil || !file.Exists || options.Sandbox || options.Notice == nil {
		return
	}
	if stored, err := g.w.Stack.Load(ctx); errors.Is(err, state.ErrNoStack) || err == nil && len(stored.Records) == 0 {
		options.Notice(fmt.Sprintf("Purlin has no resources for stack %s, which has a %s. If Pulumi has deployed it, take it over first, "+
			"or a second copy is made: `pulumi stack export --file export.json`, then `purlin adopt pulumi export.json`", options.Stack, filepath.Base(file.Path)))
	}
}
