package cloud

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

func applies(api *route.API, c rules.Case, body tree.Object) bool {
	for path, pattern := range c.Except {
		if holds(api, map[string]string{path: pattern}, nil, body) {
			return false
		}
	}
	return holds(api, c.When, c.Unless, body)
}

func holds(api *route.API, when map[string]string, unless []string, body tree.Object) bool {
	for path, pattern := range when {
		if !slices.ContainsFunc(tree.Present(body, path), func(s tree.Slot) bool {
			return pattern == "" || api.Codec.Matches(pattern, tree.Text(s.Value))
		}) {
			return false
		}
	}
	return !slices.ContainsFunc(unless, func(path string) bool { return len(tree.Present(body, path)) > 0 })
}

// check makes the checks of a case. Prefix starts the name of a field in an error.
func check(api *route.API, c rules.Case, body tree.Object, prefix string) error {
	if c.Refuse != "" {
		return wire.Errorf(http.StatusBadRequest, "%s", c.Refuse)
	}
	for _, path := range c.Required {
		for _, slot := range tree.Slots(body, path) {
			if _, isStruct := slot.Value.(tree.Object); !isStruct && tree.Empty(slot.Value) {
				return wire.Missing(prefix + slot.Path)
			}
		}
	}
	for _, path := range tree.Keys(c.Patterns) {
		for _, slot := range tree.Present(body, path) {
			if err := api.Codec.CheckPattern(prefix+slot.Path, c.Patterns[path], tree.Text(slot.Value)); err != nil {
				return err
			}
		}
	}
	return checkNumbers(c, body, prefix)
}

func checkNumbers(c rules.Case, body tree.Object, prefix string) error {
	for _, path := range tree.Keys(c.Ranges) {
		low, high := c.Ranges[path][0], c.Ranges[path][1]
		for _, slot := range tree.Present(body, path) {
			if n := toFloat(slot.Value); n < low || n > high {
				return wire.Invalid(prefix+slot.Path, slot.Value, fmt.Sprintf("Must be between %.10g and %.10g.", low, high))
			}
		}
	}
	for _, path := range tree.Keys(c.NotAbove) {
		v, bound := tree.Get(body, path), tree.Get(body, c.NotAbove[path])
		if v != nil && bound != nil && toFloat(v) > toFloat(bound) {
			return wire.Invalid(prefix+path, v, "Must not be greater than "+c.NotAbove[path]+".")
		}
	}
	return nil
}

func toFloat(v any) float64 {
	n, _ := strconv.ParseFloat(tree.Text(v), 64)
	return n
}

// checkCases makes the checks that see a request beside the resource as it was.
func checkCases(t *tx, req *request, cases []rules.Case, o, before *object) error {
	seen := t.requestScope(req, o).extra
	seen["resource"] = before.Body
	changed := func(path string) bool {
		return !tree.Same(nonZero(tree.Get(before.Body, path)), nonZero(tree.Get(o.Body, path)))
	}
	for _, one := range cases {
		if !applies(req.API, one, seen) || one.Changed != nil && !slices.ContainsFunc(one.Changed, changed) {
			continue
		}
		if err := check(req.API, one, seen, ""); err != nil {
			return err
		}
	}
	return nil
}
