package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// typeNames offers an API at a time, since there are thousands of types. A token comes
// without its package, unless that is being typed or is needed.
func (a *app) typeNames(lookups bool) completer {
	return func(typed string) (words []string) {
		known, err := a.knownTypes()
		if err != nil {
			return nil
		}
		tokens, _ := known.Tokens()
		if lookups {
			tokens = slices.Compact(slices.Sorted(slices.Values(append(tokens, catalog.LookupTokens()...))))
		}
		sharing := map[string]int{}
		for _, token := range tokens {
			sharing[urn.ShortType(token)]++
		}
		for _, token := range tokens {
			spellings := []string{token}
			if short := urn.ShortType(token); sharing[short] == 1 {
				spellings = append(spellings, short)
			}
			for _, word := range spellings {
				rest, fits := strings.CutPrefix(word, typed)
				if part, _, more := strings.Cut(rest, ":"); fits && more {
					words = append(words, typed+part+":")
				} else if fits {
					words = append(words, word)
				}
			}
		}
		return words
	}
}

func (a *app) typesOrFields(typed string) (words []string) {
	word, _ := explain.Split(typed)
	if word == typed || !strings.Contains(typed, ":") || strings.Contains(typed[len(word):], "/") {
		return a.typeNames(true)(typed)
	}
	known, err := a.knownTypes()
	if err != nil {
		return nil
	}
	known.brief = true
	told, err := known.explain(a.ctx, typed[:strings.LastIndexByte(typed, '.')])
	if err != nil { // the dot may be a Kubernetes group's
		return a.typeNames(true)(typed)
	}
	for _, field := range told.Fields {
		words = append(words, word+"."+field.Path)
	}
	return words
}

func serviceNames(string) (names []string) {
	for _, entry := range catalog.Entries() {
		if entry.Package == schema.Google {
			names = append(names, entry.Name+".googleapis.com")
		}
	}
	return names
}

// fromStack makes a completer of words that the chosen stack's workspace holds.
func (a *app) fromStack(list func(context.Context, *workspace.Workspace) []string) completer {
	return func(string) []string {
		ctx, cancel := context.WithTimeout(a.ctx, completionTimeout)
		defer cancel()
		options := a.workspaceOptions()
		options.Untouched, options.Debug = true, nil
		found := make(chan []string, 1)
		go func() { // a search for credentials does not heed the context
			defer close(found)
			if w, err := workspace.Open(ctx, options); err == nil {
				words := list(ctx, w)
				_ = w.Close()
				found <- words
			}
		}()
		select {
		case words := <-found:
			return words
		case <-ctx.Done():
			return nil
		}
	}
}

// stackNames includes the stacks that have settings and no state yet.
func stackNames(ctx context.Context, w *workspace.Workspace) []string {
	names, _ := w.Stack.Store.Stacks(ctx)
	return append(names, w.Stacks.InFiles()...)
}

func settingKeys(_ context.Context, w *workspace.Workspace) []string {
	settings, _ := w.Settings.Read(sealed)
	return settings.Keys()
}

func outputNames(ctx context.Context, w *workspace.Workspace) []string {
	return stateOrEmpty(ctx, w).Outputs.Keys()
}

// resourceNames gives a name that several resources share with the type of each.
func resourceNames(ctx context.Context, w *workspace.Workspace) (words []string) {
	byName := map[string][]urn.URN{}
	for _, r := range repair.Resources(stateOrEmpty(ctx, w)) {
		byName[r.URN.Name()] = append(byName[r.URN.Name()], r.URN)
	}
	for name, holders := range byName {
		words = append(words, name)
		for _, holder := range holders {
			if len(holders) > 1 {
				words = append(words, urn.ShortType(holder.Type())+"::"+name)
			}
		}
	}
	return words
}

func stateOrEmpty(ctx context.Context, w *workspace.Workspace) *state.Snapshot {
	if stored, err := w.Stack.Load(ctx); err == nil {
		return stored
	}
	return state.NewSnapshot()
}
