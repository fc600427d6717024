package googleentry

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// evidence is the facts that rules state of one type.
type evidence []quirks.Fact

// schemaMarks are the marks that a field can have without a rule of its type, and where they then come from.
var schemaMarks = []struct {
	flag schema.Flags
	registry.Evidence
}{
	{schema.Required, registry.Evidence{Fact: "required", Source: "discovery"}},
	{schema.Immutable, registry.Evidence{Fact: "immutable", Source: "discovery"}},
	{schema.InputOnly, registry.Evidence{Fact: "inputOnly", Source: "discovery"}},
	{schema.OutputOnly, registry.Evidence{Fact: "outputOnly", Source: "discovery"}},
	{schema.Unordered, registry.Evidence{Fact: "unordered", Source: "discovery"}},
	{schema.Secret, registry.Evidence{Fact: "secret", Source: "judgment by the field's name"}},
	{schema.Lock, registry.Evidence{Fact: "lock", Source: "judgment by the field's name"}},
}

// of returns the facts that hold for the field at a path, or for the type if the path is empty.
func (facts evidence) of(path value.Path, flags schema.Flags) (found []registry.Evidence) {
	for _, fact := range facts {
		one := registry.Evidence{Fact: fact.Key, Source: string(fact.Evidence)}
		if fact.HoldsAt(path) && !slices.Contains(found, one) {
			found = append(found, one)
		}
	}
	for _, mark := range schemaMarks {
		ruled := slices.ContainsFunc(found, func(e registry.Evidence) bool { return e.Fact == mark.Fact })
		if flags.Has(mark.flag) && !ruled {
			found = append(found, mark.Evidence)
		}
	}
	return found
}
