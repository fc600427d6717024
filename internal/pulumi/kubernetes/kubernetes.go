// Package kubernetes is the dialect of Pulumi's Kubernetes SDKs, versions 3 and 4. What
// only Pulumi does becomes an option of the goal or a note in the object's Private, so
// the stored inputs are those of the same program on Purlin's SDK. It reaches a
// cluster only through the provider that it is given, and only to read.
package kubernetes

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	native "github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/value"
)

// New returns the dialect. Getenv gives it the PULUMI_K8S_* variables.
func New(getenv func(string) string) dialect.Dialect { return translator{getenv} }

type translator struct{ getenv func(string) string }

// objectType is what a token says of a resource.
type objectType struct {
	module, name string // name is without the suffix of a patch
	patch        bool
}

// typeOf needs the inputs, because a custom kind's own name may end in Patch.
func typeOf(token string, inputs value.Object) objectType {
	_, rest, _ := strings.Cut(token, ":")
	module, name, _ := strings.Cut(rest, ":")
	if module == "v1" { // as a CustomResource of the core group has it
		module = "core/v1"
	}
	if target, cut := strings.CutSuffix(name, "Patch"); cut && inputs["kind"].Text() != name {
		return objectType{module, target, true}
	}
	return objectType{module, name, false}
}

func (k objectType) group() string {
	group, _, _ := strings.Cut(k.module, "/")
	return group
}

// replacement is Pulumi's rule that a change of data makes a new object.
type replacement struct {
	fields []string
	unless string // the setting that turns the rule off
}

func (k objectType) replacement() replacement {
	return map[objectType]replacement{
		{module: "core/v1", name: "ConfigMap"}: {[]string{"data", "binaryData"}, "enableConfigMapMutable"},
		{module: "core/v1", name: "Secret"}:    {[]string{"data", "stringData"}, "enableSecretMutable"},
	}[k]
}

// Goal implements dialect.Dialect.
func (t translator) Goal(g goal.Goal, settings value.Object) (goal.Goal, error) {
	k := typeOf(g.URN.Type(), g.Inputs)
	if err := errors.Join(k.refusal(g.URN.Type(), g.Inputs), t.checkStrict(g, settings)); err != nil {
		return g, err
	}
	if g.Kind == goal.External {
		g.Inputs = nil
		return g, nil
	}
	g.Inputs = k.toWire(g.Inputs).Clone()
	g.IgnoreChanges, g.ReplaceOnChanges = k.wirePaths(g.IgnoreChanges), k.wirePaths(g.ReplaceOnChanges)
	if rule := k.replacement(); !t.enabled(settings, rule.unless) && !inRelease(g) {
		g.ReplaceOnChanges = append(g.ReplaceOnChanges, rule.fields...)
	}
	if k.patch {
		g.Inputs[native.CreatesTargetInput] = value.Bool(true)
	}
	switch seconds, stated := g.Inputs.Get("metadata", "annotations", "pulumi.com/timeoutSeconds").Int(); {
	case stated && g.Timeout > 0:
		g.Inputs[native.DeadlineWinsInput] = value.Bool(true)
	case stated && seconds >= 3600 && seconds <= 1<<30: // the engine's own limit would come first
		g.Timeout = time.Duration(seconds)*time.Second + time.Minute
	}
	return g, nil
}

// refusal names a type that Purlin cannot manage.
func (k objectType) refusal(token string, inputs value.Object) error {
	_, isList := strings.CutSuffix(k.name, "List")
	switch {
	case k.group() == "helm.sh", k.group() == "kustomize", k.group() == "yaml":
		return &diag.Error{
			Cause: fmt.Errorf("%s can be declared, but not read: it is no object of the cluster", token),
			Next:  "declare it, or read one of its objects",
		}
	case isList && !inputs["items"].IsNull() && inputs.Get("metadata", "name").IsNull():
		return &diag.Error{
			Cause: fmt.Errorf("%s is not supported: a list is not an object of the cluster", token),
			Next:  "declare each of its items as a resource",
		}
	}
	return nil
}

// Result implements dialect.Dialect.
func (translator) Result(g goal.Goal, result goal.Result) goal.Result {
	k := typeOf(g.URN.Type(), g.Inputs)
	result.Outputs = k.fromWire(withoutPrefixed(result.Outputs, "$"))
	metadata := result.Outputs["metadata"]
	exists := metadata.Get("uid").Kind() == value.KindString || (k.patch && !result.ToBeCreated)
	if exists && metadata.Kind() == value.KindObject {
		result.Outputs["metadata"] = settled(metadata, g.Inputs["metadata"])
	}
	if metadata.Kind() == value.KindObject && g.Kind == goal.Managed {
		result.Outputs = withDirectives(result.Outputs, g.Inputs)
	}
	return result
}

// withDirectives gives outputs the pulumi.com/ annotations of the inputs, which Purlin does not send to the cluster.
func withDirectives(outputs, inputs value.Object) value.Object {
	if outputs.Get("metadata", "annotations").IsUnknown() {
		return outputs
	}
	for name, given := range inputs.Get("metadata", "annotations").Fields() {
		if strings.HasPrefix(name, "pulumi.com/") {
			outputs = outputs.With(value.Keys("metadata", "annotations", name), given)
		}
	}
	return outputs
}

// settled returns the planned metadata of an object that exists, with its inputs in place
// of what is unknown. To Pulumi's Go SDK one unknown field hides them all, so an update
// would hide the name, and put all that is named after the object in doubt.
func settled(planned, inputs value.Value) value.Value {
	for key, field := range planned.Fields() {
		if field.IsUnknown() {
			planned = planned.With(value.Keys(key), inputs.Get(key))
		}
	}
	return planned
}

// withoutPrefixed drops the top-level fields that are one tool's own.
func withoutPrefixed(object value.Object, prefix string) value.Object {
	kept := value.Object{}
	for key, field := range object {
		if !strings.HasPrefix(key, prefix) {
			kept[key] = field
		}
	}
	return kept
}
