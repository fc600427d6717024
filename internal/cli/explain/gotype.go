package explain

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// GoType explains a type that the program writes in Go, or one of its top-level fields.
func GoType(t *wire.Type, field string) (Explanation, error) {
	told := Explanation{
		Token: t.Token, Proof: "the project's own", ProofMeaning: "It is written in Go, and defined at " + t.Source + ".", HoldsData: "yes",
	}
	if t.NoData {
		told.HoldsData = "no"
	}
	for _, f := range t.Fields {
		told.Fields = append(told.Fields, goField(t, f))
	}
	if field == "" {
		return told, nil
	}
	i := slices.IndexFunc(told.Fields, func(f Field) bool { return f.Path == field })
	if i < 0 {
		return told, &diag.Error{Cause: fmt.Errorf("%s has no top-level field %q", t.Token, field), Next: "run `purlin explain " + t.Token + "`"}
	}
	told.Field, told.Fields = &told.Fields[i], []Field{}
	return told, nil
}

func goField(t *wire.Type, f wire.Field) Field {
	field := Field{Path: f.Name, Type: f.GoType}
	if f.ID {
		field.Marks = append(field.Marks, "id")
	}
	if f.Secret {
		field.Marks = append(field.Marks, "secret")
	}
	if f.Role != wire.Input {
		field.Marks = append(field.Marks, string(f.Role))
		field.Required = f.Role == wire.Setting && !f.Optional
		return field
	}
	field.Required, field.Change = f.ID, provider.Updates
	path := value.Keys(f.Name)
	switch {
	case t.Methods[wire.Update] == "", slices.ContainsFunc(t.Replace, func(tagged value.Path) bool { return tagged.Covers(path) }):
		field.Change = provider.Replaces
	case slices.ContainsFunc(t.Replace, path.Covers):
		field.Change = Varies
	}
	return field
}
