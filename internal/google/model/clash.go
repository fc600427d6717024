package model

import (
	"net/netip"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// clash says why two objects of the type cannot exist at once, if the quirks know of a
// reason. An unknown value is no evidence.
func (c Comparer) clash(a, b value.Object) string {
	for _, rule := range c.kind.Rules.Clashes {
		differs := func(path value.Path) bool { return a.At(path).IsNull() || !c.same(path, a.At(path), b.At(path)) }
		switch {
		case slices.ContainsFunc(rule.Same, differs):
		case rule.Overlap != nil && !overlap(rangesAt(a, rule.Overlap), rangesAt(b, rule.Overlap)):
		case rule.Either != nil && !hasValues(a, rule.Either) && !hasValues(b, rule.Either):
		default:
			return rule.Reason
		}
	}
	return ""
}

func rangesAt(inputs value.Object, patterns quirks.Paths) (ranges []netip.Prefix) {
	for _, pattern := range patterns {
		for _, path := range inputs.Value().Expand(pattern) {
			if addresses, err := netip.ParsePrefix(inputs.At(path).Text()); err == nil {
				ranges = append(ranges, addresses)
			}
		}
	}
	return ranges
}

func overlap(a, b []netip.Prefix) bool {
	return slices.ContainsFunc(a, func(addresses netip.Prefix) bool { return slices.ContainsFunc(b, addresses.Overlaps) })
}

func hasValues(inputs value.Object, byField map[string]string) bool {
	for field, text := range byField {
		if inputs[field].Text() != text {
			return false
		}
	}
	return true
}
