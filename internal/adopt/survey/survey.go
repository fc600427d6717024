// Package survey finds what exists in a scope, such as a project or a namespace, and belongs
// to no stack. It knows no cloud: a package's registry entry does the searching. It only reads.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Request names a scope of a package.
type Request struct {
	Package, Scope string
	// Settings are those of the provider that searches. If nil, they are the stack's default provider's.
	Settings value.Object
	Filter   Filter
	// Known is as in registry.SurveyRequest.
	Known *provider.Stored
	// Owners, if nil, are loaded from the stack's store.
	Owners Owners
}

// Result sorts the objects that the filter lets through, each list by type and id.
type Result struct {
	// Unmanaged are those that a stack could adopt.
	Unmanaged []registry.Seen
	// Entries holds, by the identity of an unmanaged object, those in its lists that a stack manages.
	Entries map[string][]Entry
	// Managed belong to a stack in the store, which may be the open one.
	Managed []Managed
	// LeftOut were made by the cloud or a controller, as each one's LeftOut says.
	LeftOut  []registry.Seen
	Refusals []registry.Refusal
	Off      []string
	Types    []string
}

// Managed is an object and its stack.
type Managed struct {
	registry.Seen
	Owner Owner
}

// Run searches one scope.
func Run(ctx context.Context, w *workspace.Workspace, req Request) (result Result, err error) {
	entry := w.Packages.Registry.Find(req.Package)
	if entry == nil || entry.Survey == nil {
		return result, fmt.Errorf("the package %q cannot find what exists: %w", req.Package, errors.ErrUnsupported)
	}
	if req.Owners == nil {
		if req.Owners, err = LoadOwners(ctx, w); err != nil {
			return result, err
		}
	}
	calls := provider.NewRun(cmp.Or(w.Stack.Parallel, provider.DefaultParallel))
	opened, err := open(ctx, w, req, entry.Survey.Setting, calls)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	surveyed, err := entry.Survey.Run(ctx, opened, registry.SurveyRequest{
		Scope: req.Scope, Calls: calls, Wants: req.Filter.wantsType, Picks: req.Filter.picks,
		Labels: req.Filter.labels(), Name: req.Filter.onlyName(), Known: req.Known,
	})
	if err != nil {
		return result, err
	}
	return Sort(surveyed, req.Filter, req.Owners), nil
}

// open returns a provider that cannot write, and whose default scope is the one that is searched.
func open(ctx context.Context, w *workspace.Workspace, req Request, setting string, calls *provider.Run) (provider.Provider, error) {
	pkg, err := w.Stack.Packages(req.Package)
	if err != nil {
		return nil, err
	}
	settings := req.Settings
	if settings == nil {
		config, err := w.Stack.Config()
		if err != nil {
			return nil, err
		}
		settings = pkg.DefaultSettings(config)
	}
	scoped := value.Object{}
	for key, given := range settings {
		scoped[key] = given
	}
	scoped[setting] = value.String(req.Scope)
	return pkg.New(ctx, provider.Config{Settings: scoped, ReadOnly: true, Run: calls})
}

// Sort filters what a survey saw, and tells what has an owner from what has none.
func Sort(surveyed registry.Surveyed, filter Filter, owners Owners) Result {
	result := Result{Refusals: surveyed.Refusals, Off: surveyed.Off, Types: surveyed.Types, Entries: map[string][]Entry{}}
	objects := slices.Clone(surveyed.Objects)
	slices.SortFunc(objects, func(a, b registry.Seen) int { return cmp.Or(cmp.Compare(a.Token, b.Token), cmp.Compare(a.ID, b.ID)) })
	for _, seen := range objects {
		if !filter.Matches(seen) {
			continue
		}
		switch owner, owned := owners.of(seen); {
		case owned:
			result.Managed = append(result.Managed, Managed{seen, owner})
		case seen.LeftOut != "":
			result.LeftOut = append(result.LeftOut, seen)
		default:
			result.Unmanaged = append(result.Unmanaged, seen)
			result.Entries[seen.Identity] = owners.entriesIn(seen)
		}
	}
	return result
}
