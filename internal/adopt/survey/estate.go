package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Estate offers the unmanaged objects to a stack. It lists the others with their reasons, but for those that the stack has already.
// A refusal makes the adoption incomplete.
func (r Result) Estate(origin, project, stack string) adopt.Estate {
	estate := adopt.Estate{Origin: origin}
	skip := func(seen registry.Seen, reason string) {
		estate.LeftOut = append(estate.LeftOut, adopt.LeftOut{Address: addressOf(seen), Type: seen.Token, Reason: reason, Harmless: true})
	}
	addresses := map[string]string{} // by identity
	for _, seen := range r.Unmanaged {
		addresses[seen.Identity] = addressOf(seen)
	}
	for _, seen := range r.Unmanaged {
		if seen.Withheld != "" {
			skip(seen, seen.Withheld)
			continue
		}
		found := adopt.Found{Address: addressOf(seen), Token: seen.Token, ID: seen.ID, Name: cmp.Or(seen.Title, seen.Name)}
		if parent := addresses[seen.Parent]; parent != "" {
			found.DependsOn = []string{parent}
		}
		for _, entry := range r.Entries[seen.Identity] {
			if !slices.ContainsFunc(found.Omit, entry.List.Covers) { // to declare the list would undo that resource's changes
				found.Omit = append(found.Omit, entry.List)
				estate.Warnings = append(estate.Warnings, describeShared(seen, entry))
			}
		}
		estate.Objects = append(estate.Objects, found)
	}
	for _, seen := range r.LeftOut {
		skip(seen, seen.LeftOut)
	}
	for _, managed := range r.Managed {
		if owner := managed.Owner; owner.Project != project || owner.Stack != stack {
			skip(managed.Seen, fmt.Sprintf("stack %s of the project %s manages it", owner.Stack, owner.Project))
		}
	}
	for _, refusal := range r.Refusals {
		estate.LeftOut = append(estate.LeftOut, adopt.LeftOut{Address: refusal.API, Reason: describe(refusal)})
	}
	return estate
}

func describeShared(seen registry.Seen, entry Entry) string {
	return fmt.Sprintf("%s: its list %s stays out of the code, since stack %s of the project %s manages %s; `purlin import` takes any others",
		addressOf(seen), entry.List, entry.Owner.Stack, entry.Owner.Project, entry.Owner.URN.Label())
}

func addressOf(seen registry.Seen) string { return withoutPackage(seen.Token) + "::" + seen.ID }

func withoutPackage(token string) string {
	_, short, _ := strings.Cut(token, ":")
	return short
}

func describe(refusal registry.Refusal) string {
	const mostTypes = 3
	var types []string
	for _, token := range refusal.Tokens[:min(len(refusal.Tokens), mostTypes)] {
		types = append(types, withoutPackage(token))
	}
	text := "it could not be searched"
	if len(types) > 0 {
		text += " for " + strings.Join(types, ", ")
	}
	if more := len(refusal.Tokens) - mostTypes; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	if refusal.Where != "" {
		text += " in " + refusal.Where
	}
	return text + ": " + refusal.Reason
}
