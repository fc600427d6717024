package storetest

import (
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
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
	hosted := Record(3)
	hosted.ArrivedFrom = "data/prod"
	hosted.Object.Version = provider.Version{Provider: "4.3.0", Schema: 1, Location: `host="db"`}
	hosted.Object.Private = value.Object{
		"pluginData": value.Sealed("c2VhbGVk"), "pluginIdentity": value.String(`{"id":"r3"}`), "pluginIdentityVersion": value.Int(1),
		"blockLists": value.List(value.String("rule")), "exactState": value.Object{"any": value.String("[1]")}.Value(),
		"secretOutputs": value.List(value.String("token")), "tainted": value.Bool(true),
	}
	planned := provider.Planned{Outputs: value.Object{"size": value.Int(2)}, Private: value.Object{"pluginData": value.String("cGxhbg==")}}
	entry := First(thing, explicit, hosted)
	entry.Open = []*state.Intent{{Key: 3, Op: state.Delete, RequestID: "request", Planned: planned}}
	entry.Meta.Transfer = &state.Transfer{
		ID: "move", Stage: state.Leaving, Project: "data", Stack: "prod", Seed: "other", Keys: []state.Key{1},
	}
	entry.Meta.Departed = []state.Departure{{URN: Record(4).URN, Identity: "things/r4", To: "data/prod"}}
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
