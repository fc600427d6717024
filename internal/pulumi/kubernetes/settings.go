package kubernetes

import (
	"errors"
	"strconv"
	"strings"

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
	if err := t.checkSettings(settings); err != nil {
		return nil, err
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

// checkSettings refuses those that would change what Pulumi does, and that Purlin does not honor.
func (t translator) checkSettings(settings value.Object) error {
	const forget = "remove the setting; `purlin state rm` forgets the resources of a cluster that is gone"
	var problems []error
	for _, setting := range []struct{ name, why, next string }{
		{"upsertExistingObjects", "a create never takes an object that exists", "remove the setting, and use the import option or a Patch"},
		{"deleteUnreachable", "a cluster that does not answer fails the run", forget},
		{"skipUpdateUnreachable", "a cluster that does not answer fails the run", forget},
	} {
		if t.enabled(settings, setting.name) {
			cause := errors.New("it is not supported: " + setting.why)
			problems = append(problems, &diag.Error{Field: setting.name, Cause: cause, Next: setting.next})
		}
	}
	helm := settings["helmReleaseSettings"]
	if parsed, err := value.ParseJSON([]byte(helm.Text())); err == nil { // SDKs send it as JSON
		helm = parsed
	}
	if strings.EqualFold(helm.Get("driver").Text(), "secret") {
		helm = helm.With(value.Keys("driver"), value.Value{})
	}
	rules := arguments{taken: "suppressBetaWarning pluginsPath repositoryCache", instead: map[string]string{
		"registryConfigPath": "set HELM_REGISTRY_CONFIG", "repositoryConfigPath": "set HELM_REPOSITORY_CONFIG",
	}}
	return errors.Join(append(problems, rules.check("helmReleaseSettings.", helm.Fields()))...)
}

// enabled reads a switch from the settings, or else from its variable.
func (t translator) enabled(settings value.Object, name string) bool {
	text := settings[name].Text()
	variable := map[string]string{
		"enableConfigMapMutable": "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE",
		"enableSecretMutable":    "PULUMI_K8S_ENABLE_SECRET_MUTABLE",
		"upsertExistingObjects":  "PULUMI_K8S_UPSERT_EXISTING_OBJECTS",
		"deleteUnreachable":      "PULUMI_K8S_DELETE_UNREACHABLE",
		"skipUpdateUnreachable":  "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE",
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
