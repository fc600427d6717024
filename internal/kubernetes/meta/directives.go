package meta

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/value"
)

// Directives are annotations that speak to the provider. They are not sent.
const (
	ForceDirective          = "pulumi.com/patchForce"
	ManagerDirective        = "pulumi.com/patchFieldManager"
	SkipAwaitDirective      = "pulumi.com/skipAwait"
	WaitForDirective        = "pulumi.com/waitFor"
	TimeoutDirective        = "pulumi.com/timeoutSeconds"
	PropagationDirective    = "pulumi.com/deletionPropagationPolicy"
	ReplaceUnreadyDirective = "pulumi.com/replaceUnready"
	OnDeleteDirective       = "purlin/onDelete"
	CreateDirective         = "purlin/createIfMissing"
	RemoveDirective         = "purlin/remove"
	HoldsDataDirective      = "purlin/holdsData"
)

// What deleting a patch does with its fields, other than restore them.
const (
	OnDeleteRelease = "release"
	OnDeleteKeep    = "keep"
)

// Directives returns the name of every directive.
func Directives() []string {
	return []string{
		ForceDirective, ManagerDirective, SkipAwaitDirective, WaitForDirective, TimeoutDirective, PropagationDirective,
		ReplaceUnreadyDirective, OnDeleteDirective, CreateDirective, RemoveDirective, HoldsDataDirective,
	}
}

// Enabled reports whether a directive or a setting is switched on.
func Enabled(v value.Value) bool { return strings.EqualFold(v.Text(), "true") }

// Orphans reports whether an object is deleted without what it owns.
func Orphans(inputs value.Object) bool {
	return strings.EqualFold(Annotation(inputs, PropagationDirective).Text(), "orphan")
}

// OnDelete returns what deleting a patch does with its fields: OnDeleteRelease, OnDeleteKeep, or anything else to restore them.
func OnDelete(inputs value.Object) string {
	return strings.ToLower(Annotation(inputs, OnDeleteDirective).Text())
}

// Removals returns the paths that a patch keeps absent.
func Removals(inputs value.Object) []value.Path {
	given := Annotation(inputs, RemoveDirective)
	if given.IsNull() {
		return nil
	}
	paths, _ := parseRemovals(given) // CheckDirectives has refused a bad list
	return paths
}

// CheckDirectives reports each directive with a bad value.
func CheckDirectives(inputs value.Object) error {
	var problems []error
	for _, name := range Directives() {
		given := Annotation(inputs, name)
		if given.Kind() != value.KindString {
			continue
		}
		if err := checkDirective(name, given); err != nil {
			problems = append(problems, &diag.Error{Field: AnnotationPath(name).String(), Cause: err, Next: "correct the annotation or remove it"})
		}
	}
	return errors.Join(problems...)
}

func checkDirective(name string, given value.Value) error {
	choices := []string{"true", "false"}
	switch name {
	case WaitForDirective:
		_, err := readiness.Parse(given.Text())
		return err
	case RemoveDirective:
		_, err := parseRemovals(given)
		return err
	case TimeoutDirective:
		if seconds, ok := given.Int(); !ok || seconds <= 0 || seconds > 1<<30 {
			return fmt.Errorf("%s is not a positive number of seconds", given)
		}
		return nil
	case ManagerDirective:
		if given.IsSecret() || given.Text() == "" || len(given.Text()) > 100 {
			return errors.New("a field manager's name has 1 to 100 characters and is not secret")
		}
		return nil
	case PropagationDirective:
		choices = []string{"background", "foreground", "orphan"}
	case OnDeleteDirective:
		choices = []string{"restore", OnDeleteRelease, OnDeleteKeep}
	}
	if !slices.Contains(choices, strings.ToLower(given.Text())) {
		return fmt.Errorf("%s is not one of %s", given, strings.Join(choices, ", "))
	}
	return nil
}

func parseRemovals(given value.Value) ([]value.Path, error) {
	var texts []string
	if given.IsSecret() || json.Unmarshal([]byte(given.Text()), &texts) != nil {
		return nil, errors.New(`want a JSON list of field paths, such as ["data.old"], that is not secret`)
	}
	var paths []value.Path
	for _, text := range texts {
		path, err := value.ParsePath(text)
		if err != nil {
			return nil, err
		}
		if len(path) == 0 || slices.ContainsFunc(path, func(step value.Step) bool { _, isKey := step.Key(); return !isKey }) {
			return nil, fmt.Errorf("%q must name one key, and not reach into a list, whose positions may change", text)
		}
		if slices.ContainsFunc(paths, path.Overlaps) {
			return nil, fmt.Errorf("%q overlaps another path in the list", text)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
