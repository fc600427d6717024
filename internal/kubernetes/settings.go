package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	namespaceSetting = "namespace"
	forceSetting     = "enablePatchForce"
	skipAwaitSetting = "skipAwait"
)

var (
	textSettings   = []string{"kubeconfig", "context", "cluster", namespaceSetting}
	switchSettings = []string{forceSetting, skipAwaitSetting}
	// ignoredSettings are Pulumi's, and have no meaning here.
	ignoredSettings = []string{
		"version", "enableServerSideApply", "enableConfigMapMutable", "enableSecretMutable", "kubeClientSettings",
		"helmReleaseSettings", "suppressDeprecationWarnings", "suppressHelmHookWarnings", "clusterIdentifier", "strictMode",
	}
)

// HasSetting reports whether the provider takes a setting of that name.
func HasSetting(name string) bool {
	return name == labels.Setting || slices.Contains(slices.Concat(textSettings, switchSettings, ignoredSettings), name)
}

// checkSettings refuses a misspelt key, which would mean the wrong cluster.
func checkSettings(settings value.Object) error {
	var problems []error
	for _, key := range settings.Keys() {
		problems = append(problems, checkSetting(key, settings[key]))
	}
	return errors.Join(problems...)
}

func checkSetting(key string, setting value.Value) error {
	isBoolean := meta.Enabled(setting) || strings.EqualFold(setting.Text(), "false")
	switch {
	case setting.IsNull() || setting.IsUnknown():
	case !HasSetting(key):
		const all = "kubeconfig, context, cluster, namespace, defaultLabels, enablePatchForce or skipAwait"
		nearest := diag.Nearest(key, slices.Concat(textSettings, switchSettings, []string{labels.Setting}))
		return &diag.Error{Field: key, Cause: errors.New("the Kubernetes provider has no such setting"), Next: "use " + cmp.Or(nearest, all)}
	case slices.Contains(switchSettings, key) && !isBoolean:
		return &diag.Error{Field: key, Cause: fmt.Errorf("%s is not a boolean", setting), Next: "use true or false"}
	case slices.Contains(textSettings, key) && setting.Kind() != value.KindString:
		return &diag.Error{Field: key, Cause: fmt.Errorf("want a string, got a value of kind %s", setting.Kind())}
	}
	return nil
}

// Ambient returns the defaults that the environment gives a provider with these settings, without
// a call to the cluster. It is nil if the kubeconfig is unknown or cannot be read.
func Ambient(getenv func(string) string, settings value.Object) provider.Defaults {
	namespace, err := cluster.New(kubeapi.Config{Getenv: getenv}, settings, nil).ContextNamespace()
	if err != nil {
		return nil
	}
	return provider.Defaults{namespaceSetting: namespace}
}
