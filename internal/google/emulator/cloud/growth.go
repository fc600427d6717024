package cloud

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// checkRises refuses a write that lowers a version.
func checkRises(o, before *object, paths []string) error {
	for _, path := range paths {
		was, is := tree.Text(tree.Get(before.Body, path)), tree.Text(tree.Get(o.Body, path))
		old, next := numbersIn(was), numbersIn(is)
		shared := min(len(old), len(next))
		if slices.Compare(next[:shared], old[:shared]) < 0 {
			return wire.Invalid("resource."+path, is, "It cannot be downgraded from "+was+".")
		}
	}
	return nil
}

func numbersIn(version string) (numbers []float64) {
	for digits := range strings.FieldsFuncSeq(version, func(r rune) bool { return !unicode.IsDigit(r) }) {
		numbers = append(numbers, toFloat(digits))
	}
	return numbers
}

// raise serves methods such as addNodes, which say how much a number gains.
func raise(o *object, m *rules.Method, request tree.Object) {
	for field, path := range m.Raise {
		sum := toFloat(tree.Get(o.Body, field)) + toFloat(tree.Get(request, path))
		tree.Set(o.Body, field, json.Number(strconv.FormatFloat(sum, 'f', -1, 64)))
	}
}

// modify serves methods such as modifyColumnFamilies.
func modify(o *object, m *rules.Method, request tree.Object) error {
	if m.Modify == "" {
		return nil
	}
	for _, slot := range tree.Slots(request, "modifications.*") {
		change, _ := slot.Value.(tree.Object)
		steps := []string{m.Modify, tree.Text(change["id"])}
		exists := tree.At(o.Body, steps) != nil
		switch {
		case change["create"] != nil && !exists:
			tree.SetAt(o.Body, steps, tree.CloneValue(change["create"]))
		case change["update"] != nil && exists:
			tree.SetAt(o.Body, steps, tree.CloneValue(change["update"]))
		case change["drop"] == true && exists:
			tree.SetAt(o.Body, steps, nil)
		default:
			return wire.Invalid(slot.Path, change["id"], "Only a new entry can be created, and only one that exists can be updated or dropped.")
		}
	}
	return nil
}

// showInOwner writes into an owner what it shows of a resource that was made for it.
func (t *tx) showInOwner(owner, made *object, rule rules.Spawn) {
	for path, template := range rule.Back {
		for _, slot := range tree.Slots(owner.Body, path) {
			slot.Set(t.scope(made).expand(template))
		}
	}
}
