package provider

import "github.com/purlin-iac/purlin/internal/value"

// Host is what the engine lends to a provider that runs the user's own code.
type Host struct {
	Project, Stack string
	// Config returns all the stack's settings. Secrets whose key is not at hand are unknown.
	Config func() (value.Object, error)
	// Conceal has the secrets in a tree masked in whatever the run shows from now on.
	Conceal func(value.Value)
	// Print holds a line that the code wrote, since it may repeat a secret that is yet to be known.
	Print func(line string)
	// ShowPrinted shows the held lines.
	ShowPrinted func(Caution)
}

// Caution says how far the secrets in what was printed are known.
type Caution int

// The degrees of caution, from least to most.
const (
	// AllKnown masks the secrets that the run knows.
	AllKnown Caution = iota
	// MayHoldSecrets also masks whatever looks like one.
	MayHoldSecrets
	// MadeSecrets is for code that may have made secrets of any form, and never told of them. Only stack traces are shown.
	MadeSecrets
)
