package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// versionRun finds the numbers of a version: 1.33.2 and 100 in 1.33.2-gke.100.
var versionRun = lazy.Regexp(`\d+(?:[._]\d+)*`)

// product returns what comes before a version's first number: POSTGRES_ in POSTGRES_16.
func product(version string) (name string, numbered bool) {
	i := strings.IndexAny(version, "0123456789")
	return version[:max(i, 0)], i >= 0
}

// compareVersions orders two versions of one product. A short one, such as 1.33, equals all that it stands for.
func compareVersions(x, y string) (order int, ok bool) {
	first, xNumbered := product(x)
	second, yNumbered := product(y)
	if !xNumbered || !yNumbered || first != second {
		return 0, false
	}
	xs, ys := versionRun().FindAllString(x, -1), versionRun().FindAllString(y, -1)
	for i := range min(len(xs), len(ys)) {
		a, b := numbersOf(xs[i]), numbersOf(ys[i])
		shared := min(len(a), len(b))
		if order := slices.Compare(a[:shared], b[:shared]); order != 0 {
			return order, true
		}
	}
	return 0, true
}

func numbersOf(run string) (numbers []int) {
	for digits := range strings.SplitSeq(strings.ReplaceAll(run, "_", "."), ".") {
		n, _ := strconv.Atoi(digits) // too many digits give the largest int
		numbers = append(numbers, n)
	}
	return numbers
}

// rank orders two values of a field. It is false if they have no order, as when one is unset or an alias like "latest".
func rank(field quirks.Field, a, b value.Value) (order int, ok bool) {
	switch {
	case field.Order != nil:
		i, j := slices.Index(field.Order, a.Text()), slices.Index(field.Order, b.Text())
		return cmp.Compare(i, j), i >= 0 && j >= 0
	case field.Form == "version":
		return compareVersions(a.Text(), b.Text())
	}
	x, aIsNumber := a.Float()
	y, bIsNumber := b.Float()
	return cmp.Compare(x, y), aIsNumber && bIsNumber
}

// falls reports whether a change goes down, or to a version of another product. Unsetting goes to the assumed value.
func falls(field quirks.Field, change value.Change) bool {
	if field.Order != nil && change.New.IsNull() {
		change.New = value.String(field.Assumed)
	}
	if order, ok := rank(field, change.New, change.Old); ok {
		return order < 0
	}
	if field.Form == "version" {
		_, wasNumbered := product(change.Old.Text())
		_, isNumbered := product(change.New.Text())
		return wasNumbered && isNumbered
	}
	return shrinks(change)
}

// growth judges the fields that only rise, or that the service raises by itself.
type growth struct{ kind *Kind }

// current returns what a read shows for an input, which may be under another name.
func (g growth) current(path value.Path, live value.Object) value.Value {
	if shown := g.kind.Rules.Field(path).ShownAs; shown != nil {
		return live.At(shown)
	}
	return live.At(path)
}

// grows reports whether the service may have raised a field.
func (g growth) grows(field quirks.Field, live value.Object) bool {
	if field.GrowsIf == nil {
		return field.Grows
	}
	return live.At(field.GrowsIf).Bool()
}

// outgrown reports whether a field grows by itself, and has reached the wanted value or passed it.
func (g growth) outgrown(path value.Path, want value.Value, live value.Object) bool {
	field := g.kind.Rules.Field(path)
	order, ok := rank(field, g.current(path, live), want)
	return ok && order >= 0 && g.grows(field, live)
}

// eachOutgrown returns the paths of the inputs that the object has outgrown, and that a read shows in their own place.
func (g growth) eachOutgrown(inputs, live value.Object) (paths []value.Path) {
	for _, field := range g.kind.Rules.Fields {
		if !field.Grows && field.GrowsIf == nil || field.ShownAs != nil {
			continue
		}
		for _, path := range inputs.Value().Expand(field.Path) {
			if g.outgrown(path, inputs.At(path), live) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// hidden returns a read as if nothing had grown, so that growth is no drift.
func (g growth) hidden(inputs, live value.Object) value.Object {
	for _, path := range g.eachOutgrown(inputs, live) {
		live = live.With(path, inputs.At(path))
	}
	return live
}

// kept returns the inputs to send, in which what the program has not changed stays as large as it has grown.
func (g growth) kept(old, inputs, live value.Object) value.Object {
	for _, path := range g.eachOutgrown(inputs, live) {
		if !falls(g.kind.Rules.Field(path), value.Change{Old: old.At(path), New: inputs.At(path)}) {
			inputs = inputs.With(path, live.At(path))
		}
	}
	return inputs
}

// met reports whether a change asks for no more than the object has grown to. Lowering a value
// is meant, unless the old one came from an import and so was nobody's choice.
func (g growth) met(change value.Change, old provider.Object) bool {
	if !g.outgrown(change.Path, change.New, old.Outputs) {
		return false
	}
	written := old.Private[privateSinceImport]
	imported := !written.IsNull() && !storedPaths(written).Overlap(change.Path)
	return imported || !falls(g.kind.Rules.Field(change.Path), change)
}

// fromCurrent returns a change of a field that only rises as one from what the object has now.
func (g growth) fromCurrent(change value.Change, live value.Object) value.Change {
	field := g.kind.Rules.Field(change.Path)
	if field.Shrink == "" || change.New.IsNull() {
		return change
	}
	now := g.current(change.Path, live)
	if now.IsNull() || !change.Old.IsNull() && field.ShownAs == nil {
		return change
	}
	change.Old = now
	return change
}

// warnings tells of each changed input that has no effect, since the object is past it.
func (g growth) warnings(old provider.Object, inputs value.Object) (warnings []string) {
	for _, field := range g.kind.Rules.Fields {
		if !field.Grows && field.GrowsIf == nil {
			continue
		}
		change := value.Change{Path: field.Path, Old: old.Inputs.At(field.Path), New: inputs.At(field.Path)}
		now := g.current(field.Path, old.Outputs)
		order, _ := rank(g.kind.Rules.Field(field.Path), now, change.New)
		if order > 0 && !value.Equal(change.Old, change.New) && g.met(change, old) {
			warnings = append(warnings, fmt.Sprintf("%s: it has grown to %s, and stays there", field.Path, brief(now.SecretLike(change.New))))
		}
	}
	return warnings
}

// refusal returns the error of a change that is refused because it goes down, or nil.
func (g growth) refusal(change value.Change) error {
	field := g.kind.Rules.Field(change.Path)
	if field.Shrink != "refuse" || !falls(field, change) {
		return nil
	}
	return &diag.Error{
		Field: change.Path.String(),
		Cause: fmt.Errorf("it can only rise, so it cannot go from %s to %s", brief(change.Old), brief(change.New)),
		Next:  fmt.Sprintf("set it to %s or higher, or declare a second resource and move to that", brief(change.Old)),
	}
}
