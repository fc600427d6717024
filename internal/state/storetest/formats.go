package storetest

import (
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Seed returns all that a preview stores of a new stack.
func Seed() state.Entry { return state.Entry{Meta: &state.Meta{Project: "shop", Seed: "seed"}} }

// SecondFormat returns an entry with every field that format 2 added. The stores' fixtures hold it, so it never changes.
func SecondFormat() state.Entry {
	thing := Record(1)
	thing.Disposable, thing.FailedUpdate = true, "the quota is used up"
	explicit := &state.Record{
		Key: 2, URN: urn.New("dev", "shop", "", "pulumi:providers:test", "east"), Kind: goal.Provider,
		Defaults: provider.Defaults{"region": "east"},
	}
	entry := First(thing, explicit)
	entry.Meta.Defaults = map[string]provider.Defaults{"test": {"project": "acme"}}
	entry.Meta.Endpoints = map[string]string{"test": "http://127.0.0.1:8085"}
	entry.Meta.SettingsFile = true
	entry.Meta.Twins = []string{"old"}
	return entry
}

func secondFormat(s suite) {
	s.must(s.lock(s.open(), "dev").Append(s.Context(), SecondFormat()))
	s.expect(s.open(), "dev", SecondFormat())
}
