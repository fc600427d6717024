package engine

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// providers holds a session's configured providers.
type providers struct {
	mu sync.Mutex
	// instances has one provider for each package and settings, so that connections
	// and reads are shared between the plan and the apply.
	instances map[instanceID]*instance
	// defaults holds each package's default provider.
	defaults map[string]*instance
	// declared and byRecord hold explicit providers as the program last set them up.
	declared map[urn.URN]*instance
	byRecord map[state.Key]*instance
}

func newProviders() providers {
	return providers{
		instances: map[instanceID]*instance{}, defaults: map[string]*instance{},
		declared: map[urn.URN]*instance{}, byRecord: map[state.Key]*instance{},
	}
}

// instanceID keeps the default provider apart from an explicit one that only looks the
// same because its credentials were not stored.
type instanceID struct {
	pkg, settings string
	isDefault     bool
}

type instance struct{ provider.Provider }

// DefaultSettings picks those of the default provider out of a stack's config.
func (p Package) DefaultSettings(config value.Object) value.Object {
	return goal.Settings(config, p.ConfigPrefixes)
}

func (s *session) pkg(name string) Package {
	pkg, _ := s.Packages(name)
	return pkg
}

// configure returns the provider for a token's package. Nil settings ask for the default one.
func (s *session) configure(token string, settings value.Object) (*instance, error) {
	name := goal.PackageOf(token)
	if settings == nil {
		return s.defaultProvider(name)
	}
	// A lookup gives an explicit provider by its settings alone.
	g := goal.Goal{URN: urn.New(s.Name, s.Project, "", goal.ProviderType+name, "lookup"), Inputs: settings}
	stored, _ := s.storable(g)
	for _, r := range s.base.Records {
		if r.Kind == goal.Provider && r.URN.Type() == g.URN.Type() && value.Equal(r.Object.Inputs.Value(), stored.Value()) {
			return s.open(name, s.placeExplicit(r.URN, settings, r.Defaults).settings)
		}
	}
	return s.open(name, s.placeExplicit(g.URN, settings, nil).settings)
}

func (s *session) defaultProvider(name string) (*instance, error) {
	s.providers.mu.Lock()
	made := s.providers.defaults[name]
	s.providers.mu.Unlock()
	if made != nil {
		return made, nil
	}
	place, err := s.placeDefault(name)
	if err != nil {
		return nil, err
	}
	if place.settings.Value().HasUnknown() {
		return nil, s.needsKey() // nothing else makes a stack's setting unknown
	}
	if made, err = s.openAs(instanceID{pkg: name, isDefault: true}, place.settings); err != nil {
		return nil, err
	}
	s.warn(place.warnings)
	s.providers.mu.Lock()
	defer s.providers.mu.Unlock()
	s.providers.defaults[name] = made
	return made, nil
}

// open returns the one explicit provider of a package that has these settings.
func (s *session) open(name string, settings value.Object) (*instance, error) {
	return s.openAs(instanceID{pkg: name}, settings)
}

func (s *session) openAs(id instanceID, settings value.Object) (*instance, error) {
	name := id.pkg
	pkg, err := s.Packages(name)
	if err != nil {
		return nil, err
	}
	text, _ := settings.MarshalJSON() // it cannot fail
	id.settings = string(text)
	p := &s.providers
	p.mu.Lock()
	defer p.mu.Unlock()
	if existing := p.instances[id]; existing != nil {
		return existing, nil
	}
	s.scrubber.Learn(settings.Value())
	made, err := pkg.New(s.ctx, provider.Config{Settings: settings, ReadOnly: s.journal.writer == nil, Run: s.calls})
	if err != nil {
		return nil, err
	}
	p.instances[id] = &instance{made}
	return p.instances[id], nil
}

// placeDefault works out, once, where a package's default provider puts things.
func (s *session) placeDefault(name string) (place, error) {
	o, pkg := owner{pkg: name}, s.pkg(name)
	if known, ok := s.places.get(o); ok {
		return known, nil
	}
	config, err := s.config()
	if err != nil {
		return place{}, err
	}
	found := pkg.place(pkg.DefaultSettings(config), s.places.over(o, s.base.Defaults[name]), func(key string) string {
		return fmt.Sprintf("run `purlin config set %s%s VALUE`", pkg.ConfigPrefixes[len(pkg.ConfigPrefixes)-1], key)
	})
	s.places.set(o, found)
	return found, nil
}

// placeExplicit works out where an explicit provider puts things, given its recorded defaults.
func (s *session) placeExplicit(u urn.URN, settings value.Object, recorded provider.Defaults) place {
	name := goal.PackageOf(u.Type())
	recorded = s.places.over(owner{name, u}, recorded)
	if s.pkg(name).Placement.sharesStack(settings) {
		recorded = overlaid(s.places.over(owner{pkg: name}, s.base.Defaults[name]), recorded)
	}
	return s.pkg(name).place(settings, recorded, func(string) string { return "set it on the provider " + strconv.Quote(u.Name()) })
}

