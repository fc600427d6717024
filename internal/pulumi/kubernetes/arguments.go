package kubernetes

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// arguments say which inputs a type takes. Any other that is set is refused, those of newer SDKs too.
type arguments struct {
	// taken lists those that are honored, or have no effect on the result.
	taken string
	// instead says what to do about some of the others.
	instead map[string]string
}

func (a arguments) check(prefix string, inputs value.Object) error {
	taken := strings.Fields(a.taken)
	var problems []error
	for _, key := range inputs.Keys() {
		if !inputs[key].IsZero() && !inputs[key].IsUnknown() && !strings.HasPrefix(key, "__") && !slices.Contains(taken, key) {
			problems = append(problems, &diag.Error{
				Field: prefix + key, Cause: errors.New("Purlin does not support it"), Next: cmp.Or(a.instead[key], "remove it"),
			})
		}
	}
	return errors.Join(problems...)
}

func argumentsOf(token string) arguments {
	const (
		noRollback = "remove it: Purlin rolls nothing back, and the next run goes on from where a failed one stopped"
		pinned     = "remove it: the chart is pinned by its digest in purlin.charts.json"
		transform  = "change the objects in a transform"
		cluster    = "remove it: the chart is rendered with the cluster's own version and kinds"
		login      = "log in with `helm registry login`, or with `helm repo add NAME` and use NAME as the repo"
		chart      = "chart version devel name namespace repositoryOpts values valueYamlFiles skipAwait skipCrds dependencyUpdate keyring "
	)
	return arguments{
		taken: map[string]string{
			releaseType: chart + "allowNullValues createNamespace disableWebhooks timeout waitForJobs " +
				"checksum compat description disableCRDHooks disableOpenapiValidation maxHistory renderSubchartNotes replace resetValues",
			chartType:        chart + "resourcePrefix plainHttp",
			configFileType:   "file resourcePrefix skipAwait",
			configGroupType:  "files objs yaml resourcePrefix skipAwait",
			directoryType:    "directory namespace resourcePrefix skipAwait",
			"repositoryOpts": "repo",
			"template": "chart path repo version namespace values fetch_opts release_name resource_prefix " +
				"skip_await skipAwait skip_crd_rendering transformations",
			"fetch_opts": "repo version devel destination home keyring untar untar_dir untardir",
		}[token],
		instead: map[string]string{
			"atomic": noRollback, "cleanupOnFail": noRollback, "verify": pinned, "prov": pinned,
			"postrender": transform, "postRenderer": transform, "api_versions": cluster, "kube_version": cluster,
			"username": login, "password": login, "caFile": login, "certFile": login, "keyFile": login,
			"reuseValues": "state all the values in the program",
		},
	}
}
