package e2e

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func driftIsShownAndRepaired(p *project) {
	t := p.t
	p.declares(namedBucket("logs", "a")).applies(plan.Summary{Create: 1})

	// An edit to a label also shows the drift that its write will repair. A field that the program never set is left alone.
	must(t, p.google.Edit("b/logs", map[string]any{"storageClass": "NEARLINE", "defaultEventBasedHold": true}))
	r := p.declares(namedBucket("logs", "b")).applies(plan.Summary{Update: 1})
	has(t, r.event("plan", "logs"), "changes",
		`[{"new":"b","old":"a","path":"labels.team"},{"drift":true,"new":"STANDARD","old":"NEARLINE","path":"storageClass"}]`)
	has(t, p.only("b"), "storageClass", `"STANDARD"`, "labels.team", `"b"`, "defaultEventBasedHold", "true")

	must(t, p.google.Edit("b/logs", map[string]any{"labels.team": "by-hand"}))
	p.google.ClearRequests()
	p.exits(2, "preview", "--expect-no-changes").says("labels.team", `"by-hand"`, "drift")
	p.does(plan.Summary{Update: 1}, "refresh", "--yes")
	p.ok("state", "show", "logs").says("by-hand")
	p.does(plan.Summary{}, "refresh", "--yes")
	p.wrote()

	must(t, p.google.Remove("b/logs"))
	p.refuses().says("it has vanished")
	has(t, p.applies(plan.Summary{Create: 1}, "--allow-data-loss", "logs").event("plan", "logs"), "vanished", "true")
	has(t, p.only("b"), "labels.team", `"b"`)
	p.settled()
}

func stateIsTrusted(p *project) {
	p.declares(namedBucket("edited", "a"), namedBucket("drifted", "a")).applies(plan.Summary{Create: 2})
	for _, name := range []string{"b/edited", "b/drifted"} {
		must(p.t, p.google.Edit(name, map[string]any{"storageClass": "NEARLINE"}))
	}
	r := p.declares(namedBucket("edited", "b"), namedBucket("drifted", "a")).applies(plan.Summary{Update: 1}, "--trust-state")
	has(p.t, r.event("plan", "edited"), "changes[1].drift", "true")
	has(p.t, p.bucket("edited"), "storageClass", `"STANDARD"`)
	has(p.t, p.bucket("drifted"), "storageClass", `"NEARLINE"`)
	if slices.ContainsFunc(p.google.Requests(), func(r emulator.Request) bool { return !strings.HasSuffix(r.Path, "/b/edited") }) {
		p.t.Errorf("more than the edited bucket was asked for: %+v", p.google.Requests())
	}
}

func clusterDriftIsRepaired(p *project) {
	const maps = "/api/v1/namespaces/plans/configmaps/"
	p.declares(item{Kind: "map", Name: "edited", Fixed: "edited", Text: "a"}, item{Kind: "map", Name: "deleted", Fixed: "deleted", Text: "a"})
	p.applies(plan.Summary{Create: 2})
	cluster.Do(p.t, "PATCH", maps+"edited?fieldManager=kubectl-edit", `{"data":{"text":"by hand","theirs":"kept"}}`)
	cluster.Do(p.t, "DELETE", maps+"deleted", "")
	has(p.t, p.applies(plan.Summary{Create: 1, Update: 1}).event("plan", "edited"), "changes[0].path",
		`"data.text"`, "changes[0].drift", "true")
	has(p.t, p.inCluster("plans/configmaps/edited"), "data", `{"text":"a","theirs":"kept"}`)
	has(p.t, p.inCluster("plans/configmaps/deleted"), "data.text", `"a"`)
}

func dependentsMakeWay(p *project) {
	declare := func(text string) *project {
		return p.declares(item{Kind: "network", Name: "net", Fixed: "net", Text: text, ReplaceOn: "description"},
			item{Kind: "subnet", Name: "sub", Fixed: "sub", Uses: "net"},
			item{Kind: "bucket", Name: "bystander", After: "net"})
	}
	declare("one").applies(plan.Summary{Create: 3})
	r := declare("two").applies(plan.Summary{Replace: 2})
	has(p.t, r.event("plan", "net"), "deleteFirst", "true", "changes[0].path", `"description"`, "changes[0].replace", "true")
	has(p.t, r.event("plan", "sub"), "makesWayFor", r.event("plan", "net").Get("urn").String())
	p.wrote("compute.subnetworks.delete", "compute.networks.delete", "compute.networks.insert", "compute.subnetworks.insert")
	has(p.t, p.only("networks"), "description", `"two"`)
	p.settled()
}

