// Package unmanaged lists what exists in a stack's projects and namespaces and belongs to no stack.
// It only reads, takes no lock and runs no program. What it reports holds no field of any object.
package unmanaged

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/survey"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Options narrow a search.
type Options struct {
	Filter survey.Filter
	// Scopes, if there are any, are searched in place of the stack's. They go by package.
	Scopes map[string][]string
	// Accept adds to the stack's setting acceptUnmanaged.
	Accept []string
}

// Report is the outcome of a search. Its scopes are in words: namespace shop.
type Report struct {
	Scopes  []string
	Objects []Object
	Gaps    []Gap
	// The rest count what is not reported: a stack's, the cloud's own, and what the user has accepted.
	Managed, LeftOut, Accepted int
}

// Object belongs to no stack.
type Object struct {
	Scope string `json:"scope"`
	Token string `json:"token"`
	ID    string `json:"id"`
}

// Gap is a part of a scope that could not be searched, or with no API the whole of it.
type Gap struct {
	Scope string `json:"scope"`
	registry.Refusal
}

// Search looks in each scope. One that fails is a gap in the report, and keeps none of the others from being searched.
func Search(ctx context.Context, w *workspace.Workspace, options Options) (Report, error) {
	stored, err := w.Stack.Load(ctx)
	if _, refused := errors.AsType[*engine.RefusedError](err); errors.Is(err, state.ErrNoStack) && !refused {
		stored, err = state.NewSnapshot(), nil
	}
	config, configErr := w.Settings.Read(func(string) bool { return false })
	if err := errors.Join(err, configErr); err != nil {
		return Report{}, err
	}
	s := search{filter: options.Filter, seen: map[string]bool{}}
	if s.accepted, err = readAccepted(config[goal.AcceptUnmanaged], options.Accept); err != nil {
		return Report{}, err
	}
	places := placesOf(w.Packages.Registry, stored, config, options.Scopes)
	if len(places) == 0 {
		return Report{}, &diag.Error{
			Cause: fmt.Errorf("stack %s has nothing in any project or namespace, so there is nowhere to search", w.Stack.Name),
			Next:  "choose the stack with --stack, or give --project or --namespace",
		}
	}
	if s.owners, err = survey.LoadOwners(ctx, w); err != nil {
		return Report{}, err
	}
	types := w.Packages.Registry.Tokens()
	for _, p := range places {
		result, err := s.run(ctx, w, stored, p)
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		}
		if err != nil {
			result.Refusals = []registry.Refusal{{Reason: strings.Join(strings.Fields(p.explain(err).Error()), " ")}}
		}
		s.add(p.entry.Survey.Setting+" "+p.scope, result)
		types = append(types, result.Types...)
	}
	if len(s.report.Gaps) > 0 { // what could not be searched may have the type
		return s.report, nil
	}
	return s.report, options.Filter.CheckTypes(types) // or a misspelled type would keep a job green
}

type search struct {
	filter   survey.Filter
	accepted accepted
	owners   survey.Owners
	seen     map[string]bool // two providers may reach one scope
	report   Report
}

func (s *search) run(ctx context.Context, w *workspace.Workspace, stored *state.Snapshot, p place) (survey.Result, error) {
	settings, err := p.settings(w, stored)
	if err := errors.Join(err, p.checkEndpoint(w, stored)); err != nil {
		return survey.Result{}, err
	}
	return survey.Run(ctx, w, survey.Request{
		Package: p.entry.Name, Scope: p.scope, Settings: settings, Filter: s.filter, Owners: s.owners, Known: p.known,
	})
}

// isNew reports whether something is met for the first time.
func (s *search) isNew(key string) bool {
	met := s.seen[key]
	s.seen[key] = true
	return !met
}

func (s *search) add(scope string, result survey.Result) {
	r := &s.report
	if s.isNew(scope) {
		r.Scopes = append(r.Scopes, scope)
	}
	for _, seen := range result.Unmanaged {
		switch {
		case !s.isNew(seen.Identity):
		case s.accepted.hasObject(seen):
			r.Accepted++
		default:
			r.Objects = append(r.Objects, Object{Scope: scope, Token: seen.Token, ID: seen.ID})
		}
	}
	for _, seen := range result.Managed {
		if s.isNew(seen.Identity) {
			r.Managed++
		}
	}
	for _, seen := range result.LeftOut {
		if s.isNew(seen.Identity) {
			r.LeftOut++
		}
	}
	for _, refusal := range result.Refusals {
		if refusal.API == "" || !s.accepted.hasRefusal(refusal) {
			r.Gaps = append(r.Gaps, Gap{scope, refusal})
		}
	}
}
