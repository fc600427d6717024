package deploymentmanager

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

const computeLink = "https://www.googleapis.com/compute/v1/projects/p/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func object(t *testing.T, text string) value.Object {
	t.Helper()
	o, err := parseYAML(text)
	must(t, err)
	return o
}

func TestLocate(t *testing.T) {
	for _, tc := range []struct{ kind, url, want string }{
		{"compute.v1.instance", computeLink + "zones/z/instances/i", "compute/v1:Instance projects/p/zones/z/instances/i"},
		{"compute.v1.address", computeLink + "regions/r/addresses/a", "compute/v1:Address "},
		{"compute.v1.globalAddress", computeLink + "global/addresses/a", "compute/v1:GlobalAddress "},
		{"compute.beta.regionInstanceGroupManager", computeLink + "regions/r/instanceGroupManagers/g",
			"compute/beta:RegionInstanceGroupManager "},
		{"gcp-types/compute-v1:regionBackendServices", computeLink + "regions/r/backendServices/b", "compute/v1:RegionBackendService "},
		{"storage.v1.bucket", "https://www.googleapis.com/storage/v1/b/logs", "storage/v1:Bucket b/logs"},
		{"pubsub.v1.topic", "https://pubsub.googleapis.com/v1/projects/p/topics/t", "pubsub/v1:Topic projects/p/topics/t"},
		{"gcp-types/pubsub-v1:projects.subscriptions", "projects/p/subscriptions/s", "pubsub/v1:Subscription "},
		{"iam.v1.serviceAccount", "https://iam.googleapis.com/v1/projects/p/serviceAccounts/a@p.iam.gserviceaccount.com",
			"iam/v1:ServiceAccount "},
		{"gcp-types/iam-v1:organizations.roles", "https://iam.googleapis.com/v1/organizations/1/roles/r", "iam/v1:OrganizationRole "},
		{"bigquery.v2.table", "https://www.googleapis.com/bigquery/v2/projects/p/datasets/d/tables/t", "bigquery/v2:Table "},
		{"sqladmin.v1beta4.instance", "https://www.googleapis.com/sql/v1beta4/projects/p/instances/i", "sqladmin/v1beta4:Instance "},
		{"sqladmin.v1beta4.user", "https://sqladmin.googleapis.com/sql/v1beta4/projects/p/instances/i/users/u?host=h",
			"sqladmin/v1beta4:User projects/p/instances/i/users/u?host=h"},
		{"container.v1.cluster", "https://container.googleapis.com/v1/projects/p/zones/z/clusters/c",
			"container/v1:Cluster projects/p/locations/z/clusters/c"},
		{"dns.v1.managedZone", "https://www.googleapis.com/dns/v1/projects/p/managedZones/z", "dns/v1:ManagedZone "},
		{"cloudfunctions.v1beta2.function", "https://cloudfunctions.googleapis.com/v1beta2/projects/p/locations/l/functions/f",
			"cloudfunctions/v1:Function "},

		{"p/my-provider:things", "https://example.com/things/1", "custom type provider"},
		{"gcp-types/cloudresourcemanager-v1:virtual.projects.iamMemberBinding", "", "no object behind it"},
		{"gcp-types/compute-v1:compute.instances.setMetadata", computeLink + "zones/z/instances/i", "no type of Purlin's"},
		{"gcp-types/compute-v1:disks", computeLink + "zones/z/instances/i", "no type of Purlin's"},
		{"nosuch.v1.thing", "https://nosuch.googleapis.com/v1/projects/p/things/t", "no type of Purlin's"},
		{"compute.v1.network", "https://example.com/compute/v1/projects/p/global/networks/n", "not one of the compute API"},
		{"spanner.v1.instance", "https://bigtableadmin.googleapis.com/v2/projects/p/instances/i", "not one of the spanner API"},
		{"compute.v1.network", "", "no URL"},
		{"vm.jinja", "", "not one of Google's"},
	} {
		found, err := locate(tc.kind, tc.url)
		got := found.token + " " + found.id
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%s at %s: got %q, want %q", tc.kind, tc.url, got, tc.want)
		}
	}
}

func TestObstacles(t *testing.T) {
	for _, tc := range []struct{ entry, declared, want string }{
		{"{}", "{}", "<nil>"},
		{"{accessControl: {}}", "{}", "<nil>"},
		{"{update: {intent: ABANDON, state: FAILED}}", "{}", "<nil>"},
		{"{}", "{action: 'gcp-types/cloudbuild-v1:cloudbuild.projects.builds.create'}", "an action"},
		{"{update: {state: FAILED, error: {errors: [{code: RESOURCE_ERROR, message: hunter2}]}}}", "{}", "failed (RESOURCE_ERROR)"},
		{"{update: {state: IN_PREVIEW}}", "{}", "unfinished change (IN_PREVIEW)"},
		{"{update: {intent: DELETE}}", "{}", "unfinished change (PENDING)"},
		{"{accessControl: {gcpIamPolicy: 'bindings: []'}}", "{}", "accessControl"},
		{"{}", "{accessControl: {gcpIamPolicy: {bindings: []}}}", "accessControl"},
		{"{properties: '[hunter2'}", "{}", "not a YAML mapping"},
	} {
		got := fmt.Sprint(readResource(object(t, tc.entry).Value(), object(t, tc.declared).Value()).obstacle)
		if !strings.Contains(got, tc.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s declared as %s: got %q, want %q", tc.entry, tc.declared, got, tc.want)
		}
	}
}

