package purlintest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Resources returns the resources that match the pattern, if any, as the last Up or
// Refresh left them.
func (s *Stack) Resources(pattern string) []auto.Resource {
	s.t.Helper()
	all, err := s.cloud.listings.of(s.auto(nil))
	if err != nil {
		s.t.Fatalf("reading the stack: %v", err)
	}
	return all.Matching(pattern)
}

// Resource returns the one resource that matches the pattern.
func (s *Stack) Resource(pattern string) auto.Resource {
	s.t.Helper()
	among := s.Resources(pattern)
	if len(among) == 0 {
		among = s.Resources("*") // so that the failure lists them
	}
	found, err := only(among, pattern, addressOf)
	if err != nil {
		s.t.Fatalf("%v", err)
	}
	return found
}

// Fields returns the fields of the one resource that matches the pattern, secrets
// included. T is the plain struct that its Lookup function returns, such as
// storage.BucketValue.
func Fields[T any](s *Stack, pattern string) T {
	s.t.Helper()
	r := s.Resource(pattern)
	return decode[T](s, label(r.URN), r.Outputs)
}

// Each asserts that check returns nil for every resource that matches the pattern, and that
// there is at least one. T is as for [Fields]. A resource that fails is printed.
func Each[T any](s *Stack, pattern string, check func(T) error) {
	s.t.Helper()
	matching := s.Resources(pattern)
	if len(matching) == 0 {
		s.t.Errorf("%v", noMatch(s.Resources("*"), pattern, addressOf))
	}
	for _, r := range matching {
		if err := check(decode[T](s, label(r.URN), r.Outputs)); err != nil {
			fields, _ := json.MarshalIndent(r.Outputs, "", "  ") // a Value is always JSON
			s.t.Errorf("%s: %v\n\n%s", label(r.URN), err, fields)
		}
	}
}

// Output returns a value that the program exported in the last Up, even a secret one.
// With [auto.Value] for T it stays as it is, and can say whether it is secret.
func Output[T any](s *Stack, name string) T {
	s.t.Helper()
	outputs, err := s.auto(nil).Outputs(context.Background())
	if err != nil {
		s.t.Fatalf("reading the outputs: %v", err)
	}
	output, ok := outputs[name]
	if !ok {
		s.t.Fatalf("there is no output %q; the stack has %q", name, slices.Sorted(maps.Keys(outputs)))
	}
	return decode[T](s, fmt.Sprintf("output %q", name), output)
}

func decode[T any](s *Stack, what string, v auto.Value) (decoded T) {
	s.t.Helper()
	if raw, ok := any(&decoded).(*auto.Value); ok {
		*raw = v
	} else if err := v.Reveal().Decode(&decoded); err != nil {
		s.t.Fatalf("%s is no %T: %v\n\n%s", what, decoded, err, v)
	}
	return decoded
}

func addressOf(r auto.Resource) auto.URN { return r.URN }

// only returns the one item that matches a pattern.
func only[T any](items []T, pattern string, address func(T) auto.URN) (none T, err error) {
	matching := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !address(item).Matches(pattern) })
	switch len(matching) {
	case 0:
		return none, noMatch(items, pattern, address)
	case 1:
		return matching[0], nil
	}
	return none, &diag.Error{
		Cause: fmt.Errorf("%q matches more than one resource:%s", pattern, listed(matching, address)),
		Next:  "write TYPE::NAME, or a URN",
	}
}

func noMatch[T any](items []T, pattern string, address func(T) auto.URN) error {
	if len(items) == 0 {
		return fmt.Errorf("no resource matches %q: there are none", pattern)
	}
	return fmt.Errorf("no resource matches %q; there are:%s", pattern, listed(items, address))
}

func listed[T any](items []T, address func(T) auto.URN) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString("\n  " + label(address(item)))
	}
	return text.String()
}

// label names a resource as a pattern would.
func label(u auto.URN) string { return urn.ShortType(u.Type()) + "::" + u.Name() }
