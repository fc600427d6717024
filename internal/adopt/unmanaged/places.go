package unmanaged

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// place is a scope as one provider reaches it.
type place struct {
	entry *registry.Entry
	scope string
	// explicit is nil for the default provider.
	explicit *state.Record
	// known is one of the stack's objects there, if it has any.
	known *provider.Stored
}

// placesOf returns the scopes that a stack has objects in, and those that its settings name. If any are
// asked for, by package, it returns those instead. A default that merely comes from the environment is no scope of the stack's.
func placesOf(packages registry.Registry, stored *state.Snapshot, config value.Object, asked map[string][]string) (places []place) {
	for _, entry := range packages.Listed {
		if entry.Survey == nil {
			continue
		}
		found := placesOfObjects(entry, stored)
		named := asked[entry.Name]
		if len(asked) > 0 {
			found = slices.DeleteFunc(found, func(p place) bool { return !slices.Contains(named, p.scope) })
		} else if setting := goal.Settings(config, entry.Settings.Prefixes)[entry.Survey.Setting]; !setting.IsZero() && !setting.IsSecret() {
			named = []string{setting.Text()}
		}
		for _, scope := range named {
			if !slices.ContainsFunc(found, func(p place) bool { return p.scope == scope }) {
				found = append(found, place{entry: entry, scope: scope})
			}
		}
		slices.SortStableFunc(found, func(a, b place) int { return cmp.Compare(a.scope, b.scope) })
		places = append(places, found...)
	}
	return places
}

func placesOfObjects(entry *registry.Entry, stored *state.Snapshot) (places []place) {
	type key struct {
		scope    string
		provider state.Key
	}
	seen := map[key]bool{}
	for _, r := range stored.Sorted() {
		if !r.Exists() || goal.PackageOf(r.URN.Type()) != entry.Name {
			continue
		}
		object := provider.Stored{URN: r.URN, Object: r.Object}
		scope := entry.Survey.ScopeOf(object)
		if k := (key{scope, r.Provider}); scope != "" && !seen[k] {
			seen[k] = true
			places = append(places, place{entry: entry, scope: scope, explicit: stored.Records[r.Provider], known: &object})
		}
	}
	return places
}

// settings returns those of the place's provider. It decrypts no other, so most stacks need no key.
func (p place) settings(w *workspace.Workspace, stored *state.Snapshot) (value.Object, error) {
	if p.explicit == nil {
		config, err := w.Settings.Read(func(key string) bool {
			_, isOwn := p.entry.Settings.Name(key)
			return isOwn
		})
		return goal.Settings(config, p.entry.Settings.Prefixes).Clone(), err
	}
	settings, err := w.Stack.Keyring.Vault(stored.Envelope).Open(p.explicit.Object.Inputs)
	return settings.Clone(), err
}

// explain adds to a failure that the search had to do without the provider's own credentials.
func (p place) explain(err error) error {
	if p.explicit == nil || len(p.explicit.Withheld) == 0 {
		return err
	}
	withheld := fmt.Errorf("only the program has the %s of the provider %q, so the environment's was used",
		strings.Join(p.explicit.Withheld, " and "), p.explicit.URN.Name())
	return errors.Join(err, withheld)
}

// checkEndpoint fails if the search would go to another server than the stack's objects are on.
func (p place) checkEndpoint(w *workspace.Workspace, stored *state.Snapshot) error {
	recorded := stored.Endpoints[p.entry.Name]
	pkg, err := w.Stack.Packages(p.entry.Name)
	if err != nil || recorded == "" || pkg.Endpoint == nil {
		return err
	}
	if endpoint := pkg.Endpoint(); endpoint != nil {
		return endpoint.Check(recorded)
	}
	return nil
}
