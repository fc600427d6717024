package kubernetes

import (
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
	forceDirective          = "pulumi.com/patchForce"
	managerDirective        = "pulumi.com/patchFieldManager"
	skipAwaitDirective      = "pulumi.com/skipAwait"
	waitForDirective        = "pulumi.com/waitFor"
	timeoutDirective        = "pulumi.com/timeoutSeconds"
	propagationDirective    = "pulumi.com/deletionPropagationPolicy"
	replaceUnreadyDirective = "pulumi.com/replaceUnready"
	onDeleteDirective       = "purlin/onDelete"
	createDirective         = "purlin/createIfMissing"
	removeDirective         = "purlin/remove"
	holdsDataDirective      = "purlin/holdsData"
)

// Annotations on the server.
const (
	creationAnnotation    = "purlin/creation" // tells our create from another's
	lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"
)

// What deleting a patch does with its fields, other than restore them.
const (
	onDeleteRelease = "release"
	onDeleteKeep    = "keep"
)

func directiveNames() []string {
	return []string{
		forceDirective, managerDirective, skipAwaitDirective, waitForDirective, timeoutDirective, propagationDirective,
		replaceUnreadyDirective, onDeleteDirective, createDirective, removeDirective, holdsDataDirective,
	}
}

func annotationPath(name string) value.Path { return metaPath("annotations", name) }

func directive(inputs value.Object, name string) value.Value {
	return inputs.Get("metadata", "annotations", name)
}

func enabled(v value.Value) bool { return strings.EqualFold(v.Text(), "true") }

func (s *subject) checkDirectives() error {
	var problems []error
	for _, name := range []string{createDirective, removeDirective} {
		if !s.patch && !directive(s.inputs, name).IsNull() {
			return &diag.Error{Field: annotationPath(name).String(), Cause: errors.New("only a patch has this option"), Next: "remove it, or use the type " + s.addr.kind + "Patch"}
		}
	}
	for _, name := range directiveNames() {
		if given := directive(s.inputs, name); given.Kind() == value.KindString {
			if err := checkDirective(name, given); err != nil {
				problems = append(problems, &diag.Error{Field: annotationPath(name).String(), Cause: err, Next: "correct the annotation or remove it"})
			}
		}
	}
	return errors.Join(append(problems, s.checkRemovals())...)
}

func checkDirective(name string, given value.Value) error {
	choices := []string{"true", "false"}
	switch name {
	case waitForDirective:
		_, err := readiness.Parse(given.Text())
		return err
	case removeDirective:
		_, err := parseRemovals(given)
		return err
	case timeoutDirective:
		if seconds, ok := given.Int(); !ok || seconds <= 0 || seconds > 1<<30 {
			return fmt.Errorf("%s is not a positive number of seconds", given)
		}
		return nil
	case managerDirective:
		if given.IsSecret() || given.Text() == "" || len(given.Text()) > 100 {
			return errors.New("a field manager's name has 1 to 100 characters and is not secret")
		}
		return nil
	case propagationDirective:
		choices = []string{"background", "foreground", "orphan"}
	case onDeleteDirective:
		choices = []string{"restore", onDeleteRelease, onDeleteKeep}
	}
	if !slices.Contains(choices, strings.ToLower(given.Text())) {
		return fmt.Errorf("%s is not one of %s", given, strings.Join(choices, ", "))
	}
	return nil
}

// withoutAnnotations removes annotations, and the map itself if that empties it.
func withoutAnnotations(object value.Value, names ...string) value.Value {
	before := len(object.Get("metadata", "annotations").Fields())
	if before == 0 {
		return object
	}
	for _, name := range names {
		object = object.With(annotationPath(name), value.Value{})
	}
	if object.Get("metadata", "annotations").IsZero() {
		object = object.With(metaPath("annotations"), value.Value{})
	}
	return object
}
