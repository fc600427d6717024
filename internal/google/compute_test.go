package google_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const reservationURL = zonal + "/reservations/r"

func emulated(t *testing.T) *world {
	return serve(t, googletest.Emulator(t, emulator.Options{}))
}

func reservation(count int, more ...string) string {
	return fmt.Sprintf(`{"name":"r","specificReservation":{"count":%d,"instanceProperties":{"machineType":"n2-standard-4"}}%s}`,
		count, strings.Join(slices.Insert(more, 0, ""), ","))
}

func sharedWith(projects ...string) string {
	var entries []string
	for _, p := range projects {
		entries = append(entries, fmt.Sprintf(`%q:{"projectId":%[1]q}`, p))
	}
	return `"shareSettings":{"shareType":"SPECIFIC_PROJECTS","projectMap":{` + strings.Join(entries, ",") + `}}`
}

func (w *world) number(project string) string {
	return w.server("GET", "/cloudresourcemanager.googleapis.com/v1/projects/"+project, "").Get("projectNumber").Text()
}

func TestReservationResizes(t *testing.T) {
	w := emulated(t)
	r := w.declare(reservationType, "capacity").up(reservation(2))
	w.wantWrites(`POST /reservations {"name":"r","specificReservation":{"count":"2","instanceProperties":{"machineType":"n2-standard-4"}}}`)

	outOfStock := true
	w.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodPost && outOfStock {
			return ok(`{"status":"DONE","httpErrorStatusCode":503,"error":{"errors":[{"code":"ZONE_RESOURCE_POOL_EXHAUSTED",` +
				`"message":"no stock"}]}}`)
		} else if c.path == reservationURL {
			return edit(pass(c), "specificReservation.inUseCount", value.String("1"))
		}
		return pass(c)
	})
	r.wantPlan(reservation(2))
	r.wantPlan(reservation(3), "specificReservation.count")
	wantError(t, r.try(reservation(3)), "no stock")
	wantJSON(t, w.server("GET", reservationURL, "").Get("specificReservation", "count"), `"2"`)
	r.wantPlan(reservation(3), "specificReservation.count")

	outOfStock = false
	r.up(reservation(3))
	w.wantWrites(`POST /reservations/r/resize {"specificSkuCount":"3"}`, `POST /reservations/r/resize {"specificSkuCount":"3"}`)
	wantJSON(t, w.server("GET", reservationURL, "").Get("specificReservation", "count"), `"3"`)
}

func TestReservationPlans(t *testing.T) {
	r := emulated(t).declare(reservationType, "capacity").up(reservation(2))
	for inputs, want := range map[string]string{
		reservation(2, `"project":"other-project"`):                    "project!",
		reservation(2, `"zone":"us-central1-b"`):                       "zone!",
		reservation(2, `"zone":{"$unknown":true}`):                     "zone!",
		reservation(2, `"specificReservationRequired":true`):           "specificReservationRequired!",
		strings.Replace(reservation(2), `"r"`, `"s"`, 1):               "name!",
		strings.Replace(reservation(2), "standard-4", "standard-8", 1): "specificReservation.instanceProperties.machineType!",
	} {
		if diff := r.wantPlan(inputs, want); len(diff.Warnings) != 1 || !strings.Contains(diff.Warnings[0], "capacity is at stake") {
			t.Errorf("%s: warned %q", want, diff.Warnings)
		}
	}
	r.wantPlan(reservation(2, `"specificReservationRequired":false`, `"shareSettings":{"shareType":"LOCAL"}`,
		`"requestId":"7c9e6679-7425-40de-944b-e07fc1f90ae7"`))
	_, err := r.diff(reservation(2, `"description":"new"`))
	wantError(t, err, "description: compute/alpha offers no known way to change it")

	resized := must(r.check(reservation(3)))(t).Object
	outputs := must(r.Plan(t.Context(), provider.PlanRequest{URN: r.urn, Old: r.state, New: &resized}))(t).Outputs
	wantJSON(t, value.List(outputs["name"], outputs["status"], outputs.Get("specificReservation", "count"),
		outputs.Get("specificReservation", "assuredCount")),
		`["r",null,"3","[unknown]"]`)
}

