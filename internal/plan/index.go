package plan

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
)

// Index spares a long list of names one search of all the resources for each.
type Index[T any] struct {
	all     []T
	address func(T) urn.URN
	byForm  map[string][]T
}

// NewIndex indexes items by their addresses.
func NewIndex[T any](items []T, address func(T) urn.URN) *Index[T] {
	byForm := map[string][]T{}
	for _, item := range items {
		forms := Forms(address(item))
		slices.Sort(forms)
		for _, form := range slices.Compact(forms) {
			byForm[form] = append(byForm[form], item)
		}
	}
	return &Index[T]{items, address, byForm}
}

// Matching returns a new slice of the items that a pattern matches, in their order.
func (i *Index[T]) Matching(pattern string) []T {
	if !strings.Contains(pattern, "*") {
		return slices.Clone(i.byForm[pattern])
	}
	return slices.DeleteFunc(slices.Clone(i.all), func(item T) bool { return !Matches(pattern, i.address(item)) })
}
