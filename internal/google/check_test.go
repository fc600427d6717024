package google_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	reservationType = "compute/alpha:Reservation"
	deploymentType  = "deploymentmanager/alpha:Deployment"
)

func offline(t *testing.T, adjust ...func(*google.Options)) *world {
	return scripted(t, func(c call) reply {
		t.Errorf("unexpected call %s", c)
		return refuse(http.StatusBadRequest, "unexpected")
	}, adjust...)
}

func TestCheckRefusesBadInput(t *testing.T) {
	for _, tc := range []struct{ token, inputs, want string }{
		{reservationType, `{"name":"Big_One"}`, `name: "Big_One" does not match`},
		{reservationType, `{"name":"a/../b"}`, `name: "a/../b" cannot be part`},
		{reservationType, `{"name":{"$secret":"hidden"}}`, `name: it is secret`},
		{reservationType, `{"zone":"a?b"}`, `zone: "a?b" does not match`},
		{reservationType, `{"descrXption":"x"}`, "did you mean description?"},
		{reservationType, `{"specificReservation":{"count":1.5}}`, "specificReservation.count: 1.5 is not an integer"},
		{reservationType, `{"specificReservation":{"count":0}}`, "below the minimum of 1"},
		{reservationType, `{"shareSettings":{"shareType":{"$secret":"hidden"}}}`, `shareSettings.shareType: "[secret]" is not a value`},
		{reservationType, `{"shareSettings":{"projectMap":{"$secret":{"hidden":1}}}}`, `shareSettings.projectMap: "[secret]" is not an object`},
		{reservationType, `{"requestId":"00000000-0000-0000-0000-000000000000"}`, "requestId: "},
		{reservationType, `{"requestId":"again"}`, "not a valid non-zero UUID"},
		{"compute/alpha:Autoscaler", `{"target":"g","autoscalingPolicy":{}}`, "autoscalingPolicy.maxNumReplicas: it is required"},
		{"compute/alpha:Autoscaler", `{"target":"g","autoscalingPolicy":{"maxNumReplicas":3000000000}}`, "fits int32"},
		{"compute/beta:NodeTemplate", `{}`, "region: no region is set"},
		{deploymentType, `{"labels":[{"key":"Team","value":"a"}]}`, "labels[0].key: "},
		{deploymentType, `{"name":"9lives"}`, "name: "},
	} {
		_, err := offline(t).declare(tc.token, "x").check(tc.inputs)
		if wantError(t, err, tc.want, "next: "); strings.Contains(err.Error(), "hidden") {
			t.Errorf("a secret is in %v", err)
		}
	}
}

func TestCheckPutsInputsInWireForm(t *testing.T) {
	checked := must(offline(t).declare(reservationType, "capacity").check(`{
		"zone": "https://www.googleapis.com/compute/v1/projects/p/zones/europe-west1-b", "selfLink": "x", "description": {"$unknown": true},
		"specificReservation": {"count": 2, "inUseCount": "1", "instanceProperties": {"guestAccelerators": [{"acceleratorCount": "4"}]}}}`))(t)
	wantJSON(t, checked.Inputs.Value(), `{"description":"[unknown]","name":"capacity-0a1b2c3","project":"fleet-project",`+
		`"specificReservation":{"count":"2","instanceProperties":{"guestAccelerators":[{"acceleratorCount":4}]}},"zone":"europe-west1-b"}`)
	const link = "https://www.googleapis.com/compute/alpha/projects/fleet-project/zones/europe-west1-b/reservations/capacity-0a1b2c3"
	if checked.ID != link {
		t.Errorf("the id is %s, want %s", checked.ID, link)
	}
}

func TestAutomaticNamesFitTheRule(t *testing.T) {
	for logical, want := range map[string]string{
		"Web Tier/ü":            "web-tier-0a1b2c3",
		"9 lives":               "r-9-lives-0a1b2c3",
		"日本":                    "r-0a1b2c3",
		strings.Repeat("a", 90): strings.Repeat("a", 55) + "-0a1b2c3",
	} {
		checked := must(offline(t).declare("compute/v1:Network", logical).check(`{}`))(t)
		if got := checked.Inputs["name"].Text(); got != want || !checked.AutoNamed {
			t.Errorf("%s: got %s, want %s", logical, got, want)
		}
	}
}

