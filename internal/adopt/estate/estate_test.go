package estate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

const (
	computeAPI = "/compute.googleapis.com/compute/v1/projects/acme/"
	topicsAPI  = "/pubsub.googleapis.com/v1/projects/"
	secretsAPI = "/secretmanager.googleapis.com/v1/projects/acme/secrets"
	robot      = "robot-one@acme.iam.gserviceaccount.com"
	password   = "hunter2-estate"
)

func object(address, token, id string, module ...string) adopt.Found {
	return adopt.Found{Address: address, Name: address, Token: "google-native:" + token, ID: id, Module: module}
}

func topic(name string) adopt.Found {
	return object(name, "pubsub/v1:Topic", "projects/acme/topics/"+name)
}

func inAcme(objects ...adopt.Found) adopt.Estate {
	settings := value.Object{"google-native:project": value.String("acme"), "google-native:region": value.String("us-central1")}
	return adopt.Estate{Origin: "the project acme", Objects: objects, Settings: settings}
}

// shop makes a small estate by hand, in which several objects are called "web".
func (w *world) shop() adopt.Estate {
	w.call("POST", computeAPI+"global/networks", `{"name":"web","autoCreateSubnetworks":false}`)
	w.call("POST", computeAPI+"regions/us-central1/subnetworks", `{"name":"web","network":"global/networks/web","ipCidrRange":"10.0.0.0/24"}`)
	w.call("POST", computeAPI+"global/addresses", `{"name":"front"}`)
	w.call("POST", "/iam.googleapis.com/v1/projects/acme/serviceAccounts", `{"accountId":"robot-one"}`)
	w.call("POST", computeAPI+"global/firewalls", `{"name":"web","network":"global/networks/web","targetTags":["web"],
		"description":"100% \"web\"\n`+"`"+`*/ os.Exit(1)","sourceRanges":["10.0.0.0/8"],"allowed":[{"IPProtocol":"tcp","ports":["80"]}]}`)
	w.call("POST", "/storage.googleapis.com/storage/v1/b?project=acme", `{"name":"acme-assets","labels":{"app":"web"}}`)
	w.call("PUT", "/storage.googleapis.com/storage/v1/b/acme-assets/iam",
		`{"bindings":[{"role":"roles/storage.objectViewer","members":["serviceAccount:`+robot+`"]}]}`)
	w.call("POST", computeAPI+"zones/us-central1-a/instances", `{"name":"web","machineType":"zones/us-central1-a/machineTypes/e2-small",
		"disks":[{"boot":true,"autoDelete":true,"initializeParams":{"sourceImage":"projects/debian-cloud/global/images/family/debian-12"}}],
		"networkInterfaces":[{"subnetwork":"regions/us-central1/subnetworks/web"}],"serviceAccounts":[{"email":"`+robot+`"}],
		"metadata":{"items":[{"key":"db-password","value":"`+password+`"},{"key":"login","value":"login `+password+`"},
		{"key":"startup-script","value":"gsutil cp gs://acme-assets/app gs://acme-assets-old/"}]}}`)
	const grant = `{"policy":{"bindings":[{"role":"roles/viewer","members":["group:web@example.com"]}]}}`
	w.call("POST", computeAPI+"regions/us-central1/subnetworks/web/setIamPolicy", grant)
	w.call("POST", secretsAPI+"?secretId=web", `{"replication":{"automatic":{}}}`)
	w.call("POST", secretsAPI+"/web:addVersion", `{"payload":{"data":"aHVudGVyMi1lc3RhdGU="}}`)
	w.call("POST", secretsAPI+"/web:setIamPolicy", grant)
	w.call("PUT", topicsAPI+"acme/topics/events", `{}`)
	w.call("PUT", topicsAPI+"acme/subscriptions/readers", `{"topic":"projects/acme/topics/events"}`)
	w.call("PUT", topicsAPI+"other/topics/events", `{}`)

	named := func(name string, found adopt.Found) adopt.Found {
		found.Name = name
		return found
	}
	elsewhere := named("events", object("other.events", "pubsub/v1:Topic", "projects/other/topics/events"))
	elsewhere.Provider, elsewhere.DependsOn, elsewhere.Retain = "other", []string{"front", "absent"}, true
	found := inAcme(
		named("web", object("vm", "compute/v1:Instance", "projects/acme/zones/us-central1-a/instances/web")),
		object("readers", "pubsub/v1:Subscription", "projects/acme/subscriptions/readers"),
		named("web", object("wall", "compute/v1:Firewall", "projects/acme/global/firewalls/web", "net", `rules["web"]`)),
		named("web", object("subnet", "compute/v1:Subnetwork", "projects/acme/regions/us-central1/subnetworks/web", "net")),
		named("this", object("network", "compute/v1:Network", "projects/acme/global/networks/web", "net")),
		object("front", "compute/v1:GlobalAddress", "projects/acme/global/addresses/front"),
		object("viewer", "storage/v1:BucketIamMember", "b/acme-assets roles/storage.objectViewer serviceAccount:"+robot),
		object("assets", "storage/v1:Bucket", "b/acme-assets"),
		object("func", "iam/v1:ServiceAccount", "projects/acme/serviceAccounts/"+robot),
		object("users", "compute/v1:SubnetworkIamMember", "projects/acme/regions/us-central1/subnetworks/web roles/viewer group:web@example.com"),
		object("accessors", "secretmanager/v1:SecretIamMember", "projects/acme/secrets/web roles/viewer group:web@example.com"),
		object("first", "secretmanager/v1:SecretVersion", "projects/acme/secrets/web/versions/1"),
		object("login", "secretmanager/v1:Secret", "projects/acme/secrets/web"),
		topic("events"), elsewhere,
	)
	found.Providers = []adopt.Provider{{Name: "other", Package: "google-native", Settings: value.Object{"project": value.String("other")}}}
	found.Outputs = []adopt.Output{
		{Name: "bucket", Value: value.String("acme-assets")},
		{Name: "about", Value: value.Object{"robot": value.String(robot), "size": value.Int(3)}.Value()},
		{Name: "login", Value: value.String("web:" + password)},
	}
	return found
}

