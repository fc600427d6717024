package route

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// learnFacts gives each type's kind its extracted facts.
func (a *API) learnFacts() error {
	facts, err := rules.LoadFacts(a.Name, a.Version)
	for _, kind := range a.Kinds {
		if kind.Resource != nil {
			kind.learn(facts[kind.Resource.Name])
		}
	}
	return err
}

// learn fills in what the written rules leave unsaid. It changes a copy, since the collections with one word share theirs.
func (k *Kind) learn(facts rules.Facts) {
	own := *k.Rules
	k.Facts, k.Rules = facts, &own
	own.WholePatch = own.WholePatch || facts.WholePatch
	own.Writable = slices.Concat(own.Writable, facts.Writable)
	if own.MaskPaths == nil {
		own.MaskPaths = facts.MaskPaths
	}
	methods := map[string]*rules.Method{}
	for _, setter := range facts.Setters {
		methods[setter.Method] = &rules.Method{Update: tree.Object{setter.Field: "{body." + setter.Field + "}"}}
	}
	maps.Copy(methods, own.Methods)
	own.Methods = methods
}
