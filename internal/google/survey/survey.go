// Package survey finds what exists in a Google project. It walks the catalog's types from the
// project down, each in one version, by their list methods. The rules in quirks/survey.yaml say
// what is not infrastructure, and what Google or a controller made. It only reads.
package survey

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

// walk is one survey.
type walk struct {
	host    rest.Host
	req     registry.SurveyRequest
	project *project
	caller  *caller
	places  *places

	aggregated memo[[]value.Value] // by URL
	tasks      sync.WaitGroup
	report     report
}

// Run is as in registry.Survey.
func Run(ctx context.Context, opened provider.Provider, req registry.SurveyRequest) (registry.Surveyed, error) {
	lender, ok := opened.(interface{ Host() rest.Host })
	if !ok {
		return registry.Surveyed{}, errors.New("the Google provider does not lend its connection")
	}
	host := lender.Host()
	ctx = httplog.Show(ctx, httplog.Nothing) // the objects may hold secrets
	p, err := describeProject(ctx, host, req.Scope)
	if err != nil {
		return registry.Surveyed{}, err
	}
	roots, err := plant(func(api string) (quirks.Survey, error) { return rest.SurveyRulesOf(host, api) }, req.Wants)
	if err != nil {
		return registry.Surveyed{}, err
	}
	w := &walk{host: host, req: req, project: p, caller: &caller{host: host, calls: req.Calls, project: p, apis: map[string]*apiState{}}}
	w.places = &places{caller: w.caller}
	for _, enabled := range []bool{true, false} {
		for _, root := range roots {
			if p.enabled[hostOf(root.service())] == enabled {
				w.search(ctx, root, nil)
			}
		}
	}
	w.tasks.Wait()
	if err := ctx.Err(); err != nil {
		return registry.Surveyed{}, err
	}
	return registry.Surveyed{Objects: w.report.seen(p), Refusals: w.report.refusals(), Off: w.caller.off()}, nil
}

// search starts the listing of a type under a parent, or in the project if that is nil.
func (w *walk) search(ctx context.Context, n *node, parent *object) {
	if len(w.req.Labels) == 0 || n.leadsToLabels() {
		w.tasks.Go(func() { listing{w, n, parent}.run(ctx) })
	}
}

// leadsToLabels reports whether the type can matter to a search by label.
func (n *node) leadsToLabels() bool {
	return n.isMaker || n.mayHaveLabels() || slices.ContainsFunc(n.children, (*node).leadsToLabels)
}
