package sdk

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// selectedPart is the part of a node whose path only the user's function knows.
const selectedPart = "?"

// gap is a place in a value that was left unset because its Output was absent.
type gap struct {
	at     value.Path
	output Output
}

// absences words a value's gaps for the engine, which shows them if the resource is refused.
func (l *loop) absences(gaps []gap) (all []wire.Absence) {
	for _, g := range gaps {
		all = append(all, wire.Absence{Field: g.at.String(), Output: l.nameOf(g.output)})
	}
	slices.SortFunc(all, func(a, b wire.Absence) int { return strings.Compare(a.Field, b.Field) })
	return all
}

// nameOf says what an Output is: the output ports[0] of compute/v1:Firewall "ssh".
func (l *loop) nameOf(o Output) string {
	var picked, path string
	for o.node.resource == nil && o.node.call == nil {
		n := o.node
		isCallback := n.callback && n.part == ""
		if isCallback || len(n.args) == 0 || !isPlaceholder(n.args[0].tree) {
			return picked + "the Output" + strings.TrimRight(" "+path, " ") + " made at " + l.ctx.source(n.site)
		}
		if n.part == selectedPart {
			picked, path = "the part selected at "+l.ctx.source(n.site)+" of ", ""
		} else {
			path = n.part + path
		}
		o = n.args[0].holes[0].Output
	}
	name := picked + "the output " + strings.TrimPrefix(o.key, "\xff") + path + " of "
	if o.node.call != nil {
		return name + urn.ShortType(o.node.call.token) + " (" + l.ctx.source(o.node.site) + ")"
	}
	return name + o.node.resource.urn.Label()
}
