package survey

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Filter narrows a survey. An object must match one of the Types, one of the Names and all the Labels, where there are any.
type Filter struct {
	// Types are tokens, or parts of them in any case: compute, compute:Network, compute/v1:Network, Network, compute:*Address.
	// The version does not count, since a survey finds each object in one version.
	Types []string
	// Labels are KEY=VALUE, or KEY for any value.
	Labels []string
	// Names may hold the wildcards * and ?.
	Names []string
}

// Check fails if a part of the filter is malformed.
func (f Filter) Check() error {
	var problems []error
	refuse := func(flag, text, next string) {
		problems = append(problems, &diag.Error{Field: flag, Cause: fmt.Errorf("%q is malformed", text), Next: next})
	}
	for _, pattern := range f.Types {
		if !isPattern(pattern) {
			refuse("--type", pattern, "give an API or a type, such as compute or compute:Network")
		}
	}
	for _, pattern := range f.Names {
		if !isPattern(pattern) {
			refuse("--name", pattern, "give a name, in which * stands for any text")
		}
	}
	for _, label := range f.Labels {
		if key, _, _ := strings.Cut(label, "="); key == "" {
			refuse("--label", label, "write KEY=VALUE, or KEY for any value")
		}
	}
	return errors.Join(problems...)
}

// CheckTypes fails for each of the Types that matches none of the tokens, as a misspelled one does.
func (f Filter) CheckTypes(tokens []string) error {
	var problems []error
	for _, pattern := range f.Types {
		if !slices.ContainsFunc(tokens, func(token string) bool { return matchesType(pattern, token) }) {
			problems = append(problems, &diag.Error{
				Field: "--type", Cause: fmt.Errorf("no API or type matches %q", pattern), Next: "run `purlin types WORD` to search the types",
			})
		}
	}
	return errors.Join(problems...)
}

func isPattern(text string) bool {
	_, err := path.Match(text, "")
	return text != "" && err == nil
}

// Matches reports whether the filter lets an object through.
func (f Filter) Matches(seen registry.Seen) bool {
	return f.wantsType(seen.Token) && f.picks(seen.Name, seen.Labels)
}

func (f Filter) picks(name string, labels map[string]string) bool {
	for _, label := range f.Labels {
		key, want, hasValue := strings.Cut(label, "=")
		got, has := labels[key]
		if !has || hasValue && got != want {
			return false
		}
	}
	return len(f.Names) == 0 || slices.ContainsFunc(f.Names, func(pattern string) bool { return matches(pattern, name) })
}

func (f Filter) wantsType(token string) bool {
	return len(f.Types) == 0 || slices.ContainsFunc(f.Types, func(pattern string) bool { return matchesType(pattern, token) })
}

func matchesType(pattern, token string) bool {
	have, want := typeParts(token), typeParts(pattern)
	if len(want) == 1 {
		return slices.ContainsFunc(have, func(part string) bool { return matches(want[0], part) })
	}
	if len(want) > len(have) {
		return false
	}
	return slices.EqualFunc(want, have[len(have)-len(want):], matches)
}

// typeParts splits google-native:compute/v1:Network into google-native, compute and network.
func typeParts(token string) []string {
	parts := strings.Split(strings.ToLower(token), ":")
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, "/")
	}
	return parts
}

// matches lets * stand for slashes too, which a name may hold.
func matches(pattern, text string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

func (f Filter) labels() map[string]string {
	labels := map[string]string{}
	for _, label := range f.Labels {
		key, text, _ := strings.Cut(label, "=")
		labels[key] = text
	}
	return labels
}

func (f Filter) onlyName() string {
	if len(f.Names) != 1 || strings.ContainsAny(f.Names[0], `*?[\`) {
		return ""
	}
	return f.Names[0]
}
