package doctor

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
)

// need is how much a project depends on a package's default provider.
type need int

const (
	unused   need = iota
	possible      // there is no project, or its program configures providers of its own
	certain
)

// signs are what shows that a program uses a package.
type signs struct {
	pkg      string
	imports  []string // parts of import paths
	explicit []string // the calls that make a provider
}

func (e *exam) need(s signs) need {
	switch {
	case e.outside():
		return possible
	case e.w == nil:
		return unused
	}
	listed, _ := e.program() // other checks report what cannot be read
	n := s.inProgram(listed)
	if n == certain { // so a store that hangs does not use up the provider's time
		return n
	}
	stored, _ := e.state()
	return max(n, s.inState(stored))
}

func (s signs) inProgram(p program) need {
	holds := func(text string, parts []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	switch {
	case !holds(p.imports, s.imports):
		return unused
	case holds(p.source, s.explicit):
		return possible
	}
	return certain
}

func (s signs) inState(stored *state.Snapshot) need {
	if stored != nil {
		for _, r := range stored.Records {
			if r.Kind == goal.Managed && r.Provider == 0 && strings.HasPrefix(r.URN.Type(), s.pkg+":") {
				return certain
			}
		}
	}
	return unused
}

// check runs a provider's check if there may be a need, and lets it fail only if there is one.
func (n need) check(run func() Finding) Finding {
	if n == unused {
		return note("not checked, as the project shows no use of it", "")
	}
	f := run()
	if f.Status == Broken && n == possible {
		f.Status, f.Message = Note, f.Message+"\nThis matters only to resources that use the default provider."
	}
	return f
}
