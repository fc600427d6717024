package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
)

const waitFor = "pulumi.com/waitFor"

func option(d sdk.Directive) purlin.Option {
	return func(o *sdk.Options) { o.Directives = append(o.Directives, d) }
}

// Force takes fields that another manager owns, which would otherwise be a conflict.
func Force() purlin.Option {
	return option(sdk.Directive{Option: "kube.Force", Annotation: "pulumi.com/patchForce", Value: "true"})
}

// DeletePolicy says what becomes of a patch's fields when the patch is deleted.
type DeletePolicy string

// The policies for [OnDelete].
const (
	// Restore removes the fields that the patch added, and gives those that it took
	// their earlier values. It is the default.
	Restore DeletePolicy = "restore"
	// Release removes the fields, be they added or taken.
	Release DeletePolicy = "release"
	// Keep leaves the fields as they are.
	Keep DeletePolicy = "keep"
)

// OnDelete sets a patch's [DeletePolicy]. For a whole object, see [purlin.RetainOnDelete].
func OnDelete(policy DeletePolicy) purlin.Option {
	d := sdk.Directive{Option: "kube.OnDelete", Annotation: "purlin/onDelete", Value: string(policy), PatchOnly: true}
	if policy != Restore && policy != Release && policy != Keep {
		d.Mistake = fmt.Sprintf("%q is not kube.Restore, kube.Release or kube.Keep", policy)
	}
	return option(d)
}

// CreateIfMissing lets a patch create its target, whose absence is otherwise an error.
func CreateIfMissing() purlin.Option {
	return option(sdk.Directive{Option: "kube.CreateIfMissing", Annotation: "purlin/createIfMissing", Value: "true", PatchOnly: true})
}

// Remove makes a patch remove fields that someone else set. Paths use wire names:
// data.old, metadata.labels["a.b"].
func Remove(paths ...string) purlin.Option {
	d := sdk.Directive{Option: "kube.Remove", Annotation: "purlin/remove", Items: slices.Clone(paths), PatchOnly: true}
	for _, path := range paths {
		if _, err := sdk.ExactPath(path); err != nil {
			d.Mistake = err.Error()
		}
	}
	return option(d)
}

// SkipWait does not wait for the object to become ready.
func SkipWait() purlin.Option {
	return option(sdk.Directive{Option: "kube.SkipWait", Annotation: "pulumi.com/skipAwait", Value: "true"})
}

// WaitForCondition waits until a condition has a status, such as "Available" and "True",
// instead of for the kind's usual readiness. Waits add up.
func WaitForCondition(conditionType, status string) purlin.Option {
	d := sdk.Directive{Option: "kube.WaitForCondition", Annotation: waitFor, Items: []string{"condition=" + conditionType + "=" + status}}
	if conditionType == "" || status == "" || strings.Contains(conditionType, "=") {
		d.Mistake = `it takes a type and a status, such as "Ready" and "True"`
	}
	return option(d)
}

// WaitForField waits until the field at a path, such as status.phase, has a value,
// instead of for the kind's usual readiness. A number or boolean is given as text, and
// an empty value waits for the field to be set. Waits add up.
func WaitForField(path, value string) purlin.Option {
	steps, err := sdk.ExactPath(path)
	wait := "jsonpath={." + steps.String() + "}"
	if value != "" {
		wait += "=" + value
	}
	d := sdk.Directive{Option: "kube.WaitForField", Annotation: waitFor, Items: []string{wait}}
	if err != nil {
		d.Mistake = err.Error()
	}
	return option(d)
}
