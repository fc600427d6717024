package chart

import (
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
)

// reads holds the paths that a chart's renders have asked the cluster for.
type reads struct{ paths sync.Map }

func (r *reads) note(path string) { r.paths.Store(path, true) }

func (r *reads) has(path string) bool {
	_, found := r.paths.Load(path)
	return found
}

// awaits says why the chart would render otherwise once the plan has made what it depends on, if it would.
func (r *release) awaits(coming []provider.Stored) string {
	for _, one := range coming {
		o := object(one.Object.Inputs)
		addr := record.Read(one.Object.Private).Address(one.Object.Inputs)
		if addr.ID() != "" && r.renderer.reads.has(addr.Path()) {
			return fmt.Sprintf("it looks up the %s, which this plan writes", addr)
		}
		isNewKind := quirks.Of(addr.Group(), addr.Kind).Defines && !r.history.holds(o, "")
		if group := o.get("spec", "group").Text(); isNewKind && r.renderer.chart.AsksFor(group) {
			return fmt.Sprintf("it asks whether the cluster serves %s, which this plan defines", group)
		}
	}
	return ""
}
