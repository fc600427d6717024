package deploymentmanager

import (
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/value"
)

// traceSecrets marks each text that holds a secret of any member, as one that a
// template or a reference has pasted into a script does.
func traceSecrets(members []*member) {
	var ids []string
	var trees []value.Value
	for _, m := range members {
		configured := compose.GuessSecrets(value.Object{"properties": m.final.Value()})
		ids, trees = append(ids, m.id), append(trees, m.object.Inputs.Value(), m.object.Outputs.Value(), configured.Value())
	}
	tracer := compose.NewTracer(ids, trees...)
	for _, m := range members {
		m.object.Inputs = tracer.Mark(m.object.Inputs.Value()).Fields()
	}
}
