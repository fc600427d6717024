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

	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/host"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// stack is one stack of a Pulumi project.
type stack struct {
	host     workspace.Host
	project  *files.Project
	dialects dialect.Set

	mu sync.Mutex
	// cipher is kept since stretching the phrase takes a good part of a second.
	cipher *passphrase.Cipher
}

// Open opens the Pulumi project in a workspace's folder. It fits workspace.Options.
func Open(lent workspace.Host) (workspace.ForeignProject, error) {
	project, err := files.LoadProject(lent.Project.PulumiFile)
	if err != nil {
		return nil, err
	}
	return &stack{host: lent, project: project, dialects: dialectsOf(lent.Packages)}, nil
}

func (s *stack) Passphrase() (string, error) { return passphrase.FromEnv(s.host.Getenv) }

func (s *stack) ProviderSettings(pkg string, settings value.Object) (value.Object, error) {
	if speaker, ok := s.dialects[pkg]; ok {
		return speaker.Settings(settings)
	}
	return settings, nil
}

func (s *stack) Build(ctx context.Context) (workspace.Built, error) {
	built, err := host.Build(ctx, s.project, s.dialects)
	if err != nil {
		return nil, err
	}
	s.warnIfUnadopted(ctx)
	return built, nil
}

// warnIfUnadopted speaks up when a plan may be about to create what Pulumi has made already.
func (s *stack) warnIfUnadopted(ctx context.Context) {
	file, err := s.project.LoadStack(s.host.Stack)
	if err != nil || !file.Exists || s.host.Sandbox {
		return
	}
	if stored, err := s.host.Load(ctx); errors.Is(err, state.ErrNoStack) || err == nil && len(stored.Records) == 0 {
		s.host.Notice(fmt.Sprintf("Purlin has no resources for stack %s, which has a %s. If Pulumi has deployed it, take it over first, "+
			"or a second copy is made: `pulumi stack export --file export.json`, then `purlin adopt pulumi export.json`",
			s.host.Stack, filepath.Base(file.Path)))
	}
}
