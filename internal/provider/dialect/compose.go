package dialect

import (
	"context"
	"time"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Composer is a Dialect with types that stand for several resources, and that it serves with no plugin.
type Composer interface {
	Composes(token string) bool
	// Compose declares the parts. Its result is Partial if they are not known yet.
	Compose(ctx context.Context, c Composition) (goal.Result, error)
}

// ComposerOf returns the dialect that composes a type, or nil.
func (s Set) ComposerOf(token string) Composer {
	d := s[goal.PackageOf(token)]
	if prefixed, ok := d.(Prefixed); ok {
		d = prefixed.Dialect
	}
	if composer, ok := d.(Composer); ok && composer.Composes(token) {
		return composer
	}
	return nil
}

// Composition is a resource of such a type, as the program declares it.
type Composition struct {
	URN urn.URN
	// Inputs hold the base64 of each asset, and Raw the assets themselves.
	Inputs, Raw value.Object
	// Settings are the provider's, in Pulumi's form.
	Settings value.Object
	ImportID string
	// Naming is the stack's rule for the type's automatic names.
	Naming  autoname.Rule
	Preview bool
	Site    Site
}

// Site is where a dialect declares resources on a program's behalf.
type Site struct {
	// Dir is the program's working directory.
	Dir string
	// Remark marks whatever repeats a secret that the program has had in this run.
	Remark func(value.Object) value.Object
	// Provider is the name of the explicit provider, if there is one.
	Provider string
	// Declare returns once the part has its result. It is safe for concurrent use.
	Declare func(Part) (urn.URN, goal.Result)
	// Expansion answers for a goal.ChartRelease that has been declared.
	Expansion func(urn.URN) (value.Object, error)
	// Conceal and Follow are goal.Monitor's.
	Conceal, Follow func(value.Value)
}

// Part is one resource of a composition, in Pulumi's form.
type Part struct {
	Token, Name string
	// Alias is another name that it may have had.
	Alias         string
	Inputs        value.Object
	After         []urn.URN
	ImportID      string
	Retain        bool
	IgnoreChanges []string
	Timeout       time.Duration
}
