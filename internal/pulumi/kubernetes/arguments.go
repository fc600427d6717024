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
		pinned = "remove it: the chart is pinned by its digest in purlin.charts.json"
		added  = "give the certificate to `helm repo add NAME`, and use NAME as the repo"
		chart  = "chart version devel name namespace repositoryOpts values valueYamlFiles skipAwait skipCrds dependencyUpdate keyring "
	)
	return arguments{
		taken: map[string]string{
			releaseType: chart + "allowNullValues createNamespace disableWebhooks timeout waitForJobs postrender " +
				"atomic cleanupOnFail forceUpdate lint " +
				"checksum compat description disableCRDHooks disableOpenapiValidation maxHistory renderSubchartNotes replace resetValues",
			chartType:        chart + "resourcePrefix plainHttp postRenderer includeHooks",
			configFileType:   "file resourcePrefix skipAwait",
			configGroupType:  "files objs yaml resourcePrefix skipAwait",
			directoryType:    "directory namespace resourcePrefix skipAwait",
			"repositoryOpts": "repo username password",
			"template": "chart path repo version namespace values fetch_opts release_name resource_prefix " +
				"skip_await skipAwait skip_crd_rendering transformations api_versions kube_version",
			"fetch_opts": "repo username password version devel destination home keyring untar untar_dir untardir",
		}[token],
		instead: map[string]string{
			"verify": pinned, "prov": pinned,
			"caFile": added, "certFile": added, "keyFile": added, "ca_file": added, "cert_file": added, "key_file": added,
			"reuseValues": "state all the values in the program",
		},
	}
}
