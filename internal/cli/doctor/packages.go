package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// checkPackage makes a package's own check, if the project may need its default provider.
func (e *exam) checkPackage(ctx context.Context, entry *registry.Entry) Finding {
	own := entry.Doctor
	if e.Sandbox && own.InSandbox != "" {
		return ok("%s", own.InSandbox)
	}
	generated := "/" + gen.Folder + "/" + cmp.Or(entry.Types.Naming.Folder, entry.Name) + "/"
	uses := signs{pkg: entry.Name, imports: append([]string{generated}, own.Imports...), explicit: own.Constructors}
	return e.need(uses).check(func() Finding {
		health, err := bounded(ctx, func() (registry.Health, error) { return e.runCheck(ctx, entry) })
		switch {
		case err != nil:
			return broken(err, own.Advice(registry.Env{Getenv: e.Getenv}))
		case health.Next != "":
			return note(health.Message, health.Next)
		}
		return ok("%s", health.Message)
	})
}

// runCheck lends the package an Env of its own, which works outside a project too and starts no stand-in.
func (e *exam) runCheck(ctx context.Context, entry *registry.Entry) (health registry.Health, err error) {
	var closers []func() error
	defer func() {
		for _, closer := range closers {
			_ = closer() // nothing was written
		}
	}()
	env := registry.Env{Getenv: e.Getenv, Transport: e.Transport, OnClose: func(closer func() error) { closers = append(closers, closer) }}
	var settings value.Object
	if e.Sandbox {
		env.StandIn = func(context.Context) (string, error) { return "", errors.New("doctor starts no server") }
	} else if e.w != nil {
		settings, err = e.w.Settings.OfProvider(entry)
		if err != nil {
			return health, err
		}
	}
	if e.Debug != nil {
		env.Log = &httplog.Log{Print: e.Debug, Scrub: secrets.NewScrubber(settings).Scrub}
	}
	return entry.Doctor.Run(ctx, env, settings)
}

// packages returns the listed ones, and then any other whose types the project has added.
func (e *exam) packages() []*registry.Entry {
	if e.w == nil {
		return e.Packages.Listed
	}
	entries := slices.Clone(e.w.Packages.Registry.Listed)
	schemas, err := e.w.Schemas()
	if err != nil {
		return entries // the check of the project reports it
	}
	for _, name := range schemas.Packages() {
		isKnown := slices.ContainsFunc(entries, func(entry *registry.Entry) bool { return entry.Name == name })
		if entry := e.Packages.Find(name); entry != nil && !isKnown {
			entries = append(entries, entry)
		}
	}
	return entries
}
