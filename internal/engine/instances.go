package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// onceEach makes the value for each key once. It holds no lock while it does, so a slow
// one keeps only its own callers waiting.
type onceEach[K comparable, V any] struct {
	mu   sync.Mutex
	made map[K]func() (V, error)
}

func (o *onceEach[K, V]) get(key K, create func() (V, error)) (V, error) {
	o.mu.Lock()
	if o.made == nil {
		o.made = map[K]func() (V, error){}
	}
	once := o.made[key]
	if once == nil {
		once = sync.OnceValues(create)
		o.made[key] = once
	}
	o.mu.Unlock()
	return once()
}

// packages resolves each package of a run once.
type packages struct {
	resolve func(name string) (Package, error)
	known   onceEach[string, Package]
}

func (ps *packages) get(name string) (Package, error) {
	return ps.known.get(name, func() (Package, error) { return ps.resolve(name) })
}

// orEmpty leaves it to whoever opens the provider to report that the package cannot be had.
func (ps *packages) orEmpty(name string) Package {
	if pkg, err := ps.get(name); err == nil {
		return pkg
	}
	return Package{}
}

// instances holds a run's open providers, one for each package and settings, so that
// the plan and the apply share what they have read.
type instances struct {
	packages *packages
	control  *control
	scrubber *secrets.Scrubber
	readOnly bool

	byID onceEach[instanceID, *instance]
	mu   sync.Mutex
	all  []*instance
}

// instanceID keeps the default provider apart from an explicit one that only looks the
// same because its credentials were not stored.
type instanceID struct {
	pkg, settings string
	isDefault     bool
}

func (is *instances) open(name string, settings value.Object, isDefault bool) (*instance, error) {
	pkg, err := is.packages.get(name)
	if err != nil {
		return nil, err
	}
	text, _ := settings.MarshalJSON() // it cannot fail
	return is.byID.get(instanceID{name, string(text), isDefault}, func() (*instance, error) {
		is.scrubber.Learn(settings.Value())
		opened, err := pkg.New(is.control.askCtx, provider.Config{Settings: settings, ReadOnly: is.readOnly, Run: is.control.calls})
		if err != nil {
			return nil, err
		}
		made := &instance{provider: opened, pkg: name, control: is.control, location: pkg.locate(settings)}
		is.mu.Lock()
		defer is.mu.Unlock()
		is.all = append(is.all, made)
		return made, nil
	})
}

func (is *instances) close() error {
	is.mu.Lock()
	all := is.all
	is.mu.Unlock()
	var problems []error
	for _, opened := range all {
		if err := opened.provider.Close(); err != nil {
			problems = append(problems, fmt.Errorf("closing a provider of the package %q: %w", opened.pkg, err))
		}
	}
	return errors.Join(problems...)
}

// instance is an open provider.
type instance struct {
	provider provider.Provider
	pkg      string
	control  *control
	location location
}

func (in *instance) plan(req provider.PlanRequest) (planned provider.Plan, err error) {
	in.control.calls.Do(func() { planned, err = in.provider.Plan(in.control.askCtx, req) })
	return planned, err
}

// stamped returns an object that came from this provider, with its version.
func (in *instance) stamped(u urn.URN, object provider.Object) provider.Object {
	object.Version = in.provider.Version(u.Type())
	object.Version.Location = in.location.text
	return object
}

// understands refuses a record that a later schema wrote, since the provider might misread it.
func (in *instance) understands(r *state.Record) error {
	stored := r.Object.Version
	if stored.Schema == 0 {
		return nil
	}
	own := in.provider.Version(r.URN.Type())
	if stored.Schema <= own.Schema {
		return nil
	}
	return &diag.Error{
		Cause: plan.Refuse(plan.NewerSchema, "version %s of its provider stored it in schema %d, and version %s reads none after %d",
			stored.Provider, stored.Schema, own.Provider, own.Schema),
		Next: fmt.Sprintf("use version %s or later of the provider %q, or leave the resource out with --exclude", stored.Provider, in.pkg),
	}
}
