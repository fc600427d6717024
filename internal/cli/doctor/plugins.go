package doctor

import (
	"context"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
)

// checkPlugins has a finding for each package in state that a plugin serves.
func (e *exam) checkPlugins(ctx context.Context) (findings []Finding) {
	if e.w == nil || e.w.Packages.Plugins.Examine == nil {
		return nil
	}
	stored, _ := e.state() // the check of the state reports it
	if stored == nil {
		return nil
	}
	served := map[string][]provider.Stored{}
	for _, r := range stored.Sorted() {
		if name := goal.PackageOf(r.URN.Type()); r.Exists() && e.w.Packages.Registry.Find(name) == nil {
			served[name] = append(served[name], provider.Stored{URN: r.URN, Object: r.Object})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(served)) {
		health, err := e.w.Packages.Plugins.Examine(ctx, name, served[name])
		finding := ok("%s", health.Message)
		if err != nil {
			finding = broken(err, "")
		} else if health.Next != "" {
			finding = note(health.Message, health.Next)
		}
		finding.Check = name
		findings = append(findings, finding)
	}
	return findings
}