func TestNameStandsForAnIDArgument(t *testing.T) {
	for _, tc := range []struct {
		token, inputs, id string
		warnings          int
	}{
		{"pubsub/v1:Topic", `{"name":"events"}`, "projects/fleet-project/topics/events", 0},
		{"pubsub/v1:Topic", `{"name":"projects/other/topics/events"}`, "projects/other/topics/events", 0},
		{"pubsub/v1:Topic", `{"name":"projects/fleet-project/topics/data","topicId":"data"}`, "projects/fleet-project/topics/data", 0},
		{"pubsub/v1:Topic", `{"name":"metadata","topicId":"data"}`, "projects/fleet-project/topics/data", 1},
		{"run/v2:Service", `{"name":"web","location":"us-east1","template":{}}`, "projects/fleet-project/locations/us-east1/services/web", 0},
	} {
		checked := must(offline(t).declare(tc.token, "x").check(tc.inputs))(t)
		if !strings.HasSuffix(checked.ID, tc.id) || checked.AutoNamed || len(checked.Warnings) != tc.warnings {
			t.Errorf("%s: got %s and the warnings %q, want %s and %d", tc.inputs, checked.ID, checked.Warnings, tc.id, tc.warnings)
		}
	}
}

func TestIdentityAndNeedsIgnoreSpelling(t *testing.T) {
	w := offline(t)
	network := must(w.declare("compute/beta:Network", "n").check(`{"name":"net"}`))(t)
	for _, reference := range []string{
		"net", "global/networks/net", "projects/fleet-project/global/networks/net",
		"https://www.googleapis.com/compute/v1/projects/fleet-project/global/networks/net",
		"https://compute.googleapis.com/compute/alpha/projects/fleet-project/global/networks/net",
		"//compute.googleapis.com/projects/fleet-project/global/networks/net",
	} {
		needs := must(w.declare("compute/v1:Firewall", "f").check(fmt.Sprintf(`{"network":%q,"sourceTags":["a"]}`, reference)))(t).Needs
		if want := (provider.Need{Identity: network.Identity, Bound: true}); !slices.Contains(needs, want) {
			t.Errorf("%s: got %v, want %v", reference, needs, want)
		}
	}
	image := must(w.declare("compute/v1:Disk", "d").check(`{"sourceImage":"global/images/base"}`))(t).Needs
	if want := (provider.Need{Identity: "//compute.googleapis.com/projects/fleet-project/global/images/base"}); !slices.Contains(image, want) {
		t.Errorf("a disk outlives its image: got %v", image)
	}
	ring := must(w.declare("cloudkms/v1:KeyRing", "r").check(`{"keyRingId":"ring","location":"us"}`))(t)
	key := must(w.declare("cloudkms/v1:CryptoKey",
		"k").check(`{"keyRingId":"projects/fleet-project/locations/us/keyRings/ring","location":"us"}`))(t)
	if want := (provider.Need{Identity: ring.Identity, Bound: true}); key.Needs[0] != want {
		t.Errorf("got %v, want %v", key.Needs, want)
	}
}

func TestDefaultProject(t *testing.T) {
	w := offline(t)
	r := w.declare("compute/v1:Network", "n")
	r.state = new(must(r.check(`{}`))(t).Object)
	w.options.Getenv = environment("GOOGLE_CLOUD_PROJECT", "other")
	w.restart()
	if kept := must(r.check(`{}`))(t); kept.Identity != r.state.Identity || len(kept.Warnings) != 1 {
		t.Errorf("a changed environment must move nothing, and say so: %v", kept)
	}
	r.state = new(must(r.check(`{"project":"named"}`))(t).Object)
	kept := must(r.check(`{}`))(t)
	if wantJSON(t, kept.Inputs["project"], `"named"`); kept.Defaults["project"] != "named" {
		t.Errorf("the defaults of the existing object are %v", kept.Defaults)
	}
	w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{Settings: value.Object{"project": value.String("stack")}}))(t)
	wantJSON(t, must(r.check(`{}`))(t).Inputs["project"], `"stack"`)

	w.options.Getenv, r.state = environment(), nil
	w.restart()
	_, err := r.check(`{}`)
	wantError(t, err, "project: no project is set", "GOOGLE_PROJECT")

	w.options.Sandbox = true
	w.restart()
	wantJSON(t, must(r.check(`{}`))(t).Inputs["project"], `"sandbox"`)

	w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{Settings: value.Object{"project": value.Unknown()}}))(t)
	if unknown := must(r.check(`{}`))(t); unknown.Identity != "" || !unknown.Inputs["project"].IsUnknown() {
		t.Errorf("got %v under an unknown project", unknown)
	}
}
