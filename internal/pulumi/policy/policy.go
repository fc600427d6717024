// Package policy reads the settings in the namespace "pulumi", which instruct the engine
// and not a provider. A value that cannot be understood is an error, never taken for unset.
package policy

import (
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// DisableDefaultProviders is the key that lists the packages whose resources must name their provider.
const DisableDefaultProviders = "pulumi:disable-default-providers"

// Packages is a list of names, in which "*" stands for all.
type Packages []string

// Has never holds for Pulumi's built-in package, which has no explicit provider.
func (p Packages) Has(pkg string) bool {
	return pkg != "pulumi" && (slices.Contains(p, "*") || slices.Contains(p, pkg))
}

// DisabledProviders returns the packages whose default provider may not be used.
func DisabledProviders(config value.Object) (Packages, error) {
	list := structured(config[DisableDefaultProviders])
	if list.IsNull() {
		return nil, nil
	}
	isName := func(v value.Value) bool { return v.Kind() == value.KindString }
	var names Packages
	for _, item := range list.Items() {
		if isName(item) {
			names = append(names, strings.TrimSpace(item.Text()))
		}
	}
	if list.Kind() != value.KindList || len(names) != len(list.Items()) {
		return nil, &diag.Error{
			Field: "config " + DisableDefaultProviders,
			Cause: errors.New("it is not a list of packages' names"),
			Next:  `write it like ["kubernetes", "gcp"], or ["*"] for all`,
		}
	}
	return names, nil
}

// structured returns a setting that may have been typed as JSON text. Empty text is null.
func structured(setting value.Value) value.Value {
	setting = setting.Reveal()
	if setting.Kind() != value.KindString {
		return setting
	}
	if strings.TrimSpace(setting.Text()) == "" {
		return value.Value{}
	}
	if parsed, err := value.ParseJSON([]byte(setting.Text())); err == nil {
		return parsed
	}
	return setting
}
