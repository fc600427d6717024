package googlenative_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// options lead nowhere: nothing here may make a call.
func options() google.Options {
	environment := map[string]string{"GOOGLE_PROJECT": "acme", "GOOGLE_ZONE": "us-central1-a"}
	return google.Options{
		Schemas: catalog.Source(), Sandbox: true, Endpoint: "http://127.0.0.1:0", Getenv: func(name string) string { return environment[name] },
	}
}

func tree(t *testing.T, text string) value.Object {
	t.Helper()
	v, err := value.ParseJSON([]byte(text))
	must(t, err)
	return v.Fields()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func address(kind string) urn.URN { return urn.New("dev", "shop", "", "google-native:"+kind, "web") }

func TestGoalAndResult(t *testing.T) {
	d := googlenative.New(options())
	for _, tc := range []struct {
		kind, sdk, ours string
		oneWay          bool
	}{
		{"compute/v1:Firewall", `{"allowed": [{"ipProtocol": "tcp"}]}`, `{"allowed": [{"IPProtocol": "tcp"}]}`, false},
		{"storage/v1:Notification", `{"customAttributes": {"IPa_b": "x"}}`, `{"custom_attributes": {"IPa_b": "x"}}`, false},
		{"bigquery/v2:Dataset", `{"datasetReference": {"project": "p"}}`, `{"datasetReference": {"projectId": "p"}}`, false},
		{
			"compute/v1:Reservation", `{"shareSettings": {"projectMap": {"p": "{\"project\":\"p\"}"}}}`,
			`{"shareSettings": {"projectMap": {"p": {"projectId": "p"}}}}`, false,
		},
		{"dataproc/v1:RegionClusterIamPolicy", `{"regionId": "r", "version": 3, "etag": "x"}`, `{"region": "r"}`, true},
		{"container/v1:Cluster", `{"parent": "projects/p/locations/l"}`, `{"project": "p", "location": "l"}`, true},
		{"storage/v1:BucketObject", `{"source": "aGk=", "projection": "full"}`, `{"contentBytes": "aGk="}`, true},
	} {
		g, err := d.Goal(goal.Goal{URN: address(tc.kind), Kind: goal.Managed, Inputs: tree(t, tc.sdk)}, nil)
		if err != nil || !value.Equal(g.Inputs.Value(), tree(t, tc.ours).Value()) {
			t.Errorf("%s: inputs %s, %v, want %s", tc.kind, g.Inputs.Value(), err, tc.ours)
		}
		outputs := d.Result(g, goal.Result{Outputs: g.Inputs.With(value.Keys("id"), value.String("7"))}).Outputs
		if !tc.oneWay && !value.Equal(outputs.Value(), tree(t, tc.sdk).Value()) {
			t.Errorf("%s: outputs %s, want %s", tc.kind, outputs.Value(), tc.sdk)
		}
	}
}

func TestOptionsAndSecretsAreTranslated(t *testing.T) {
	g, err := googlenative.New(options()).Goal(goal.Goal{
		URN: address("compute/v1:Firewall"), Kind: goal.Managed, IgnoreChanges: []string{"allowed[0].ipProtocol"},
		Inputs: value.Object{"allowed": value.List(tree(t, `{"ipProtocol": "tcp"}`).Value()).Secret()},
	}, nil)
	must(t, err)
	if !slices.Equal(g.IgnoreChanges, []string{"allowed[0].IPProtocol"}) || !g.Inputs["allowed"].IsSecret() {
		t.Errorf("got %v and %s", g.IgnoreChanges, g.Inputs.Value())
	}
}

func TestRefusals(t *testing.T) {
	d := googlenative.New(options())
	_, condition := d.Goal(goal.Goal{URN: address("storage/v1:BucketObject"), Inputs: tree(t, `{"ifGenerationMatch": "0"}`)}, nil)
	_, delegates := d.Settings(tree(t, `{"impersonateServiceAccountDelegates": "[\"a\"]"}`))
	_, scopes := d.Settings(tree(t, `{"scopes": ["openid"]}`))
	_, function := d.Invoke(t.Context(), dialect.Invocation{Token: "google-native:compute/v1:getNothing"})
	_, argument := d.Invoke(t.Context(), dialect.Invocation{
		Token: "google-native:storage/v1:getBucketObject", Args: tree(t, `{"bucket": "b", "object": "o", "generation": "1"}`),
	})
	for name, err := range map[string]error{
		"ifGenerationMatch": condition, "Delegates": delegates, "scopes": scopes, "getNothing": function, "generation": argument,
	} {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFunctionsNameTheirObject(t *testing.T) {
	for _, tc := range [][3]string{
		{"compute/alpha:getReservation", `{"zone": "z", "reservation": "r"}`, "projects/acme/zones/z/reservations/r"},
		{"pubsub/v1:getTopicIamPolicy", `{"project": "p", "topicId": "t", "optionsRequestedPolicyVersion": 3}`, "projects/p/topics/t"},
		{"container/v1:getServerConfig", `{"location": "l"}`, "projects/acme/locations/l/serverConfig"},
		{"storage/v1:getBucketObject", `{"bucket": "b", "object": "a/b?c"}`, "b/b/o/a%2Fb%3Fc"},
	} {
		lookup := func(_ context.Context, _, id string) (value.Object, error) {
			return value.Object{"name": value.String(id)}, nil
		}
		got, err := googlenative.New(options()).
			Invoke(t.Context(), dialect.Invocation{Token: "google-native:" + tc[0], Args: tree(t, tc[1]), Lookup: lookup})
		if err != nil || got["name"].Text() != tc[2] {
			t.Errorf("%s read %s, %v, want %s", tc[0], got["name"], err, tc[2])
		}
	}
}

// Each case is what upstream stores, and the program that made it.
func TestAdoptedStatePlansNothing(t *testing.T) {
	for _, tc := range []struct{ kind, id, written, outputs, program string }{
		{
			"compute/alpha:Reservation", "https://www.googleapis.com/compute/alpha/projects/old/zones/z/reservations/web-0a1b2c3",
			`{"__autonamed": true, "name": "web-0a1b2c3", "project": "old", "zone": "z", "specificReservation": {"count": "2"}}`,
			`{"zone": "https://www.googleapis.com/compute/alpha/projects/old/zones/z", "__defaults": {}}`, `{"specificReservation": {"count": "2"}}`,
		},
		{
			"pubsub/v1:Topic", "v1/projects/acme/topics/events",
			`{"__autonamed": true, "name": "projects/acme/topics/web-0a1b2c3", "project": "acme", "topicId": "events"}`,
			`{}`, `{"topicId": "events"}`,
		},
		{
			"cloudtasks/v2:Queue", "v2/projects/acme/locations/l/queues/web-0a1b2c3",
			`{"__autonamed": true, "name": "projects/acme/locations/l/queues/web-0a1b2c3", "project": "acme", "location": "l"}`,
			`{}`, `{"location": "l"}`,
		},
		{
			"pubsub/v1:TopicIamMember", "v1/projects/acme/topics/t:getIamPolicy",
			`{"name": "projects/acme/topics/t", "role": "roles/viewer", "member": "allUsers"}`, `{}`,
			`{"name": "projects/acme/topics/t", "role": "roles/viewer", "member": "allUsers"}`,
		},
		{
			"storage/v1:BucketObject", "https://www.googleapis.com/storage/v1/b/files/o/a%2Fb",
			`{"bucket": "files", "name": "a/b", "source": {"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17", "path": "gone"}}`,
			`{"crc32c": "4waSgw==", "size": "9"}`, `{"bucket": "files", "name": "a/b", "source": "MTIzNDU2Nzg5"}`,
		},
	} {
		t.Run(tc.kind, func(t *testing.T) {
			d, u := googlenative.New(options()), address(tc.kind)
			through, err := google.New(options())(t.Context(), provider.Config{ReadOnly: true})
			must(t, err)
			g, err := d.Goal(goal.Goal{URN: u, Kind: goal.Managed, Inputs: tree(t, tc.program)}, nil)
			must(t, err)
			stored := dialect.Resource{URN: u, ID: tc.id, Inputs: tree(t, tc.written), Outputs: tree(t, tc.outputs)}
			stored.Outputs["__inputs"] = stored.Inputs.Value().Secret()
			for _, from := range []string{"upstream's state", "our export"} {
				old, err := d.Adopt(t.Context(), stored, nil, nil)
				must(t, err)
				checked, err := through.Check(t.Context(), provider.CheckRequest{URN: u, Inputs: g.Inputs, Old: &old, Suffix: "fffffff"})
				must(t, err)
				diff, err := through.Plan(t.Context(), provider.PlanRequest{URN: u, Old: &old, New: &checked.Object, Effort: provider.ChangesOnly})
				if err != nil || len(diff.Changes) > 0 || checked.ID != tc.id || checked.Identity != old.Identity || old.Inputs.Value().HasSecret() {
					t.Errorf("from %s: %v, %v, id %s, identity %s, adopted as %+v", from, diff.Changes, err, checked.ID, checked.Identity, old)
				}
				stored, err = d.Export(u, old)
				must(t, err)
			}
		})
	}
}
