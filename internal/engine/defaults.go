package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Placement describes the settings of a package that say where resources go by default.
// A stack records them, and from then on the environment no longer counts.
type Placement struct {
	// Keys are those settings: project, namespace.
	Keys []string
	// Selectors are the settings that point a provider at another part of the environment,
	// as a kubeconfig's context does. One that sets any does not share the stack's defaults.
	Selectors []string
	// Locators are the settings that say which server or account a provider reaches, and include the
	// Keys. Each object records them. With any, an explicit provider never shares the stack's defaults.
	Locators []string
}

// DefaultSettings picks those of the default provider out of a stack's config.
func (p Package) DefaultSettings(config value.Object) value.Object {
	return goal.Settings(config, p.ConfigPrefixes)
}

// place is where one provider's resources go by default.
type place struct {
	// settings are the provider's own, with the recorded defaults where they are silent.
	settings value.Object
	// defaults are those in force, which an apply records.
	defaults provider.Defaults
	// open holds the keys that neither the settings nor a record decide.
	open     []string
	warnings []string
}

// place works out a provider's defaults: its settings first, then the record, then the
// environment. A warning tells the user to give a setting as advice says.
func (p Package) place(settings value.Object, recorded provider.Defaults, advice func(key string) string) place {
	if p.Placement == nil {
		return place{settings: settings}
	}
	result := place{settings: settings.Clone(), defaults: provider.Defaults{}}
	ambient := p.Ambient(settings)
	for _, key := range p.Placement.Keys {
		switch given := settings[key]; {
		case given.IsUnknown(), given.IsSecret():
		case !given.IsZero():
			result.defaults[key] = given.Text()
		case recorded[key] != "":
			result.settings[key], result.defaults[key] = value.String(recorded[key]), recorded[key]
			if ambient[key] != "" && ambient[key] != recorded[key] {
				result.warnings = append(result.warnings, fmt.Sprintf(
					"the environment's %s is %q, but this stack keeps to its own default, %q; to change that, %s",
					key, ambient[key], recorded[key], advice(key)))
			}
		default:
			result.open = append(result.open, key)
			if ambient[key] != "" {
				result.defaults[key] = ambient[key]
			}
		}
	}
	return result
}

// sharesStack reports whether an explicit provider starts from the defaults of the stack.
func (p *Placement) sharesStack(settings value.Object) bool {
	if p == nil || len(p.Locators) > 0 {
		return false
	}
	return !slices.ContainsFunc(p.Selectors, func(key string) bool { return !settings[key].IsZero() })
}

// owner names a provider: an explicit one, or else a package's default one.
type owner struct {
	pkg      string
	explicit urn.URN
}

// places holds the defaults of a session's providers. Where nothing is recorded, as in state
// of format 1, it learns them from the objects that exist.
type places struct {
	mu      sync.Mutex
	byOwner map[owner]place
	// taken holds the defaults that existing objects were made with, by resource.
	taken   map[owner]map[urn.URN]provider.Defaults
	learned map[owner]provider.Defaults
}

func newPlaces() *places {
	return &places{byOwner: map[owner]place{}, taken: map[owner]map[urn.URN]provider.Defaults{}, learned: map[owner]provider.Defaults{}}
}

func (ps *places) set(o owner, p place) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.byOwner[o] = p
}

func (ps *places) get(o owner) (p place, ok bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p, ok = ps.byOwner[o]
	return p, ok
}

// withLearned returns what is recorded for a provider, with what was learned for the other keys.
func (ps *places) withLearned(o owner, recorded provider.Defaults) provider.Defaults {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return overlaid(ps.learned[o], recorded)
}

func overlaid[M ~map[string]string](under, over M) M {
	both := M{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

// note takes in the defaults that one existing object was made with.
func (ps *places) note(o owner, u urn.URN, taken provider.Defaults) {
	if len(taken) == 0 {
		return
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if len(ps.byOwner[o].open) == 0 {
		return
	}
	if ps.taken[o] == nil {
		ps.taken[o] = map[urn.URN]provider.Defaults{}
	}
	ps.taken[o][u] = taken
}

// learn settles each open key on the value that most existing objects have. It reports
// whether any differs from the environment's, in which case the plan must be made again.
func (ps *places) learn() (changed bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for o, objects := range ps.taken {
		p := ps.byOwner[o]
		for _, key := range p.open {
			if usual := mostUsual(objects, key, p.defaults[key]); usual != p.defaults[key] && ps.learned[o][key] == "" {
				ps.learned[o], changed = overlaid(ps.learned[o], provider.Defaults{key: usual}), true
			}
		}
	}
	clear(ps.taken)
	if changed {
		clear(ps.byOwner)
	}
	return changed
}

// mostUsual returns the value of a key that most objects have, or else the preferred one.
func mostUsual(objects map[urn.URN]provider.Defaults, key, preferred string) string {
	counts := map[string]int{}
	for _, taken := range objects {
		if taken[key] != "" {
			counts[taken[key]]++
		}
	}
	candidates := append([]string{preferred}, slices.Sorted(maps.Keys(counts))...)
	return slices.MaxFunc(candidates, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}

// ofStack returns what the stack is to record of its default providers, given what it has.
func (ps *places) ofStack(recorded map[string]provider.Defaults) map[string]provider.Defaults {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	all := map[string]provider.Defaults{}
	maps.Copy(all, recorded)
	for o, p := range ps.byOwner {
		if o.explicit == "" && len(p.defaults) > 0 {
			all[o.pkg] = p.defaults
		}
	}
	return all
}