func shapeOf(t *testing.T, token string) shape {
	t.Helper()
	api, resource, err := catalog.Source().Resource("google-native:" + token)
	must(t, err)
	return shape{api, resource}
}

func TestArguments(t *testing.T) {
	for _, tc := range []struct{ token, id, properties, want, strays string }{
		{"compute/v1:Firewall", "f", "{priority: '10', disabled: 'false', selfLink: x, allowed: [{IPProtocol: tcp, ports: [22]}]}",
			"{priority: 10, disabled: false, allowed: [{IPProtocol: tcp, ports: ['22']}]}", ""},
		{"pubsub/v1:Topic", "projects/p/topics/events", "{topic: events, labels: {size: 1}}", "{labels: {size: '1'}}", ""},
		{"container/v1:Cluster", "projects/p/locations/z/clusters/c", "{zone: z, cluster: {description: d}}", "{description: d}", ""},
		{"storage/v1:Bucket", "b/b", "{colour: red, versioning: {enabled: maybe}, labels: [a]}", "{versioning: {}}",
			"colour labels versioning.enabled"},
	} {
		got, strays := shapeOf(t, tc.token).arguments(object(t, tc.properties), tc.id)
		if !value.Equal(got.Value(), object(t, tc.want).Value()) || strings.Join(strays, " ") != tc.strays {
			t.Errorf("%s: got %v and the strays %q, want %s and %q", tc.properties, got.Value(), strays, tc.want, tc.strays)
		}
	}
}

func TestSecrets(t *testing.T) {
	m := &member{target: target{id: "projects/p/secrets/visible"}, object: provider.Object{Inputs: compose.GuessSecrets(object(t, `{
		secret: visible, env: {DB_PASSWORD: hunter2, MODE: fast, PIN_TOKEN: fa}, ref: {secret: visible},
		script: 'login hunter2', url: 'db://me:swordfish@host',
		items: [{key: api-key, value: abc}, {name: SECRET, value: def}, {key: colour, value: red}]}`))}}
	traceSecrets([]*member{m, {resource: resource{final: object(t, "{password: swordfish}")}}})
	var got []string
	compose.EachText(m.object.Inputs.Value(), nil, func(path value.Path, v value.Value) {
		if v.IsSecret() {
			got = append(got, path.String())
		}
	})
	if want := "env.DB_PASSWORD env.PIN_TOKEN items[0].value items[1].value script url"; strings.Join(got, " ") != want {
		t.Errorf("the secrets are %q, want %s", got, want)
	}
}

func TestLink(t *testing.T) {
	for _, tc := range []struct {
		written string
		input   value.Value
		want    string
	}{
		{"$(ref.net.selfLink)", value.String("link"), "[{ 0 selfLink false}]"},
		{"at $(ref.net.nics[0].ip):80", value.String("at 10.0.0.1:80"), "[{at  0  false} { 0 nics[0].ip false} {:80 0  false}]"},
		{"$(ref.net.selfLink)", value.String("drifted"), "[]"},
		{"$(ref.net.absent)", value.String(""), "[]"},
		{"$(ref.net.selfLink) $(ref.other.name)", value.String("link other"), "[]"},
		{"hunter2 $(ref.net.selfLink)", value.String("hunter2 link").Secret(), "[]"},
		{"$(ref.net.key)", value.String("hunter2").Secret(), "[{ 0 key false}]"},
	} {
		outputs := object(t, "{selfLink: link, nics: [{ip: 10.0.0.1}]}").With(value.Keys("key"), value.String("hunter2").Secret())
		network := shapeOf(t, "compute/v1:Network")
		function, _ := compose.Arrange(declarations([]*member{
			{resource: resource{name: "user", written: value.Object{"a": value.String(tc.written)}}, shape: network,
				object: provider.Object{Inputs: value.Object{"a": tc.input}}},
			{resource: resource{name: "net"}, shape: network, object: provider.Object{Outputs: outputs}},
		}), nil)
		linked := function.Resources
		if got := fmt.Sprint(linked[1].Links["a"]); got != tc.want || len(linked[1].After) == 0 || linked[1].After[0] != 0 {
			t.Errorf("%s: got %s after %v, want %s after the network", tc.written, got, linked[1].After, tc.want)
		}
	}
}
