// Package custom provides the types that a program writes in Go. It plans from what the program says
// of each type, and calls the handlers in a copy of the program that it starts at first need and
// keeps to the end of the run. That copy never runs the program's function.
package custom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// New returns the package's factory. Admit is asked before any handler of a type runs.
func New(open goal.OpenHandlers, admit func(token string) error) provider.Factory {
	return func(_ context.Context, config provider.Config) (provider.Provider, error) {
		return &goProvider{open: open, admit: admit, host: config.Run.Host, types: map[string]*goType{}}, nil
	}
}

type goProvider struct {
	provider.InProcess
	open  goal.OpenHandlers
	admit func(token string) error
	host  *provider.Host

	mu sync.Mutex
	// Once the program has been started, one of handlers and failure is set.
	handlers goal.Handlers
	failure  error
	types    map[string]*goType
	caution  provider.Caution
}

// typeOf returns the type of a resource, ready to be called.
func (p *goProvider) typeOf(ctx context.Context, u urn.URN) (*goType, error) {
	token := u.Type()
	if err := p.admit(token); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.types[token]; t != nil {
		return t, nil
	}
	if p.handlers == nil && p.failure == nil {
		p.handlers, p.failure = p.open(ctx, p.host.Project, p.host.Stack, p.host.Print)
	}
	if p.failure != nil {
		return nil, p.failure
	}
	described, err := Find(p.handlers.Types(), token)
	if err != nil {
		return nil, err
	}
	settings, err := settingsFor(described, p.host)
	if err != nil {
		return nil, err
	}
	p.types[token] = &goType{shape: shape{described}, handlers: p.handlers, settings: settings, conceal: p.host.Conceal}
	return p.types[token], nil
}

// Find returns a type that the program registers, if it is fit for use.
func Find(types []wire.Type, token string) (*wire.Type, error) {
	i := slices.IndexFunc(types, func(t wire.Type) bool { return t.Token == token })
	if i < 0 {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the program does not register the type %s, so nothing can read or delete its objects", token),
			Next: fmt.Sprintf("keep purlin.Define[…](%q) in a package-level variable, in a package that the program imports, "+
				"until they are deleted; or forget them with `purlin state rm`", token[len(wire.GoPackage+":"):]),
		}
	}
	if problem := types[i].Problem; problem != nil {
		return nil, &diag.Error{Field: problem.Field, Cause: errors.New(problem.Cause), Next: problem.Next}
	}
	return &types[i], nil
}

// settingsFor picks the settings that a type's handlers get.
func settingsFor(t *wire.Type, host *provider.Host) (value.Object, error) {
	settings := value.Object{}
	var problems []error
	for _, f := range t.Fields {
		if f.Role != wire.Setting {
			continue
		}
		config, err := host.Config()
		if err != nil {
			return nil, err
		}
		setting, command := config[f.Name], "purlin config set "
		if f.Secret {
			command += "--secret "
		}
		switch {
		case setting.HasUnknown():
			problems = append(problems, &diag.Error{Field: "config " + f.Name,
				Cause: fmt.Errorf("the handlers of %s need this secret, which cannot be decrypted", t.Token), Next: "bring its key or passphrase here"})
		case !setting.IsNull():
			settings[f.Name] = setting
		case !f.Optional:
			problems = append(problems, &diag.Error{Field: "config " + f.Name,
				Cause: fmt.Errorf("the handlers of %s need this setting, which stack %q lacks", t.Token, host.Stack),
				Next:  "run `" + command + diag.ShellWord(f.Name) + " VALUE`"})
		}
	}
	settings = t.Marked(settings)
	host.Conceal(settings.Value())
	return settings, errors.Join(problems...)
}

func (p *goProvider) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	t, err := p.typeOf(ctx, req.URN)
	if err != nil {
		return provider.Checked{}, err
	}
	object, err := t.check(req.Inputs, req.Old)
	return provider.Checked{Object: object}, err
}

func (p *goProvider) Plan(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	t, err := p.typeOf(ctx, req.URN)
	if err != nil {
		return provider.Plan{}, err
	}
	mayAsk := req.Old == nil && req.Effort == provider.Thorough && !req.Vacating
	if mayAsk && req.New.Identity != "" && !req.New.Inputs.Value().HasUnknown() {
		// An error is no answer: what the object lives in may be yet to be made. The create asks again.
		if taken, _ := t.fetch(ctx, req.URN, req.New.Inputs); taken != nil {
			return provider.Plan{}, &provider.ExistsError{ID: req.New.ID}
		}
	}
	return t.plan(req), nil
}

func (p *goProvider) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	t, err := p.typeOf(ctx, stored.URN)
	if err != nil {
		return nil, err
	}
	return t.read(ctx, stored)
}

func (p *goProvider) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	t, err := p.typeOf(ctx, req.URN)
	if err != nil {
		return nil, err
	}
	return t.lookup(ctx, req)
}

func (p *goProvider) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	t, err := p.typeOf(ctx, m.URN)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	return t.create(ctx, m)
}

func (p *goProvider) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	t, err := p.typeOf(ctx, m.URN)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	object, err := t.update(ctx, m)
	return object, unlessCalled(err)
}

func (p *goProvider) Delete(ctx context.Context, m provider.Mutation) error {
	t, err := p.typeOf(ctx, m.URN)
	if err != nil {
		return provider.Failed(err, nil)
	}
	return unlessCalled(t.delete(ctx, m))
}

func (p *goProvider) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	t, err := p.typeOf(ctx, m.URN)
	if err != nil {
		return nil, err
	}
	defer p.restartIfEnded()
	switch {
	case m.Old == nil:
		return t.recoverCreate(ctx, m)
	case m.New == nil:
		return nil, t.delete(ctx, m)
	case !t.has(wire.Update): // the type has lost it since
		return t.read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
	}
	object, err := t.update(ctx, m)
	return &object, err
}

func (p *goProvider) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
	p.host.ShowPrinted(p.caution)
	return nil
}

// restartIfEnded has the next call start the program anew. So a handler that ends it in every recovery holds back its own resource only.
func (p *goProvider) restartIfEnded() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.handlers != nil && p.handlers.Ended() {
		p.stop()
	}
}

// stop ends the program, if it runs. The caller holds the lock.
func (p *goProvider) stop() {
	if p.failure != nil {
		p.caution = max(p.caution, provider.MayHoldSecrets)
	}
	if p.handlers == nil {
		return
	}
	for _, token := range p.handlers.Close() {
		p.caution = max(p.caution, provider.MayHoldSecrets)
		if t := p.types[token]; t == nil || t.hasSecretOutput() {
			p.caution = provider.MadeSecrets
		}
	}
	p.handlers = nil
	clear(p.types)
}
