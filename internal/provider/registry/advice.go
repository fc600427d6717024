package registry

import (
	"context"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Explain is what `purlin types` and `purlin explain` cannot read from a schema.
type Explain struct {
	// Facts is required of a package that has types.
	Facts func(schemas schema.Source, project Project, token schema.Token) (Facts, error)
	// WellKnown, if set, reports whether a search puts the types of an API, such as compute, before others.
	WellKnown func(api string) bool
	// ExampleFields are optional fields that an example sets if anything inside them is required.
	ExampleFields []string
}

// Facts are the provider's own answers about one type.
type Facts struct {
	// API holds the type as the provider sees it, which a project's rules may change.
	API     *schema.API
	Effects provider.Effects
	// HoldsData is "yes", "no", or says what the answer depends on.
	HoldsData string
	Proof     Proof
	// Evidence, if set, says where the facts about a field come from, or with an empty path those about the whole type.
	Evidence func(path value.Path, flags schema.Flags) []Evidence
}

// Evidence is a fact about a type or field, and its source.
type Evidence struct {
	Fact   string `json:"fact"`   // in the words of the provider's rules: immutable
	Source string `json:"source"` // terraform google_redis_instance
}

// Proof is how far Purlin's handling of a type is borne out.
type Proof struct {
	Level   string // a few words
	Meaning string // a sentence on what the level does and does not show
}

// Doctor is a package's check in `purlin doctor`. It is made only if the project shows a use of the package.
type Doctor struct {
	// Check is the name that its finding has.
	Check string
	// Imports are parts of import paths that show a use, beside those of the package's generated code.
	Imports []string
	// Constructors are the calls that make an explicit provider, with which the default one may go unused.
	Constructors []string
	// Run only reads, and starts no server. Settings are the default provider's, and are nil in a sandbox.
	Run func(ctx context.Context, env Env, settings value.Object) (Health, error)
	// Advice is the next step for an error that has none of its own.
	Advice func(Env) string
	// InSandbox, if set, is the finding in a sandbox, where there is then nothing to check.
	InSandbox string
}

// Health is the result of a check that found nothing broken. With Next, it is worth a note.
type Health struct{ Message, Next string }
