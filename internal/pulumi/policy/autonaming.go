package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/value"
)

// Autonaming is the key that says how objects with no name get one.
const Autonaming = "pulumi:autonaming"

// Organization is what Pulumi calls it when state is self-managed.
const Organization = "organization"

// naming is one level of the setting: for all, for a package or for a type.
type naming struct {
	Mode, Pattern *string
	Enforce       *bool
}

type namingLayout struct {
	naming
	Providers map[string]struct {
		naming
		Resources map[string]naming
	}
}

// Namings holds a stack's rules by type, by package, and under "" for all the rest.
type Namings map[string]autoname.Rule

// For returns the most specific rule for a type.
func (n Namings) For(token string) autoname.Rule {
	for _, key := range []string{token, goal.PackageOf(token)} {
		if rule, found := n[key]; found {
			return rule
		}
	}
	return n[""]
}

// ReadNamings reads the setting from a run's config, whose keys are in full.
func ReadNamings(info goal.Info) (Namings, error) {
	setting := structured(info.Config[Autonaming])
	if setting.IsNull() {
		return nil, nil
	}
	var layout namingLayout
	decoder := json.NewDecoder(bytes.NewReader(setting.JSON()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&layout); err != nil {
		return nil, namingError(err)
	}
	levels := map[string]naming{"": layout.naming}
	for pkg, ofPackage := range layout.Providers {
		levels[pkg] = ofPackage.naming
		for token, ofType := range ofPackage.Resources {
			if token == pkg || goal.PackageOf(token) != pkg {
				return nil, namingError(fmt.Errorf("%q is not a type of the package %s", token, pkg))
			}
			levels[token] = ofType
		}
	}
	rules := Namings{}
	for key, level := range levels {
		if level == (naming{}) {
			continue
		}
		rule, err := level.rule(info)
		if err != nil {
			return nil, namingError(fmt.Errorf("for %s, %w", cmp.Or(key, "all packages"), err))
		}
		rule.Specific = key != ""
		rules[key] = rule
	}
	return rules, nil
}

func namingError(cause error) error {
	return &diag.Error{
		Field: "config " + Autonaming, Cause: cause,
		Next: "give a mode (default, verbatim or disabled), or a pattern such as ${name}-${hex(6)}; docs/pulumi.md has the rest",
	}
}

func (n naming) rule(info goal.Info) (rule autoname.Rule, err error) {
	switch {
	case n.Mode != nil && (n.Pattern != nil || n.Enforce != nil):
		return rule, errors.New("a mode cannot go with a pattern or with enforce")
	case n.Mode != nil:
		modes := map[string]autoname.Rule{"default": {}, "verbatim": {Pattern: "${name}", Enforce: true}, "disabled": {Disabled: true}}
		if rule, known := modes[*n.Mode]; known {
			return rule, nil
		}
		return rule, fmt.Errorf("%q is not a mode", *n.Mode)
	case n.Pattern == nil:
		return rule, errors.New("enforce needs a pattern")
	}
	rule.Enforce = n.Enforce != nil && *n.Enforce
	if rule.Pattern, err = withStackValues(*n.Pattern, info); err != nil {
		return rule, err
	}
	if rule.Pattern == "" || !rule.Valid() {
		return rule, fmt.Errorf("the pattern %q is empty, or has a placeholder that does not exist", *n.Pattern)
	}
	return rule, nil
}

var stackPlaceholder = regexp.MustCompile(`\$\{(organization|project|stack|config\.[^}]+)\}`)

// withStackValues fills in the placeholders that are the same for every resource.
func withStackValues(pattern string, info goal.Info) (_ string, err error) {
	fixed := map[string]string{"organization": Organization, "project": info.Project, "stack": info.Stack}
	filled := stackPlaceholder.ReplaceAllStringFunc(pattern, func(found string) string {
		name, isSetting := strings.CutPrefix(strings.Trim(found, "${}"), "config.")
		if !isSetting {
			return fixed[name]
		}
		var setting value.Value
		if path, pathErr := value.ParsePath(info.Project + ":" + name); pathErr == nil {
			setting = info.Config.At(path)
		}
		switch {
		case setting.HasSecret():
			err = fmt.Errorf("the setting %s is secret, and names are shown in clear", name)
		case setting.Kind() == value.KindBool:
			return string(setting.JSON())
		case setting.Text() == "" && setting.Kind() != value.KindString:
			err = fmt.Errorf("the stack has no setting %s that is a single value", name)
		}
		return setting.Text()
	})
	return filled, err
}
