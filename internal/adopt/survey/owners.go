package survey

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Owner is the resource that manages an object.
type Owner struct {
	Project string  `json:"project"`
	Stack   string  `json:"stack"`
	URN     urn.URN `json:"urn"`
	// entries is set, in place of the rest, under the key that entriesKey gives.
	entries []Entry
}

// Entry is a resource that manages one element of a list in another object.
type Entry struct {
	Owner Owner
	List  value.Path
}

func entriesKey(identity string) string { return "entries of " + identity }

// Owners holds the owner of each managed object, by identity.
type Owners map[string]Owner

// LoadOwners reads every stack of every project in the open stack's store. It needs none of their keys.
func LoadOwners(ctx context.Context, w *workspace.Workspace) (Owners, error) {
	owners := Owners{}
	return owners, w.Store.EachStack(ctx, func(stack string, stored *state.Snapshot) {
		owners.Add(stack, stored)
		owners.addAliases(w.Packages.Registry, stored)
		owners.addEntries(w.Packages.Registry, stored)
	})
}

func (o Owners) addAliases(packages registry.Registry, stored *state.Snapshot) {
	for _, entry := range packages.Listed {
		if entry.Survey == nil || entry.Survey.Aliases == nil {
			continue
		}
		for _, r := range stored.Records {
			if owner, owned := o[r.Object.Identity]; owned && goal.PackageOf(r.URN.Type()) == entry.Name {
				for _, alias := range entry.Survey.Aliases(provider.Stored{URN: r.URN, Object: r.Object}) {
					o[alias] = owner
				}
			}
		}
	}
}

func (o Owners) addEntries(packages registry.Registry, stored *state.Snapshot) {
	records := stored.Sorted()
	for _, intent := range stored.OpenIntents() {
		if intent.Op == state.Create && intent.Goal != nil {
			records = append(records, intent.Goal)
		}
	}
	for _, r := range records {
		owner, owned := o[r.Object.Identity]
		pkg := packages.Find(goal.PackageOf(r.URN.Type()))
		if !owned || pkg == nil || pkg.Survey == nil || pkg.Survey.EntryOf == nil {
			continue
		}
		if identity, list, ok := pkg.Survey.EntryOf(provider.Stored{URN: r.URN, Object: r.Object}); ok {
			key := entriesKey(identity)
			o[key] = Owner{entries: append(o[key].entries, Entry{owner, list})}
		}
	}
}

// entriesIn returns those that stacks manage in an object's lists.
func (o Owners) entriesIn(seen registry.Seen) (entries []Entry) {
	identities := append([]string{seen.Identity}, seen.Aliases...)
	slices.Sort(identities)
	for _, identity := range slices.Compact(identities) {
		entries = append(entries, o[entriesKey(identity)].entries...)
	}
	return entries
}

// Add takes in the objects of a stack, with those that an unfinished step may have made.
func (o Owners) Add(stack string, stored *state.Snapshot) {
	add := func(r *state.Record) {
		if r != nil && r.Exists() && r.Object.Identity != "" {
			o[r.Object.Identity] = Owner{Project: stored.Project, Stack: stack, URN: r.URN}
		}
	}
	for _, r := range stored.Records {
		add(r)
	}
	for _, intent := range stored.Intents {
		add(intent.Goal)
		if intent.Op == state.Create && intent.Goal != nil {
			o[registry.MadeBy(intent.RequestID)] = Owner{Project: stored.Project, Stack: stack, URN: intent.Goal.URN}
		}
	}
}

func (o Owners) of(seen registry.Seen) (Owner, bool) {
	for _, identity := range append([]string{seen.Identity}, seen.Aliases...) {
		if owner, owned := o[identity]; owned {
			return owner, true
		}
	}
	return Owner{}, false
}
