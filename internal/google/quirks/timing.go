package quirks

import (
	"errors"
	"slices"
	"time"
)

// Settling describes a write that other calls learn of late. Until then they may be refused.
type Settling struct {
	Within   time.Duration `yaml:"within"`
	Refusals []Retry       `yaml:"refusals"`
	// Mention is the output that names the object. A refusal counts if its call or its message has that name.
	Mention string `yaml:"mention"`
	// Dependents makes the refusals of each step that depends on the object count too.
	Dependents bool `yaml:"dependents"`
	// WritesOnly leaves out reads, which some services forbid for a name that is free.
	WritesOnly bool `yaml:"writesOnly"`
}

func (s *Settling) validate() error {
	switch {
	case s == nil:
		return nil
	case s.Within <= 0 || len(s.Refusals) == 0:
		return errors.New("settles needs a time under within, such as 90s, and the refusals that pass")
	case slices.Contains(s.Refusals, Retry{}):
		return errors.New("a refusal needs a status, a reason or a part of the message")
	}
	return nil
}

func (r Rules) validateTiming() error {
	if slices.ContainsFunc(r.MissingWhen, func(answer Retry) bool { return answer.Message == "" }) {
		return errors.New("missingWhen needs a part of the message")
	}
	return errors.Join(r.Settles.validate(), r.GrantsSettle.validate())
}