func TestReservationSharing(t *testing.T) {
	w := emulated(t)
	r := w.declare(reservationType, "capacity").up(reservation(1, sharedWith("project-x")))
	x, y, z := w.number("project-x"), w.number("project-y"), w.number("project-z")
	shared := func() []string {
		return w.server("GET", reservationURL, "").Get("shareSettings", "projectMap").Fields().Keys()
	}
	r.wantPlan(reservation(1, sharedWith(x)))
	w.writes()

	r.up(reservation(1, sharedWith("project-y")))
	w.wantWrites(
		`PATCH /reservations/r?paths=shareSettings.projectMap.project-y {"name":"r",`+
			`"shareSettings":{"projectMap":{"project-y":{"projectId":"project-y"}},"shareType":"SPECIFIC_PROJECTS"}}`,
		`PATCH /reservations/r?paths=shareSettings.projectMap.`+x+` {"name":"r"}`)

	w.server("PATCH", reservationURL+"?paths=shareSettings.projectMap."+z, `{"name":"r",`+sharedWith(z)+`}`)
	r.wantPlan(reservation(1, sharedWith("project-y")), "shareSettings.projectMap."+z)
	if r.up(reservation(1, sharedWith("project-y"))); !slices.Equal(shared(), []string{y}) {
		t.Errorf("it is shared with %v, want %s", shared(), y)
	}
	w.writes()
	r.up(reservation(1, sharedWith("project-y"), `"deleteAtTime":"2099-01-01T00:00:00Z"`))
	w.wantWrites(`PATCH /reservations/r?paths=deleteAtTime {"deleteAtTime":"2099-01-01T00:00:00Z","name":"r"}`)
}

func TestRequestIDs(t *testing.T) {
	const own = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	w := emulated(t)
	r := w.declare(reservationType, "capacity")
	r.up(reservation(1, `"requestId":"`+own+`"`)).up(reservation(2, `"requestId":"`+own+`"`)).destroy()
	again := r.mutation(reservation(1, `"requestId":"`+own+`"`))
	again.Replacement = true
	if err := r.perform(t.Context(), again); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{"": true}
	for i, c := range w.writes() {
		id := c.query.Get("requestId")
		if seen[id] || (id == own) != (i == 0) {
			t.Errorf("write %d has the request id %q", i, id)
		}
		seen[id] = true
	}
}

func (w *world) template(name string) *resource {
	return w.declare("compute/alpha:InstanceTemplate", name).up(`{"properties":{"machineType":"n2-standard-4",
		"networkInterfaces":[{"network":"global/networks/default"}],
		"disks":[{"boot":true,"initializeParams":{"sourceImage":"projects/debian-cloud/global/images/family/debian-12"}}]}}`)
}

func group(template *resource, size int) string {
	return fmt.Sprintf(`{"name":"g","baseInstanceName":"g","instanceTemplate":%s,"targetSize":%d}`, template.state.Outputs["selfLink"], size)
}

func TestGroupChangesInPlace(t *testing.T) {
	w := emulated(t)
	first, second := w.template("first"), w.template("second")
	g := w.declare("compute/alpha:InstanceGroupManager", "g").up(group(first, 0))
	w.writes()
	g.wantPlan(group(second, 2), "instanceTemplate", "targetSize")
	g.up(group(second, 2)).up(group(second, 0))
	w.wantWrites(
		`POST /instanceGroupManagers/g/setInstanceTemplate {"instanceTemplate":`+second.state.Outputs["selfLink"].String()+`}`,
		`POST /instanceGroupManagers/g/resize?size=2`, `POST /instanceGroupManagers/g/resize?size=0`)
	first.destroy()
	err := second.try("")
	if wantError(t, err, "used by"); !isFailure(err) {
		t.Errorf("the outcome is known: %v", err)
	}
	second.wantPlan(`{"description":"x","properties":`+second.state.Inputs["properties"].String()+`}`, "description!")
}