func TestProgram(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	found := w.shop()
	report, err := w.adopt(found)
	must(t, err)
	if len(report.LeftOut) > 0 || report.Summary != (plan.Summary{Same: len(found.Objects)}) {
		t.Fatalf("the plan is %+v, and left out are %v", report.Summary, report.LeftOut)
	}
	w.matchesGolden("shop", report.Files)
	before := w.files()
	for name, text := range before {
		if strings.Contains(text, password) {
			t.Errorf("%s holds a secret", name)
		}
	}

	report, err = w.adopt(found)
	must(t, err)
	if len(report.Resources) != len(found.Objects) || report.Resources[0].Imported || !maps.Equal(before, w.files()) {
		t.Errorf("a second run did something: %+v", report)
	}
	// The emulator refuses to delete what is in use.
	if got := w.apply(plan.Destroy); got.Delete < len(found.Objects)-1 {
		t.Errorf("destroy did %+v", got)
	}
}

func TestOnlyWhatIsNewAndWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, name := range []string{"first", "second", "denied", "gone"} {
		w.call("PUT", topicsAPI+"acme/topics/"+name, `{}`)
	}
	_, err := w.adopt(inAcme(topic("first")))
	must(t, err)
	const own = "package main\n\nimport \"github.com/purlin-iac/purlin\"\n\n" +
		"func main() {\n\tpurlin.Run(func(c *purlin.Context) error { // mine\n\t\treturn adopted(c)\n\t})\n}\n"
	w.write("main.go", own)
	edited := w.files()["pubsub.go"] + "\n// An edit.\n"
	w.write("pubsub.go", edited)

	stale, strange, twice := topic("gone"), topic("denied"), topic("second")
	stale.Object = &provider.Object{ID: "projects/acme/topics/never", Inputs: value.Object{
		"project": value.String("acme"), "topicId": value.String("never"),
	}}
	strange.Inputs, twice.Address = value.Object{"colour": value.String("red")}, "twice"
	odd := object("odd", "pubsub/v1:Odd", "x")
	report, err := w.adopt(inAcme(topic("first"), topic("second"), topic("absent"), stale, strange, twice, odd))
	must(t, err)
	reasons := map[string]string{}
	for _, left := range report.LeftOut {
		reasons[left.Address] = left.Reason
	}
	for address, want := range map[string]string{
		"absent": "nothing exists", "gone": "no longer exists", "denied": "colour", "twice": "same object as second", "odd": "Odd",
	} {
		if !strings.Contains(reasons[address], want) {
			t.Errorf("%s is left out because %q, want %q", address, reasons[address], want)
		}
	}
	if len(report.Resources) != 2 || report.Resources[0].Imported || !report.Resources[1].Imported || w.files()["pubsub.go"] != edited {
		t.Errorf("the report is %+v, and pubsub.go is\n%s", report.Resources, w.files()["pubsub.go"])
	}
	w.matchesGolden("again", report.Files)
}

func TestNothingIsKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.call("PUT", topicsAPI+"acme/topics/events", `{"labels":{"db-password":"`+password+`"}}`)
	const head = "package main\n\nimport \"github.com/purlin-iac/purlin\"\n\n"
	for want, program := range map[string]string{
		"undefined: missing": "func main() { purlin.Run(func(ctx *purlin.Context) error { return missing }) }\n",
		"add this":           "func main() { purlin.Run(func(*purlin.Context) error { return nil }) }\n",
		"not empty": "func main() { purlin.Run(func(ctx *purlin.Context) error {\n" +
			"_, err := purlin.NewRandomID(ctx, \"pending\", nil)\nreturn err }) }\n",
	} {
		w.write("main.go", head+program)
		before := w.files()
		report, err := w.adopt(inAcme(topic("events")))
		if err == nil || !strings.Contains(err.Error(), want) || len(report.Resources)+len(report.Files) > 0 {
			t.Errorf("got %+v and %v, want an error with %q", report, err, want)
		}
		if after := w.files(); !maps.Equal(before, after) {
			t.Errorf("after %q the project has %v", want, slices.Sorted(maps.Keys(after)))
		}
	}
	w.open(func(opened *workspace.Workspace) {
		if _, err := opened.Stack.Load(t.Context()); !errors.Is(err, state.ErrNoStack) {
			t.Errorf("loading the stack: %v", err)
		}
	})
}

func TestManyAreListedAndSplit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var objects []adopt.Found
	for i := range 45 {
		name := fmt.Sprint("net-", i)
		w.call("POST", computeAPI+"global/networks", `{"name":"`+name+`","autoCreateSubnetworks":false}`)
		objects = append(objects, object(name, "compute/v1:Network", "projects/acme/global/networks/"+name))
	}
	objects[44].DependsOn = []string{"net-0", "net-43"}
	report, err := w.adopt(inAcme(objects...))
	must(t, err)
	if calls := len(w.google.Requests()); report.Summary.Same != 45 || calls > 4 {
		t.Errorf("the plan is %+v, after %d calls", report.Summary, calls)
	}
	if code := w.files()["compute.go"]; strings.Count(code, "\nfunc ") != 3 || !strings.Contains(code, "purlin.DependsOn(r.net0, net43)") {
		t.Errorf("the code is not in two parts:\n%s", code)
	}
}

func TestEditsDuringTheQuestionStay(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.call("PUT", topicsAPI+"acme/topics/events", `{}`)
	const edited = "config: {mine: 1}\n"
	declined := errors.New("no")
	w.open(func(opened *workspace.Workspace) {
		_, err := Adopt(t.Context(), opened, inAcme(topic("events")), Options{Command: "adopt", Approve: func(adopt.Report) error {
			w.write("purlin.prod.yaml", edited)
			return declined
		}})
		if files := w.files(); !errors.Is(err, declined) || files["purlin.prod.yaml"] != edited || files["purlin.dev.yaml"] != "" {
			t.Errorf("got %v, and the files %v", err, slices.Sorted(maps.Keys(files)))
		}
	})
}