// declareProvider sets up an explicit provider, whose record has the given key if any.
func (s *session) declareProvider(g goal.Goal, key state.Key) error {
	name := goal.PackageOf(g.URN.Type())
	var recorded provider.Defaults
	if r := s.base.Records[key]; r != nil {
		recorded = r.Defaults
	}
	place := s.placeExplicit(g.URN, g.Inputs.Clone(), recorded)
	made, err := s.open(name, place.settings)
	if err != nil {
		return err
	}
	s.places.set(owner{name, g.URN}, place)
	s.warn(place.warnings)
	if s.pkg(name).Placement.sharesStack(g.Inputs) {
		// The stack records its own defaults too, for the providers that come later.
		if _, err := s.placeDefault(name); err != nil {
			return err
		}
	}
	s.providers.mu.Lock()
	defer s.providers.mu.Unlock()
	s.providers.declared[g.URN] = made
	if key != 0 {
		s.providers.byRecord[key] = made
	}
	return nil
}

// ownerOf names the provider of a goal.
func ownerOf(g goal.Goal) owner { return owner{goal.PackageOf(g.URN.Type()), g.Provider} }

// learnDefaults reports whether existing objects have shown other defaults than the plan was
// made with. The providers are then set up anew.
func (s *session) learnDefaults() bool {
	if !s.places.learn() {
		return false
	}
	s.providers.mu.Lock()
	clear(s.providers.defaults)
	s.providers.mu.Unlock()
	s.tallyMu.Lock()
	clear(s.warnings)
	s.tallyMu.Unlock()
	s.brief()
	return true
}

// providerFor returns the provider that the program gives a resource.
func (s *session) providerFor(g goal.Goal) (*instance, error) {
	if g.Provider == "" {
		return s.configure(g.URN.Type(), nil)
	}
	s.providers.mu.Lock()
	defer s.providers.mu.Unlock()
	if declared := s.providers.declared[g.Provider]; declared != nil && goal.PackageOf(g.Provider.Type()) == goal.PackageOf(g.URN.Type()) {
		return declared, nil
	}
	return nil, &diag.Error{Field: "Provider", Cause: fmt.Errorf("%s is not a provider of this type", g.Provider.Label())}
}

// providerOf returns the provider that manages a record: as the program sets it up
// now, or else as it was stored.
func (s *session) providerOf(r *state.Record) (*instance, error) {
	if r.Provider == 0 {
		return s.configure(r.URN.Type(), nil)
	}
	s.providers.mu.Lock()
	current := s.providers.byRecord[r.Provider]
	s.providers.mu.Unlock()
	if current != nil {
		return current, nil
	}
	stored := s.journal.record(r.Provider)
	if s.cannotStore(stored.Object.Inputs) {
		return nil, s.needsKey()
	}
	return s.open(goal.PackageOf(r.URN.Type()), s.placeExplicit(stored.URN, stored.Object.Inputs.Clone(), stored.Defaults).settings)
}

// brief shows every stored object to the providers that need to know them all.
func (s *session) brief() {
	for r, through := range s.withProviders(s.base.Sorted()) {
		if briefed, ok := through.Provider.(provider.StateObserver); ok {
			briefed.ObserveStored(provider.Stored{URN: r.URN, Object: r.Object})
		}
	}
}

// withProviders yields the records of existing objects with their providers, each of
// which it looks for once. It leaves out those whose provider cannot be set up: whoever
// needs one meets the error again.
func (s *session) withProviders(records []*state.Record) iter.Seq2[*state.Record, *instance] {
	type source struct {
		pkg      string
		explicit state.Key
	}
	return func(yield func(*state.Record, *instance) bool) {
		found := map[source]*instance{}
		for _, r := range records {
			if !r.Exists() {
				continue
			}
			from := source{goal.PackageOf(r.URN.Type()), r.Provider}
			through, asked := found[from]
			if !asked {
				through, _ = s.providerOf(r)
				found[from] = through
			}
			if through != nil && !yield(r, through) {
				return
			}
		}
	}
}

// storable splits an explicit provider's settings into those that state keeps and
// the names of those that it must not.
func (s *session) storable(g goal.Goal) (kept value.Object, withheld []string) {
	kept = g.Inputs.Clone()
	if find := s.pkg(goal.PackageOf(g.URN.Type())).Credentials; find != nil {
		withheld = find(g.Inputs)
	}
	for _, name := range withheld {
		delete(kept, name)
	}
	return kept, withheld
}

// learnCredentials runs the program against the stored outputs, if needed is set
// and some provider's credentials are to be had from it alone.
func (s *session) learnCredentials(needed bool) {
	if !needed || s.req.Program == nil || !slices.ContainsFunc(s.base.Sorted(), func(r *state.Record) bool { return len(r.Withheld) > 0 }) {
		return
	}
	current := s.base.Current()
	pass := s.newPass()
	pass.quiet = true
	pass.handle = func(g goal.Goal) (goal.Result, error) {
		r := current[g.URN]
		if g.Kind == goal.External {
			_, result, err := s.readExternal(g)
			return result, err
		}
		if g.Kind == goal.Provider && !g.Inputs.Value().HasUnknown() {
			return goal.Result{}, s.declareProvider(g, keyOf(r))
		}
		return skippedResult(r), nil
	}
	// A program that no longer works must not stand in the way of a destroy.
	if err := pass.run(s.askCtx, true); err != nil && !s.stopped() {
		s.emit(Event{Type: Notice, Text: "the program failed, so its providers take their credentials from the environment: " + err.Error()})
	}
}
