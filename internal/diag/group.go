package diag

import (
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
)

const sameFor = "\nthe same for "

// Group tells once each problem that strikes several resources alike, such as missing
// credentials. It keeps the first, and adds "the same for" and what describe says of the other
// resources. A nil describe leaves them unmentioned.
func Group(problems []*Error, describe func(others []urn.URN) string) []error {
	type wording struct{ field, cause, next string }
	type group struct {
		first  *Error
		others []urn.URN
		struck map[urn.URN]bool
	}
	var groups []*group
	byWording := map[wording]*group{}
	for _, e := range problems {
		key := wording{e.Field, e.Cause.Error(), e.Next}
		g := byWording[key]
		if g == nil {
			g = &group{first: e, struck: map[urn.URN]bool{}}
			byWording[key], groups = g, append(groups, g)
		} else if !g.struck[e.Resource] {
			g.others = append(g.others, e.Resource)
		}
		g.struck[e.Resource] = true
	}
	told := make([]error, len(groups))
	for i, g := range groups {
		first := *g.first
		if len(g.others) > 0 && describe != nil {
			first.Cause, first.alike = fmt.Errorf("%w%s%s", first.Cause, sameFor, describe(g.others)), g.others
		}
		told[i] = &first
	}
	return told
}

// Ungroup is Split, with a problem of its own for each resource that Group has mentioned.
func Ungroup(err error) (problems []error) {
	for _, problem := range Split(err) {
		one := Parts(problem)
		if len(one.alike) == 0 {
			problems = append(problems, problem)
			continue
		}
		text, _, _ := strings.Cut(one.Cause.Error(), sameFor)
		cause := &reworded{text: text, original: one.Cause}
		for _, u := range append([]urn.URN{one.Resource}, one.alike...) {
			problems = append(problems, &Error{Resource: u, Field: one.Field, Cause: cause, Next: one.Next})
		}
	}
	return problems
}