func TestAutoscaler(t *testing.T) {
	w := emulated(t)
	g := w.declare("compute/alpha:InstanceGroupManager", "g").up(group(w.template("t"), 0))
	inputs := func(policy string) string {
		return fmt.Sprintf(`{"name":"a","target":%s,"autoscalingPolicy":{%s}}`, g.state.Outputs["selfLink"], policy)
	}
	const limited = `"scaleInControl":{"timeWindowSec":0,"maxScaledInReplicas":{"fixed":0}}`
	w.writes()
	r := w.declare("compute/alpha:Autoscaler", "a").up(inputs(`"minNumReplicas":0,"maxNumReplicas":5,` + limited))
	wantJSON(t, w.writes()[0].body.Get("autoscalingPolicy"),
		`{"maxNumReplicas":5,"minNumReplicas":0,"scaleInControl":{"maxScaledInReplicas":{"fixed":0},"timeWindowSec":0}}`)

	r.up(inputs(`"minNumReplicas":2,"maxNumReplicas":5,` + limited))
	w.writes()
	r.up(inputs(`"minNumReplicas":0,"maxNumReplicas":9`))
	put := w.writes()[0]
	if !strings.HasPrefix(put.String(), "PUT /autoscalers?autoscaler=a {") ||
		put.body.Get("autoscalingPolicy", "minNumReplicas").Text() != "0" || !put.body.Get("selfLink").IsNull() {
		t.Errorf("sent %s", put)
	}
	policy := w.server("GET", zonal+"/autoscalers/a", "").Get("autoscalingPolicy")
	wantJSON(t, value.List(policy.Get("minNumReplicas"), policy.Get("maxNumReplicas"), policy.Get("scaleInControl")), `[0,9,null]`)
	r.wantPlan(strings.Replace(inputs(`"minNumReplicas":0,"maxNumReplicas":9`), "{", `{"zone":"us-central1-b",`, 1), "zone!")

	w.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodPut {
			c.body = c.body.With(value.Keys("autoscalingPolicy", "maxNumReplicas"), value.Int(9))
		}
		return pass(c)
	})
	ignored := inputs(`"minNumReplicas":1,"maxNumReplicas":20`)
	wantError(t, r.try(ignored), "autoscalingPolicy.maxNumReplicas: the service accepted 20, but the field is still 9")
	r.wantPlan(ignored, "autoscalingPolicy.maxNumReplicas")
}

func TestNodeTemplateIsReplaced(t *testing.T) {
	const inputs = `{"region":"us-central1","nodeType":"n2-node-80-640","nodeAffinityLabels":{"workload":%q}}`
	w := emulated(t)
	old := w.declare("compute/beta:NodeTemplate", "tenant").up(fmt.Sprintf(inputs, "batch"))
	old.wantPlan(fmt.Sprintf(inputs, "web"), "nodeAffinityLabels.workload!")
	w.declare("compute/beta:NodeTemplate", "successor").up(fmt.Sprintf(inputs, "web"))
	old.destroy()
	items := w.server("GET", "/compute.googleapis.com/compute/beta/projects/"+project+"/regions/us-central1/nodeTemplates",
		"").Get("items").Items()
	if len(items) != 1 || items[0].Get("nodeAffinityLabels", "workload").Text() != "web" {
		t.Errorf("the server has %v", items)
	}
}

func TestDriftIsShownAndRepaired(t *testing.T) {
	const url = "/compute.googleapis.com/compute/v1/projects/" + project + "/global/firewalls/f"
	const inputs = `{"name":"f","network":"global/networks/net","description":"ours","sourceRanges":["10.0.0.0/8",` +
		`"10.1.0.0/16"],"allowed":[{"IPProtocol":"tcp","ports":["22"]}]}`
	w := emulated(t)
	w.declare("compute/v1:Network",
		"net").up(`{"name":"net","autoCreateSubnetworks":false}`).up(`{"name":"net","autoCreateSubnetworks":false,"mtu":1500}`)
	wantJSON(t, w.writes()[0].body, `{"autoCreateSubnetworks":false,"name":"net"}`)
	r := w.declare("compute/v1:Firewall", "f").up(inputs)
	w.server("PATCH", url, `{"priority":5,"sourceRanges":["10.1.0.0/16","10.0.0.0/8"]}`)
	r.wantPlan(inputs)
	w.server("PATCH", url, `{"description":"theirs","allowed":[{"IPProtocol":"tcp","ports":["23"]}]}`)
	r.wantPlan(inputs, "allowed[0].ports[0]", "description")
	r.up(inputs)
	live := w.server("GET", url, "")
	wantJSON(t, value.List(live.Get("description"), live.Get("priority"), live.Get("allowed")),
		`["ours",5,[{"IPProtocol":"tcp","ports":["22"]}]]`)
	w.server("DELETE", url, "")
	if r.refresh(); r.state != nil {
		t.Errorf("it was deleted, yet the read gave %v", r.state)
	}
}

func TestLabelDrift(t *testing.T) {
	const inputs = `{"name":"d","sizeGb":10,"labels":{"team":"a"}}`
	w := emulated(t)
	r := w.declare("compute/alpha:Disk", "d").up(inputs)
	w.server("POST", zonal+"/disks/d/setLabels",
		`{"labels":{"team":"b","theirs":"x"},"labelFingerprint":`+r.state.Outputs["labelFingerprint"].String()+`}`)
	r.wantPlan(inputs, "labels.team")
	r.up(inputs)
	wantJSON(t, w.server("GET", zonal+"/disks/d", "").Get("labels"), `{"team":"a","theirs":"x"}`)
}

