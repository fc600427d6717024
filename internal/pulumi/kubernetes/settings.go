package kubernetes

import (
	"errors"
	"strconv"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/value"
)

// Settings implements dialect.Dialect. A key that is neither Pulumi's nor Purlin's is
// left for the provider to refuse.
func (t translator) Settings(settings value.Object) (value.Object, error) {
	if !settings["renderYamlToDirectory"].IsZero() {
		return nil, &diag.Error{
			Field: "renderYamlToDirectory",
			Cause: errors.New("it is not supported: Purlin would write to a cluster, not to files"),
			Next:  "remove the setting, or keep this stack on Pulumi",
		}
	}
	own := withoutPrefixed(settings, "__")
	for _, key := range []string{
		"alwaysRender", "clusterIdentifier", "deleteUnreachable", "enableConfigMapMutable", "enableDryRun", "enablePatchForce",
		"enableReplaceCRD", "enableSecretMutable", "enableServerSideApply", "helmReleaseSettings", "kubeClientSettings",
		"pluginDownloadURL", "renderYamlToDirectory", "skipUpdateUnreachable", "strictMode", "suppressDeprecationWarnings",
		"suppressHelmHookWarnings", "upsertExistingObjects", "version",
	} {
		delete(own, key)
	}
	if t.enabled(settings, "enablePatchForce") {
		own["enablePatchForce"] = value.Bool(true)
	}
	if config := own["kubeconfig"]; config.Kind() == value.KindObject {
		own["kubeconfig"] = value.String(string(config.JSON())).SecretIf(config.HasSecret())
		if config.HasUnknown() {
			own["kubeconfig"] = value.Unknown()
		}
	}
	return own, nil
}

// enabled reads a switch from the settings, or else from its variable.
func (t translator) enabled(settings value.Object, name string) bool {
	text := settings[name].Text()
	variable := map[string]string{
		"enableConfigMapMutable": "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE",
		"enableSecretMutable":    "PULUMI_K8S_ENABLE_SECRET_MUTABLE",
		"enablePatchForce":       "PULUMI_K8S_ENABLE_PATCH_FORCE",
	}[name]
	if settings[name].IsNull() && variable != "" {
		text = t.getenv(variable)
	}
	on, _ := strconv.ParseBool(text) // to Pulumi, anything else means off
	return on
}

// checkStrict keeps strictMode's guard against writing to whichever cluster is selected.
func (t translator) checkStrict(g goal.Goal, settings value.Object) error {
	namesItsCluster := g.Provider != "" && !settings["kubeconfig"].IsNull() && !settings["context"].IsNull()
	if namesItsCluster || !t.enabled(settings, "strictMode") {
		return nil
	}
	return &diag.Error{
		Field: "provider",
		Cause: errors.New("strictMode is set, so the resource needs an explicit provider with a kubeconfig and a context"),
		Next:  "give it one, or turn strictMode off",
	}
}
