package estate

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestLaterCodeRefersToEarlier(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	subnet := func(name string) adopt.Found {
		w.call("POST", computeAPI+"regions/us-central1/subnetworks",
			`{"name":"sub-`+name+`","network":"global/networks/web","ipCidrRange":"10.0.`+name+`.0/24"}`)
		return object("sub-"+name, "compute/v1:Subnetwork", "projects/acme/regions/us-central1/subnetworks/sub-"+name, "net")
	}
	elsewhere := func(name string) adopt.Found {
		w.call("PUT", topicsAPI+"other/topics/"+name, `{}`)
		found := object(name, "pubsub/v1:Topic", "projects/other/topics/"+name)
		found.Provider = "other"
		return found
	}
	adoptAll := func(objects ...adopt.Found) adopt.Report {
		found := inAcme(objects...)
		found.Providers = []adopt.Provider{{Name: "other", Package: "google-native", Settings: value.Object{"project": value.String("other")}}}
		report, err := w.adopt(found)
		if err != nil || len(report.LeftOut) > 0 {
			t.Fatalf("got %v, and left out are %v", err, report.LeftOut)
		}
		return report
	}
	w.call("POST", computeAPI+"global/networks", `{"name":"web","autoCreateSubnetworks":false}`)
	first := elsewhere("first")
	adoptAll(object("web", "compute/v1:Network", "projects/acme/global/networks/web", "net"), first)

	second := elsewhere("second")
	second.DependsOn = []string{"first"}
	w.matchesGolden("later", adoptAll(subnet("1"), first, second).Files)

	// Now the place for a new call lies before the earlier ones.
	w.write("main.go", "package main\n\nimport (\n\t\"errors\"\n\n\t\"github.com/purlin-iac/purlin\"\n)\n\n"+
		"func main() {\n\tpurlin.Run(func(ctx *purlin.Context) error {\n\t\treturn errors.Join(adopted(ctx), adopted2(ctx))\n\t})\n}\n")
	if report := adoptAll(subnet("2")); len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "literals") {
		t.Errorf("the warnings are %q", report.Warnings)
	}
	if got := w.apply(plan.Destroy); got.Delete < 5 {
		t.Errorf("destroy did %+v", got)
	}
}

func TestSecretThatIsAlsoAName(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const grant = `{"policy":{"bindings":[{"role":"roles/viewer","members":["group:web@example.com"]}]}}`
	var objects []adopt.Found
	for name, encoded := range map[string]string{"prod": "cHJvZA==", "sample": "c2FtcGxl", "sample-1": "c2FtcGxlLTE="} {
		w.call("POST", secretsAPI+"?secretId="+name, `{"replication":{"automatic":{}},"annotations":{"db-password":"`+name+`"}}`)
		w.call("POST", secretsAPI+"/"+name+":addVersion", `{"payload":{"data":"`+encoded+`"}}`)
		w.call("POST", secretsAPI+"/"+name+":setIamPolicy", grant)
		id := "projects/acme/secrets/" + name
		member := object(name+"-viewer", "secretmanager/v1:SecretIamMember", id+" roles/viewer group:web@example.com")
		member.Sensitive = value.Object{"secret_id": value.String(name).Secret(), "role": value.String("roles/viewer").Secret()}
		objects = append(objects, object(name, "secretmanager/v1:Secret", id), member,
			object(name+"-first", "secretmanager/v1:SecretVersion", id+"/versions/1"))
	}
	report, err := w.adopt(inAcme(objects...))
	must(t, err)
	code := w.files()["secretmanager.go"]
	if len(report.LeftOut) > 0 || strings.Contains(code, "projects/acme/secrets") || strings.Count(code, "RequireSecretConfig") != 6 {
		t.Errorf("left out are %v, and the code is\n%s", report.LeftOut, code)
	}
}

func TestMissingArgumentsCostNoBuild(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.call("PUT", topicsAPI+"acme/topics/events", `{}`)
	w.call("PUT", topicsAPI+"acme/subscriptions/readers", `{"topic":"projects/acme/topics/events"}`)
	objects := []adopt.Found{topic("events")}
	for _, name := range []string{"one", "two", "three"} {
		w.call("PUT", topicsAPI+"acme/snapshots/"+name, `{"subscription":"projects/acme/subscriptions/readers"}`)
		objects = append(objects, object(name, "pubsub/v1:Snapshot", "projects/acme/snapshots/"+name))
	}
	report, err := w.adopt(inAcme(objects...))
	must(t, err)
	if len(report.LeftOut) != 3 || !strings.Contains(report.LeftOut[2].Reason, "subscription: this argument is required") {
		t.Errorf("left out are %v", report.LeftOut)
	}
	if reads := len(w.google.Requests()); reads != len(objects)+1 {
		t.Errorf("it made %d reads, where one trial needs %d", reads, len(objects)+1)
	}
}

func TestAlikeFaultsShareATry(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var objects []adopt.Found
	for _, name := range []string{"one", "two", "three", "four"} {
		w.call("PUT", topicsAPI+"acme/topics/"+name, `{}`)
		found := topic(name)
		found.Inputs = value.Object{"topicId": value.String(name).Secret()}
		objects = append(objects, found)
	}
	report, err := w.adopt(inAcme(objects...))
	must(t, err)
	for _, left := range report.LeftOut {
		if left.Reason != report.LeftOut[0].Reason || !strings.Contains(left.Reason, "it is secret") {
			t.Errorf("%s is left out because %q", left.Address, left.Reason)
		}
	}
	// Each is read once to be found, and once by each of two trials: with its defaults left out, and as it was read.
	if reads := len(w.google.Requests()); len(report.LeftOut) != len(objects) || reads > 3*len(objects) {
		t.Errorf("left out are %v, after %d reads", report.LeftOut, reads)
	}
}