func TestLookup(t *testing.T) {
	inputs := reservation(2, sharedWith("project-x"), `"params":{"resourceManagerTags":{"tagKeys/1":"tagValues/2"}}`)
	w := emulated(t)
	made := w.declare(reservationType, "capacity").up(inputs).state
	r := w.declare(reservationType, "adopted")
	const name = "projects/" + project + "/zones/us-central1-a/reservations/r"
	for _, id := range []string{made.ID, name, "r", "zones/us-central1-a/reservations/r",
		"https://compute.googleapis.com/compute/v1/" + name} {
		r.state = must(r.lookup(id))(t)
		if r.state.ID != made.ID || r.state.Identity != made.Identity {
			t.Errorf("%s: found %v", id, r.state)
		}
		r.wantPlan(r.state.Inputs.Value().String())
	}
	r.state = nil
	like := must(r.check(inputs))(t).Object
	r.state = must(r.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: name, Like: &like}))(t)
	r.wantPlan(inputs)
	_, err := r.lookup("projects/p/global/networks/r")
	wantError(t, err, "projects/PROJECT/zones/ZONE/reservations/ID")

	for _, req := range []provider.PlanRequest{{}, {Effort: provider.Quick}, {Vacating: true}} {
		req.URN, req.New = r.urn, &like
		_, err := r.Plan(t.Context(), req)
		if _, taken := errors.AsType[*provider.ExistsError](err); taken == (req.Effort == provider.Quick || req.Vacating) {
			t.Errorf("effort %v, vacating %v: got %v", req.Effort, req.Vacating, err)
		}
	}
	w.writes()
	r.state = nil
	wantError(t, r.try(inputs), made.ID+" already exists")
	w.wantWrites()
}

func TestNameThatLingersAfterDelete(t *testing.T) {
	w := emulated(t)
	r := w.declare(reservationType, "capacity").up(reservation(1))
	ghost, reads, creates := w.server("GET", reservationURL, "").String(), 0, 0
	w.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodPost {
			creates++
			if creates < 3 {
				return refuse(409, "alreadyExists")
			}
		}
		answer := pass(c)
		if answer.status == http.StatusNotFound && reads < 3 {
			reads++
			return ok(ghost)
		}
		return answer
	})
	if r.destroy(); reads != 3 {
		t.Fatalf("the delete returned after %d of the 3 reads that still showed the object", reads)
	}
	r.up(reservation(2))
}

type noSchemas struct{}

func (noSchemas) Resource(string) (*schema.API, *schema.Resource, error) {
	return nil, nil, errors.New("unknown type")
}

func TestVersionThatLeftTheCatalog(t *testing.T) {
	w := emulated(t)
	r := w.declare(reservationType, "capacity").up(reservation(1))
	w.options.Schemas = noSchemas{}
	w.restart()
	r.destroy()
	wantJSON(t, w.server("GET", reservationURL, ""), "null")
}

func TestShareTypeChangesWithItsProjects(t *testing.T) {
	const link = `"selfLink":"https://www.googleapis.com/compute/alpha/projects/fleet-project/zones/us-central1-a/reservations/r"`
	local := reservation(1, link, `"shareSettings":{"shareType":"LOCAL"}`)
	w := scripted(t, replay(`{"status":"DONE"}`, ``, strings.Replace(local, `:1,`, `:"1",`, 1), reservation(1, link, sharedWith("42")), local))
	r := w.declare(reservationType, "capacity").up(reservation(1))
	w.writes()
	if err := errors.Join(r.try(reservation(1, sharedWith("42"))), r.try(reservation(1))); err != nil {
		t.Fatal(err)
	}
	const patch = `PATCH /reservations/r?paths=shareSettings.projectMap.42&paths=shareSettings.shareType {"name":"r","shareSettings":`
	w.wantWrites(patch+`{"projectMap":{"42":{"projectId":"42"}},"shareType":"SPECIFIC_PROJECTS"}}`, patch+`{"shareType":"LOCAL"}}`)
}

func TestInputOnlyFieldIsComparedWithWhatWasApplied(t *testing.T) {
	const inputs = `{"secretId":"s","replication":{"automatic":{}},"ttl":%q}`
	w := emulated(t)
	r := w.declare("secretmanager/v1:Secret", "s").up(fmt.Sprintf(inputs, "600s"))
	wantJSON(t, w.server("GET", "/secretmanager.googleapis.com/"+r.state.ID, "").Get("ttl"), "null")
	r.wantPlan(fmt.Sprintf(inputs, "900s"), "ttl")
	w.writes()
	r.up(fmt.Sprintf(inputs, "900s"))
	wantJSON(t, w.writes()[0].body.Get("ttl"), `"900s"`)
}
