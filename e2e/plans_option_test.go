package e2e

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func protectionLivesInState(p *project) {
	items := []item{{Kind: "component", Name: "site", Protect: true}, namedBucket("one", ""), namedBucket("two", ""), namedBucket("three", "")}
	items[1].Protect, items[2].Protect, items[3].Parent = true, true, "site"
	p.declares(items...).applies(plan.Summary{Create: 3})

	r := p.declares(namedBucket("new", "")).refuses("--json")
	has(p.t, r.event("plan", "new"), "action", `"create"`)
	for _, name := range []string{"one", "two", "three"} {
		has(p.t, r.event("plan", name), "action", `"delete"`)
		result{t: p.t, stdout: r.event("error", name).String()}.says("protected")
	}
	p.fails("destroy", "--yes").says("protected")
	p.wrote()

	items[0].Protect, items[1].Protect, items[2].Protect = false, false, false
	p.declares(items...).applies(plan.Summary{}).says("Protect is lifted")
	p.does(plan.Summary{Delete: 3}, "destroy", "--yes")
	p.hasBuckets()
}

func runsAreNarrowed(p *project) {
	declare := func(team string) *project {
		user := namedBucket("user", team)
		user.Uses = "base"
		return p.declares(namedBucket("base", team), user, namedBucket("other", team))
	}
	declare("a").refuses("--exclude", "bsae").says(`did you mean "base"`)
	p.applies(plan.Summary{Create: 2}, "--target", "user")
	p.hasBuckets("base", "user")

	r := declare("b").applies(plan.Summary{Create: 1}, "--exclude", "base")
	r.event("skip", "base")
	r.event("skip", "user")
	p.wrote("storage.buckets.insert")

	p.applies(plan.Summary{Update: 1}, "--target", "storage/*:Bucket::user")
	has(p.t, p.bucket("user"), "labels.team", `"b"`)
	has(p.t, p.bucket("base"), "labels.team", `"a"`)

	// What an excluded resource depends on stays with it.
	p.does(plan.Summary{Delete: 1}, "destroy", "--yes", "--exclude", "user")
	p.hasBuckets("base", "user")
	p.ok("state", "check")
}

func optionsAreObeyed(p *project) {
	declare := func(team string) *project {
		return p.declares(
			item{Kind: "bucket", Name: "ignoring", Fixed: "ignoring", Text: team, Ignore: "labels.team", Retain: true},
			item{Kind: "bucket", Name: "replacing", Text: team, ReplaceOn: "labels", After: "ignoring"},
			item{Kind: "template", Name: "first", Text: team, DeleteFirst: true, After: "replacing"})
	}
	declare("a").applies(plan.Summary{Create: 3})
	writes := p.wrote("storage.buckets.insert", "storage.buckets.insert", "compute.nodeTemplates.insert")
	if !strings.Contains(writes[0].Body, "ignoring") {
		p.t.Errorf("DependsOn did not order the creates: %+v", writes)
	}
	declare("b").applies(plan.Summary{Replace: 2}, "--allow-data-loss", "replacing")
	p.wrote("storage.buckets.insert", "compute.nodeTemplates.delete", "compute.nodeTemplates.insert", "storage.buckets.delete")
	p.ok("destroy", "--yes").says("RetainOnDelete keeps")
	has(p.t, p.only("b"), "name", `"ignoring"`, "labels.team", `"a"`)
	p.ok("state", "list").omits("ignoring")
}

func stepsTimeOut(p *project) {
	p = p.apart(p.t, emulator.Options{OpTime: time.Hour})
	p.declares(item{Kind: "network", Name: "slow", Hurry: true}).fails("up", "--yes").says(`"slow"`, "500ms", "Timeout")
}

