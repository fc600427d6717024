package rest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/value"
)

const sandboxProject = "sandbox"

type setting struct {
	key        string
	credential bool
	variables  []string
}

func knownSettings() []setting {
	return []setting{
		{"project", false, []string{"GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"}},
		{"region", false, []string{"GOOGLE_REGION", "GCLOUD_REGION", "CLOUDSDK_COMPUTE_REGION"}},
		{"zone", false, []string{"GOOGLE_ZONE", "GCLOUD_ZONE", "CLOUDSDK_COMPUTE_ZONE"}},
		{"accessToken", true, []string{"GOOGLE_OAUTH_ACCESS_TOKEN"}},
		{"credentials", true, []string{"GOOGLE_CREDENTIALS"}},
		{"impersonateServiceAccount", true, []string{"GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"}},
		{"quotaProject", true, []string{"GOOGLE_CLOUD_QUOTA_PROJECT"}},
	}
}

// Ambient returns the default project, region and zone that the environment sets.
func Ambient(getenv func(string) string) provider.Defaults {
	defaults := provider.Defaults{}
	for _, known := range knownSettings() {
		if text := known.from(getenv); text != "" && !known.credential {
			defaults[known.key] = text
		}
	}
	return defaults
}

// from returns the first of the setting's variables that is set.
func (s setting) from(getenv func(string) string) string {
	for _, variable := range s.variables {
		if text := getenv(variable); text != "" {
			return text
		}
	}
	return ""
}

// resolve fills in from the environment what the given settings lack.
func (s *shared) resolve(given value.Object) (value.Object, error) {
	settings := value.Object{}
	keys := SettingNames()
	var problems []error
	for _, known := range knownSettings() {
		v := given[known.key]
		// A token in the environment must not outrank the identity that a provider was given.
		outranked := known.key == "accessToken" && !given["credentials"].IsZero()
		if known.credential && s.Sandbox || outranked && v.IsZero() {
			continue
		}
		if v.IsZero() {
			v = value.String(known.from(s.Getenv))
		}
		if v.Kind() != value.KindString && v.Kind() != value.KindNumber && !v.IsUnknown() {
			problems = append(problems, &diag.Error{Field: known.key, Cause: fmt.Errorf("the setting is a %s", v.Kind()), Next: "give a string"})
		} else if !v.IsZero() {
			settings[known.key] = v
		}
	}
	for _, key := range given.Keys() {
		if !slices.Contains(keys, key) && !given[key].IsNull() {
			problems = append(problems, &diag.Error{
				Field: key, Cause: errors.New("the Google provider has no such setting"), Next: "use one of " + strings.Join(keys, ", "),
			})
		}
	}
	if s.Sandbox && settings["project"].IsNull() {
		settings["project"] = value.String(sandboxProject)
	}
	return settings, errors.Join(problems...)
}

// SettingNames returns the names of the provider's settings.
func SettingNames() (names []string) {
	for _, known := range knownSettings() {
		names = append(names, known.key)
	}
	return append(names, labels.Setting)
}
