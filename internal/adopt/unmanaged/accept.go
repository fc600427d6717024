package unmanaged

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

// accepted is what the user knows of, and wants no report on.
type accepted []pattern

// pattern is TYPE::ID, or an ID or an API alone, with * for any text.
type pattern struct {
	token, id *regexp.Regexp // token is nil if the pattern has none
	anyID     bool
}

func readAccepted(setting value.Value, flags []string) (accepted, error) {
	texts, ok := goal.ListOfTexts(setting)
	if !ok || slices.Contains(flags, "") {
		return nil, &diag.Error{
			Field: goal.AcceptUnmanaged, Cause: errors.New("it is not a list of objects"),
			Next: "write it like ['Secret::shop/legacy-*', 'compute/v1:Address::*'], in clear",
		}
	}
	var all accepted
	for _, text := range slices.Concat(texts, flags) {
		token, id, hasToken := strings.Cut(text, "::")
		if !hasToken {
			all = append(all, pattern{id: wildcard("", text)})
			continue
		}
		all = append(all, pattern{token: wildcard("(?i)(.*:)?", token), id: wildcard("", id), anyID: id == "*"})
	}
	return all, nil
}

func wildcard(before, text string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, ""))
	return regexp.MustCompile("(?s)^" + before + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
}

func (a accepted) hasObject(seen registry.Seen) bool {
	return slices.ContainsFunc(a, func(p pattern) bool {
		return p.id.MatchString(seen.ID) && (p.token == nil || p.token.MatchString(seen.Token))
	})
}

// hasRefusal reports whether the API is accepted by its very name, or else every object that it could hold.
func (a accepted) hasRefusal(refusal registry.Refusal) bool {
	if slices.ContainsFunc(a, func(p pattern) bool { return p.token == nil && p.id.String() == wildcard("", refusal.API).String() }) {
		return true
	}
	for _, token := range refusal.Tokens {
		if !slices.ContainsFunc(a, func(p pattern) bool { return p.anyID && p.token.MatchString(token) }) {
			return false
		}
	}
	return len(refusal.Tokens) > 0
}
