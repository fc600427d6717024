package engine_test

import (
	"context"
	"strings"
	"sync"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const thingType = "fake:things/v1:Thing"

func thingURN(name string) urn.URN { return urn.New("dev", "test", "", thingType, name) }

// output names another resource's output.
type output struct {
	of   urn.URN
	name string
}

// declaration is a goal, some of whose inputs come from earlier ones.
type declaration struct {
	goal.Goal
	from map[string]output
}

// script is a program that speaks to the monitor as the SDK does.
type script []declaration

func (s script) Run(ctx context.Context, _ goal.Info, monitor goal.Monitor) error {
	urns := make([]urn.URN, len(s))
	left, followers := make([]int, len(s)), map[urn.URN][]int{}
	for i, d := range s {
		urns[i] = d.URN
		for _, u := range d.waits() {
			left[i]++
			followers[u] = append(followers[u], i)
		}
	}
	if err := monitor.Declare(urns); err != nil {
		return err
	}
	type answer struct {
		of urn.URN
		goal.Result
	}
	answers, results := make(chan answer, len(s)), map[urn.URN]goal.Result{}
	start := func(d declaration) {
		if g, ok := d.resolve(results); ok {
			monitor.Register(g, func(r goal.Result) { answers <- answer{d.URN, r} })
			return
		}
		monitor.Abandon(d.URN)
		answers <- answer{d.URN, goal.Result{Failed: true}}
	}
	for i, d := range s {
		if left[i] == 0 {
			start(d)
		}
	}
	for range s {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case a := <-answers:
			results[a.of] = a.Result
			for _, i := range followers[a.of] {
				if left[i]--; left[i] == 0 {
					start(s[i])
				}
			}
		}
	}
	return nil
}

func (d declaration) dependencies() []urn.URN {
	all := append([]urn.URN(nil), d.Dependencies...)
	for _, source := range d.from {
		all = append(all, source.of)
	}
	return all
}

func (d declaration) waits() []urn.URN {
	all := d.dependencies()
	for _, u := range []urn.URN{d.Parent, d.Provider} {
		if u != "" {
			all = append(all, u)
		}
	}
	return all
}

func (d declaration) resolve(results map[urn.URN]goal.Result) (goal.Goal, bool) {
	for _, u := range d.waits() {
		if results[u].Failed {
			return goal.Goal{}, false
		}
	}
	g := d.Goal
	g.Inputs, g.Dependencies = g.Inputs.Clone(), d.dependencies()
	for field, source := range d.from {
		result := results[source.of]
		g.Inputs[field] = result.Outputs[source.name]
		if g.Inputs[field].IsNull() && result.Partial {
			g.Inputs[field] = value.Unknown()
		}
	}
	return g, true
}

// testKey is shared, since making one for each stack would be most of a test's work.
var testKey = sync.OnceValues(func() (*secrets.Keyring, *secrets.Box) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		panic(err)
	}
	keyring := &secrets.Keyring{Identities: identity.String()}
	box, err := keyring.NewBox(nil)
	if err != nil {
		panic(err)
	}
	return keyring, box
})

func (w *world) stack(parallel int) *engine.Stack {
	keyring, box := testKey()
	return &engine.Stack{
		Project: "test", Name: "dev", Store: store{world: w}, Keyring: keyring, Parallel: parallel,
		NewBox:   func() (*secrets.Box, error) { return box, nil },
		Packages: only(w.pkg()), IsProviderSetting: func(key string) bool { return strings.HasPrefix(key, "fake:") },
	}
}

func (w *world) pkg() engine.Package {
	return engine.Package{New: w.factory, ConfigPrefixes: []string{"fake:"},
		Placement: &engine.Placement{Keys: []string{"zone"}},
		Ambient:   func(value.Object) provider.Defaults { return provider.Defaults{"zone": w.zone} },
	}
}

func only(fake engine.Package) func(string) (engine.Package, error) {
	return engine.PackagesOf(map[string]engine.Package{"fake": fake})
}