func templateIsSwapped(p *project) {
	declare := func(fixed, text string) *project {
		return p.declares(item{Kind: "template", Name: "t", Fixed: fixed, Text: text}, item{Kind: "group", Name: "g", Uses: "t"})
	}
	declare("", "one").applies(plan.Summary{Create: 2})
	declare("", "two").applies(plan.Summary{Replace: 1, Update: 1})
	p.wrote("compute.nodeTemplates.insert", "compute.nodeGroups.setNodeTemplate", "compute.nodeTemplates.delete")
	template := p.only("nodeTemplates")
	has(p.t, p.only("nodeGroups"), "nodeTemplate", template.Get("selfLink").String())

	// With its name fixed the group cannot be repointed, and the plan says what that costs.
	declare(template.Get("name").Text(), "three").ok("preview").
		says("the old one is deleted first", `cannot stay while compute/v1:NodeTemplate "t"`, "2 to replace")
}

func movesWriteNothing(p *project) {
	items := []item{{Kind: "network", Name: "net", Fixed: "net"}, {Kind: "subnet", Name: "sub", Fixed: "sub", Uses: "net"},
		namedBucket("logs", "a"), {Kind: "map", Name: "map", Fixed: "moved"}}
	p.declares(items...).applies(plan.Summary{Create: 4})
	version := p.inCluster("plans/configmaps/moved").Get("metadata", "resourceVersion").String()
	moves := func(names ...string) {
		p.t.Helper()
		r := p.applies(plan.Summary{})
		p.wrote()
		for _, name := range names {
			if r.event("plan", name).Get("movedFrom").IsNull() {
				p.t.Errorf("%s is not shown as a move:\n%s", name, r.stdout)
			}
		}
	}
	items[0].Kind, items[2].Name, items[3].Name = "beta network", "renamed", "renamed map"
	p.declares(items...)
	moves("net", "renamed", "renamed map")

	for i := range items {
		items[i].Parent = "site"
	}
	p.declares(append([]item{{Kind: "component", Name: "site"}}, items...)...)
	moves("net", "sub", "renamed", "renamed map")
	has(p.t, p.inCluster("plans/configmaps/moved"), "metadata.resourceVersion", version)
	p.settled()
	p.does(plan.Summary{Delete: 4}, "destroy", "--yes")
}

func aliasesKeepObjects(p *project) {
	p.declares(item{Kind: "bucket", Name: "old"}).applies(plan.Summary{Create: 1})
	p.declares(item{Kind: "bucket", Name: "new"}).does(plan.Summary{Create: 1, Delete: 1}, "preview").
		says("Aliases", `looks like storage/v1:Bucket \"old\"`)
	p.declares(item{Kind: "component", Name: "site"}, item{Kind: "bucket", Name: "new", Parent: "site", Was: "old", Moved: true}).
		applies(plan.Summary{})
	p.wrote()
	p.declares(item{Kind: "component", Name: "site"}, item{Kind: "bucket", Name: "new", Parent: "site"}).settled()
}

func nothingIsTakenOver(p *project) {
	for _, name := range []string{"by-option", "by-command"} {
		p.makeByHand("/storage.googleapis.com/storage/v1/b?project=acme", `{"name":"`+name+`","labels":{"team":"theirs"}}`)
	}
	cluster.Do(p.t, "POST", "/api/v1/namespaces/plans/configmaps", `{"metadata":{"name":"theirs"},"data":{"text":"theirs"}}`)
	items := []item{
		namedBucket("by-option", "ours"), namedBucket("by-command", "ours"), {Kind: "map", Name: "map", Fixed: "theirs", Text: "ours"},
	}
	p.google.ClearRequests()
	r := p.declares(items...).fails("preview", "--json")
	p.wrote()
	p.fails("up", "--yes").says(`"by-option"`, `"by-command"`, `"map"`, "purlin import")
	has(p.t, p.bucket("by-option"), "labels.team", `"theirs"`)
	has(p.t, p.inCluster("plans/configmaps/theirs"), "data.text", `"theirs"`)

	advised := func(name, open, end string) string {
		_, rest, _ := strings.Cut(r.event("error", name).Get("next").Text(), open)
		text, _, _ := strings.Cut(rest, end)
		return text
	}
	items[0].Import, items[2].Import = advised("by-option", `purlin.Import("`, `"`), advised("map", `purlin.Import("`, `"`)
	p.ok(strings.Fields(advised("by-command", "`purlin ", "`"))...).says("storage.NewBucket")
	r = p.declares(items...).applies(plan.Summary{Update: 3})
	has(p.t, r.event("plan", "by-option"), "import", "true", "changes", `[{"new":"ours","old":"theirs","path":"labels.team"}]`)
	for _, bucket := range p.objects("b") {
		has(p.t, bucket, "labels.team", `"ours"`)
	}
	has(p.t, p.inCluster("plans/configmaps/theirs"), "data.text", `"ours"`)
	p.settled()
}
