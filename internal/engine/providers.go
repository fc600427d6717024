package engine

import (
	"fmt"
	"iter"
	"strconv"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// providers knows which provider serves each resource, and with which settings.
type providers struct {
	project, stack string
	config         func() (value.Object, error)

	packages  *packages
	instances *instances
	places    *places
	base      *baseline
	journal   *journal
	keys      *keys
	warnings  *warnings
	control   *control

	mu sync.Mutex
	// defaults holds each package's default provider.
	defaults map[string]*instance
	// declared and byRecord hold explicit providers as the program last set them up.
	declared map[urn.URN]*instance
	byRecord map[state.Key]*instance
}

// forGoal returns the provider that the program gives a resource.
func (ps *providers) forGoal(g goal.Goal) (*instance, error) {
	name := goal.PackageOf(g.URN.Type())
	if g.Provider == "" {
		return ps.byDefault(name)
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if declared := ps.declared[g.Provider]; declared != nil && declared.pkg == name {
		return declared, nil
	}
	return nil, &diag.Error{Field: "Provider", Cause: fmt.Errorf("%s is not a provider of this type", g.Provider.Label())}
}

// forRecord returns the provider that manages a record, unless that is too old for it.
func (ps *providers) forRecord(r *state.Record) (*instance, error) {
	through, err := ps.forKey(goal.PackageOf(r.URN.Type()), r.Provider)
	if err != nil {
		return nil, err
	}
	if err := through.understands(r); err != nil {
		return nil, err
	}
	return through, nil
}

// forKey returns the provider whose record has a key: as the program sets it up now, or else as it was stored.
func (ps *providers) forKey(name string, key state.Key) (*instance, error) {
	if key == 0 {
		return ps.byDefault(name)
	}
	ps.mu.Lock()
	current := ps.byRecord[key]
	ps.mu.Unlock()
	if current != nil {
		return current, nil
	}
	stored := ps.journal.record(key)
	if ps.keys.cannotStore(stored.Object.Inputs) {
		return nil, ps.keys.needed()
	}
	return ps.instances.open(name, ps.placeExplicit(stored.URN, stored.Object.Inputs.Clone(), stored.Defaults).settings, false)
}

// forLookup returns the provider of a lookup, which gives an explicit one by its settings
// alone, and the default one by nil.
func (ps *providers) forLookup(token string, settings value.Object) (*instance, error) {
	name := goal.PackageOf(token)
	if settings == nil {
		return ps.byDefault(name)
	}
	g := goal.Goal{URN: urn.New(ps.stack, ps.project, "", goal.ProviderType+name, "lookup"), Inputs: settings}
	stored, _ := ps.storable(g)
	for _, r := range ps.base.Records {
		if r.Kind == goal.Provider && r.URN.Type() == g.URN.Type() && value.Equal(r.Object.Inputs.Value(), stored.Value()) {
			return ps.instances.open(name, ps.placeExplicit(r.URN, settings, r.Defaults).settings, false)
		}
	}
	return ps.instances.open(name, ps.placeExplicit(g.URN, settings, nil).settings, false)
}

func (ps *providers) byDefault(name string) (*instance, error) {
	ps.mu.Lock()
	made := ps.defaults[name]
	ps.mu.Unlock()
	if made != nil {
		return made, nil
	}
	place, err := ps.placeDefault(name)
	if err != nil {
		return nil, err
	}
	if place.settings.Value().HasUnknown() {
		return nil, ps.keys.needed() // nothing else makes a stack's setting unknown
	}
	made, err = ps.instances.open(name, place.settings, true)
	if err != nil {
		return nil, err
	}
	ps.warnings.add(place.warnings...)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.defaults[name] = made
	return made, nil
}

// placeDefault works out, once, where a package's default provider puts things.
func (ps *providers) placeDefault(name string) (place, error) {
	o := owner{pkg: name}
	if known, ok := ps.places.get(o); ok {
		return known, nil
	}
	config, err := ps.config()
	if err != nil {
		return place{}, err
	}
	pkg := ps.packages.orEmpty(name)
	found := pkg.place(pkg.DefaultSettings(config), ps.places.withLearned(o, ps.base.Defaults[name]), func(key string) string {
		return fmt.Sprintf("run `purlin config set %s%s VALUE`", pkg.ConfigPrefixes[len(pkg.ConfigPrefixes)-1], key)
	})
	ps.places.set(o, found)
	return found, nil
}

// placeExplicit works out where an explicit provider puts things, given its recorded defaults.
func (ps *providers) placeExplicit(u urn.URN, settings value.Object, recorded provider.Defaults) place {
	name := goal.PackageOf(u.Type())
	pkg := ps.packages.orEmpty(name)
	recorded = ps.places.withLearned(owner{name, u}, recorded)
	if pkg.Placement.sharesStack(settings) {
		recorded = overlaid(ps.places.withLearned(owner{pkg: name}, ps.base.Defaults[name]), recorded)
	}
	return pkg.place(settings, recorded, func(string) string { return "set it on the provider " + strconv.Quote(u.Name()) })
}

// declare sets up an explicit provider, whose record has the given key if any.
func (ps *providers) declare(g goal.Goal, key state.Key) error {
	name := goal.PackageOf(g.URN.Type())
	var recorded provider.Defaults
	if r := ps.base.Records[key]; r != nil {
		recorded = r.Defaults
	}
	place := ps.placeExplicit(g.URN, g.Inputs.Clone(), recorded)
	made, err := ps.instances.open(name, place.settings, false)
	if err != nil {
		return err
	}
	ps.places.set(owner{name, g.URN}, place)
	ps.warnings.add(place.warnings...)
	if ps.packages.orEmpty(name).Placement.sharesStack(g.Inputs) {
		// The stack records its own defaults too, for the providers that come later.
		if _, err := ps.placeDefault(name); err != nil {
			return err
		}
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.declared[g.URN] = made
	if key != 0 {
		ps.byRecord[key] = made
	}
	return nil
}

// learnDefaults reports whether existing objects have shown other defaults than the plan was
// made with. The providers are then set up anew.
func (ps *providers) learnDefaults() bool {
	if !ps.places.learn() {
		return false
	}
	ps.mu.Lock()
	clear(ps.defaults)
	ps.mu.Unlock()
	ps.warnings.clear()
	ps.showState()
	return true
}

// check has a goal's provider check some inputs for it.
func (ps *providers) check(g goal.Goal, inputs value.Object, old *provider.Object) (provider.Checked, error) {
	through, err := ps.forGoal(g)
	if err != nil {
		return provider.Checked{}, err
	}
	request := provider.CheckRequest{
		URN: g.URN, Inputs: inputs, Old: old, Suffix: plan.Suffix(ps.base.Snapshot, g.URN), SecretOutputs: g.SecretOutputs, Naming: g.Naming,
		Plugin: g.Plugin,
	}
	checked, err := through.provider.Check(ps.control.askCtx, request)
	if err == nil {
		checked.Object = through.stamped(g.URN, checked.Object)
	}
	return checked, err
}

// showState shows every stored object to the providers that need to know them all.
func (ps *providers) showState() {
	for r, through := range ps.serving(ps.base.Sorted()) {
		if observer, ok := through.provider.(provider.StateObserver); ok {
			observer.ObserveStored(provider.Stored{URN: r.URN, Object: r.Object})
		}
	}
}

// serving yields the records of existing objects with their providers, each of which it
// looks for once. It leaves out those that forRecord refuses: whoever needs one meets the error there.
func (ps *providers) serving(records []*state.Record) iter.Seq2[*state.Record, *instance] {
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
				through, _ = ps.forKey(from.pkg, from.explicit)
				found[from] = through
			}
			if through == nil || through.understands(r) != nil {
				continue
			}
			if !yield(r, through) {
				return
			}
		}
	}
}

// storable splits an explicit provider's settings into those that state keeps and
// the names of those that it must not.
func (ps *providers) storable(g goal.Goal) (kept value.Object, withheld []string) {
	kept = g.Inputs.Clone()
	if find := ps.packages.orEmpty(goal.PackageOf(g.URN.Type())).Credentials; find != nil {
		withheld = find(g.Inputs)
	}
	for _, name := range withheld {
		delete(kept, name)
	}
	return kept, withheld
}

// fillRecord adds what an explicit provider's record holds to it.
func (ps *providers) fillRecord(r *state.Record, g goal.Goal) {
	r.Object.Inputs, r.Withheld = ps.storable(g)
	place, _ := ps.places.get(owner{goal.PackageOf(g.URN.Type()), g.URN})
	r.Defaults = place.defaults
}

// ownerOf names the provider of a goal.
func ownerOf(g goal.Goal) owner { return owner{goal.PackageOf(g.URN.Type()), g.Provider} }