func providersAreExplicit(p *project) {
	for _, namespace := range []string{"plans-second", "plans-late"} {
		cluster.Do(p.t, "POST", "/api/v1/namespaces", fmt.Sprintf(`{"metadata":{"name":%q}}`, namespace))
	}
	p.env["LATE_KUBECONFIG"] = read(p.t, p.env["KUBECONFIG"])
	items := []item{
		{Kind: "google", Name: "google", Text: "second"}, {Kind: "component", Name: "site", Via: "google"},
		{Kind: "network", Name: "net", Parent: "site"}, {Kind: "subnet", Name: "sub", Uses: "net", Via: "google"},
		{Kind: "cluster", Name: "late", Text: "plans-late", Uses: "sub"}, {Kind: "map", Name: "late map", Fixed: "m", Text: "late", Via: "late"},
	}
	// No cluster is within reach until the subnet exists.
	ambient := p.env["KUBECONFIG"]
	p.env["KUBECONFIG"] = filepath.Join(p.t.TempDir(), "none")
	p.declares(items...).up(plan.Summary{Create: 3})
	if link := p.only("networks").Get("selfLink").Text(); !strings.Contains(link, "/projects/second/") {
		p.t.Errorf("the network is %s", link)
	}
	has(p.t, p.inCluster("plans-late/configmaps/m"), "data.text", `"late"`)

	p.env["KUBECONFIG"] = ambient
	p.declares(append(items, item{Kind: "cluster", Name: "second", Text: "plans-second"}, item{
		Kind: "map", Name: "map", Fixed: "m", Text: "second", Via: "second",
	})...)
	p.applies(plan.Summary{Create: 1})
	has(p.t, p.inCluster("plans-second/configmaps/m"), "data.text", `"second"`)
	p.does(plan.Summary{Delete: 4}, "destroy", "--yes")
	for _, namespace := range []string{"plans-second", "plans-late"} {
		if status, _ := cluster.Do(p.t, "GET", "/api/v1/namespaces/"+namespace+"/configmaps/m", ""); status != 404 {
			p.t.Errorf("the map in %s gives status %d", namespace, status)
		}
	}
}

func randomValuesStay(p *project) {
	drawn := func(keeper string) (id, password string) {
		p.declares(item{Kind: "id", Name: "id", Text: keeper}, item{Kind: "bucket", Name: "b", Uses: "id"},
			item{Kind: "password", Name: "password"}, item{Kind: "secret", Name: "s", Fixed: "random", Uses: "password"})
		r := p.ok("up", "--yes")
		data, err := base64.StdEncoding.DecodeString(p.inCluster("plans/secrets/random").Get("data", "uses").Text())
		must(p.t, err)
		r.omits(string(data))
		return p.only("b").Get("labels", "uses").Text(), string(data)
	}
	id, password := drawn("one")
	if len(id) != 8 || len(password) != 32 {
		p.t.Errorf("the id is %q, and the password has %d characters", id, len(password))
	}
	p.settled()
	if newID, newPassword := drawn("two"); newID == id || newPassword != password {
		p.t.Errorf("a new keeper took the id from %s to %s; the password stayed: %t", id, newID, newPassword == password)
	}
}

func applyKeepsToThePlan(p *project) {
	p.declares(item{Kind: "two-faced bucket", Name: "b"}).refuses().says("labels.team", "the plan did not show")
	p.declares(item{Kind: "id", Name: "id"}, item{Kind: "unplanned bucket", Name: "b"}).refuses().says(`Bucket "b"`, "the plan did not show")
}

func callbacksAreChecked(p *project) {
	items := []item{{Kind: "network", Name: "described", Fixed: "a", Text: "text"}, {Kind: "network", Name: "bare", Fixed: "b"}}
	p.declares(items...).applies(plan.Summary{Create: 2}).says(`"described":"a true text\n"`, `"bare":"b false none\n"`)
	before := p.ok("state", "list").stdout

	line := func(text string) string {
		above, _, _ := strings.Cut(listProgram, text)
		return fmt.Sprintf("main.go:%d", strings.Count(above, "\n")+1)
	}
	p.declares(items[0], item{Kind: "panic", Name: "x", Uses: "described"}).refuses().says("no luck", line(`"no luck"`))
	p.declares(items[0], item{Kind: "bucket in a callback", Name: "x", Uses: "described"}).refuses().says("callback", line("return true, err"))
	mistyped := p.checkout()
	mistyped.edit(`func(string) (bool, error) { panic`, `func(int64) (bool, error) { panic`)
	mistyped.refuses().says("does not compile", line(`"no luck"`))
	if after := p.ok("state", "list").stdout; after != before {
		p.t.Errorf("the state was\n%sand is\n%s", before, after)
	}
}
