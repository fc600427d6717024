package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// DefaultChooser fills in the project, location or zone that one resource leaves unset, for every lifecycle.
type DefaultChooser struct {
	// Settings are the provider's, and Given those of them that do not come from the environment.
	Settings, Given value.Object
	// Parent holds, by argument, where the resource's parent has stayed under earlier defaults.
	Parent value.Object
	// Old is the existing object, if any.
	Old *provider.Object

	// Choose fills in the rest. Kept holds the chosen arguments that differ from the present defaults.
	Kept     value.Object
	Recorded provider.Defaults // for provider.Checked
	Warnings []string
}

// Choose returns the value of an unset argument, or null. An existing object stays where an earlier
// default put it, so that a changed default replaces nothing. One whose program has just stopped
// naming its place goes to the stack's default, but never to the environment's.
func (d *DefaultChooser) Choose(arg string) value.Value {
	setting := SettingFor(arg)
	if d.Old == nil || d.Old.Inputs[arg].IsNull() {
		return d.forNew(arg)
	}
	wasExplicit := slices.ContainsFunc(d.Old.Private[privateExplicit].Items(), func(v value.Value) bool { return v.Text() == arg })
	if wasExplicit && !d.Given[setting].IsZero() {
		return d.forNew(arg)
	}
	kept, configured := d.Old.Inputs[arg], d.Settings[setting]
	if setting != "" && kept.Text() != "" && !kept.IsSecret() {
		if d.Recorded == nil {
			d.Recorded = provider.Defaults{}
		}
		d.Recorded[setting] = kept.Text()
	}
	if !configured.IsZero() && !configured.IsUnknown() && configured.Text() != kept.Text() {
		d.Kept = d.Kept.With(value.Keys(arg), kept)
		d.Warnings = append(d.Warnings, fmt.Sprintf(
			"the default %s is now %s, but existing resources stay in %s until they are replaced; set %s on a resource to decide",
			arg, configured, kept, arg))
	}
	return kept
}

// forNew returns the default for an object that has no place to keep.
func (d *DefaultChooser) forNew(arg string) value.Value {
	configured, parents := d.Settings[SettingFor(arg)], d.Parent[arg]
	if parents.IsNull() {
		return configured
	}
	if parents.Text() != configured.Text() { // it follows its parent, and its own children follow it
		d.Kept = d.Kept.With(value.Keys(arg), parents)
	}
	return parents
}

// SettingFor returns the setting that an argument defaults to, if any.
func SettingFor(argument string) string {
	switch argument {
	case "project", "region", "zone":
		return argument
	case "location":
		return "region"
	}
	return ""
}

func missingSetting(argument string) error {
	key := SettingFor(argument)
	return &diag.Error{
		Field: argument,
		Cause: fmt.Errorf("no %s is set", argument),
		Next:  fmt.Sprintf("set it on the resource, run `purlin config set google:%s VALUE`, or set GOOGLE_%s", key, strings.ToUpper(key)),
	}
}
