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
	// Other checks report what cannot be read.
	stored, _ := e.state()
	listed, _ := e.program()
	return s.need(listed, stored)
}

func (s signs) need(p program, stored *state.Snapshot) (n need) {
	holds := func(text string, parts []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	if holds(p.imports, s.imports) {
		if n = possible; !holds(p.source, s.explicit) {
			return certain
		}
	}
	if stored != nil {
		for _, r := range stored.Records {
			if r.Kind == goal.Managed && r.Provider == 0 && strings.HasPrefix(r.URN.Type(), s.pkg+":") {
				return certain
			}
		}
	}
	return n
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
