package google_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const connector = `{"connectorId":"c","location":"l","maxInstances":3}`

// inStates serves a connector whose operations end at once, and whose reads then show the states in turn.
func inStates(states *[]string) func(call) reply {
	size := ""
	return func(c call) reply {
		if c.verb != http.MethodGet {
			size = c.body.Get("maxInstances").Text()
			return ok(`{"name":"operations/o","done":true}`)
		}
		if size == "" {
			return refuse(http.StatusNotFound, "notFound")
		}
		state := (*states)[0]
		if len(*states) > 1 {
			*states = (*states)[1:]
		}
		return ok(`{"maxInstances":` + size + `,"state":"` + state + `"}`)
	}
}

func TestAWriteWaitsForItsState(t *testing.T) {
	states := []string{"CREATING", "CREATING", "READY"}
	w := scripted(t, inStates(&states))
	r := w.declare("vpcaccess/v1:Connector", "c")
	wantReady := func(inputs, from string) {
		t.Helper()
		if err := r.try(inputs); err != nil || r.state.Outputs["state"].Text() != "READY" {
			t.Fatalf("got %v and %v", err, r.state)
		}
		if !slices.Contains(w.statuses, "waiting for state to go from "+from+" to READY") {
			t.Errorf("the statuses are %q", w.statuses)
		}
	}
	wantReady(connector, "CREATING")
	states = []string{"READY", "READY", "UPDATING", "UPDATING", "READY"}
	wantReady(strings.Replace(connector, "3", "4", 1), "UPDATING")
}

func TestAFailedStateFailsTheCreateAndKeepsTheObject(t *testing.T) {
	states := []string{"CREATING", "ERROR"}
	r := scripted(t, inStates(&states)).declare("vpcaccess/v1:Connector", "c")
	wantError(t, r.try(connector), "its state is ERROR")
	if r.state == nil || r.state.Problem == "" {
		t.Errorf("state has %v", r.state)
	}
}

func TestAWaitThatIsCutShortNamesTheState(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	states := []string{"CREATING", "CREATING", "CREATING"}
	answer := inStates(&states)
	r := scripted(t, func(c call) reply {
		if len(states) == 1 {
			cancel()
		}
		return answer(c)
	}).declare("vpcaccess/v1:Connector", "c")
	err := r.perform(ctx, r.mutation(connector))
	if wantError(t, err, "from CREATING to READY"); isFailure(err) {
		t.Errorf("the step was closed, although the object exists: %v", err)
	}
}

func TestTheRootPasswordGoesToTheEnginesAdministrator(t *testing.T) {
	for version, query := range map[string]string{
		"MYSQL_8_0": "host=%25&name=root", "POSTGRES_16": "name=postgres", "SQLSERVER_2022_WEB": "name=sqlserver",
	} {
		live := `{"name":"db","databaseVersion":"` + version + `","etag":"of the instance"}`
		w := scripted(t, replay(`{"status":"DONE"}`, ``, live, live))
		inputs := `{"name":"db","databaseVersion":"` + version + `","rootPassword":"one"}`
		w.declare("sqladmin/v1:Instance", "db").up(inputs).up(strings.Replace(inputs, "one", "two", 1))
		sent := w.writes()[1]
		if !strings.Contains(sent.String(), "/instances/db/users?"+query) || sent.body.Get("password").Text() != "two" {
			t.Errorf("%s: sent %s", version, sent)
		}
		if !sent.body.Get("etag").IsNull() {
			t.Errorf("%s: the user got the instance's etag", version)
		}
	}
}

func TestGrowthIsDriftWhereNothingGrowsByItself(t *testing.T) {
	const inputs = `{"name":"db","settings":{"tier":"db-f1-micro","dataDiskSizeGb":10,"storageAutoResize":false}}`
	w := emulated(t)
	r := w.declare("sqladmin/v1:Instance", "db").up(inputs)
	w.meddle("instances/db", map[string]any{"settings.dataDiskSizeGb": "37"})
	_, err := r.diff(inputs)
	wantError(t, err, "it can only rise", "37")
}

func TestAnOpenFirewallThatExistsOnlyWarns(t *testing.T) {
	const open = `{"name":"f","allowed":[{"IPProtocol":"tcp"}]}`
	r := emulated(t).declare("compute/v1:Firewall", "f")
	_, err := r.check(open)
	wantError(t, err, "sourceRanges", "every address")

	r.up(`{"name":"f","allowed":[{"IPProtocol":"tcp"}],"sourceRanges":["0.0.0.0/0"]}`)
	delete(r.state.Inputs, "sourceRanges") // as an earlier release recorded it
	if warnings := must(r.check(open))(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "every address") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestDroppingAColumnFamilyDestroysData(t *testing.T) {
	const table = `{"instanceId":"i","tableId":"t","columnFamilies":{"a":{},"b":{}}}`
	live := `{"columnFamilies":{"a":{},"b":{}}}`
	r := scripted(t, replay(live, ``, live)).declare("bigtableadmin/v2:Table", "t").up(table)
	if lost := r.wantPlan(strings.Replace(table, `,"b":{}`, "", 1), "columnFamilies.b").Destroys; lost == "" {
		t.Error("the plan needs no consent")
	}
	if lost := r.wantPlan(strings.Replace(table, `"b":{}`, `"b":{},"c":{}`, 1), "columnFamilies.c").Destroys; lost != "" {
		t.Errorf("a new family destroys %s", lost)
	}
}
