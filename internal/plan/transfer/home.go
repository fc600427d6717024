package transfer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Packages returns, sorted, the packages of the objects among the records. With
// byDefault it counts only those objects that have no explicit provider.
func Packages(records []*state.Record, byDefault bool) []string {
	names := map[string]bool{}
	for _, r := range records {
		if r.Exists() && (r.Provider == 0 || !byDefault) {
			names[goal.PackageOf(r.URN.Type())] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// meta returns the target's, with what it must know to find the cargo's objects where they are.
func (a *arrival) meta(report *Report) (state.Meta, error) {
	meta, inUse := a.target.Meta, Packages(a.target.Sorted(), false)
	meta.Endpoints, meta.Defaults = map[string]string{}, map[string]provider.Defaults{}
	maps.Copy(meta.Endpoints, a.target.Endpoints)
	maps.Copy(meta.Defaults, a.target.Defaults)
	var problems []error
	for _, pkg := range Packages(a.Records, false) {
		if endpoint := a.source.Endpoints[pkg]; endpoint != "" {
			problems = append(problems, a.checkEndpoint(pkg, slices.Contains(inUse, pkg)))
			meta.Endpoints[pkg] = endpoint
		}
	}
	for _, pkg := range Packages(a.Records, true) {
		theirs, ours := a.source.Defaults[pkg], a.target.Defaults[pkg]
		for _, key := range differing(theirs, ours) {
			report.Warnings = append(report.Warnings, fmt.Sprintf(
				"the default %s is %q in %s and %q in %s; the resources stay where they are, so name their %[1]s in the code",
				key, theirs[key], report.From, ours[key], report.To))
		}
		// A target that has objects of its own learns its defaults from those.
		if len(ours) > 0 || len(theirs) == 0 || slices.Contains(inUse, pkg) {
			continue
		}
		meta.Defaults[pkg] = theirs
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			report.Warnings = append(report.Warnings, fmt.Sprintf(
				"%s takes the default %s %q from %s, unless its settings give another", report.To, key, theirs[key], report.From))
		}
	}
	returning := map[urn.URN]bool{}
	for _, r := range a.Records {
		returning[a.urnOf(r.Key)] = true
	}
	meta.Departed = slices.DeleteFunc(slices.Clone(meta.Departed), func(d state.Departure) bool { return returning[d.URN] })
	return meta, errors.Join(problems...)
}

func (a *arrival) checkEndpoint(pkg string, inUse bool) error {
	theirs, ours := a.source.Endpoints[pkg], a.target.Endpoints[pkg]
	if ours == "" && inUse {
		return &diag.Error{
			Cause: fmt.Errorf("the resources are on %s, and stack %s has not recorded where its own are", theirs, a.target.Label()),
			Next:  fmt.Sprintf("run `purlin up --stack %s` first", a.target.Name),
		}
	}
	if ours != "" && ours != theirs {
		return &diag.Error{
			Cause: fmt.Errorf("the resources are on %s, and stack %s lives on %s", theirs, a.target.Label(), ours),
			Next:  "choose a stack on the same server; `purlin stack endpoint` shows and changes a stack's",
		}
	}
	return nil
}
