package emulator_test

import (
	"slices"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

const secrets = "/secretmanager.googleapis.com/v1/projects/acme/secrets"

func TestIDInQueryAndMask(t *testing.T) {
	c, s := start(t, emulator.Options{}), secrets+"/s"
	c.send("POST "+secrets, "{'replication':{'automatic':{}}}").refused(400, "secretId")
	made := c.send("POST "+secrets+"?secretId=s", "{'replication':{'automatic':{}},'ttl':'60s','labels':{'a':'1','b':'2'}}").ok().
		has("name", "projects/"+emulator.ProjectNumber("acme")+"/secrets/s", "ttl", nil, "replication.automatic", map[string]any{})
	c.get("/secretmanager.googleapis.com/v1/"+made.text("name")).has("etag", made.text("etag"))
	c.send("PATCH "+s, "{'labels':{}}").refused(400, "updateMask")
	c.send("PATCH "+s+"?updateMask=colour", "{}").refused(400, "colour")
	c.send("PATCH "+s+"?updateMask=replication", "{}").refused(400, "replication")
	c.send("PATCH "+s+"?updateMask=labels,expire_time", "{'labels':{'a':'3'},'annotations':{'x':'y'}}").ok().
		has("labels", map[string]string{"a": "3"}, "annotations", nil, "expireTime", nil, "createTime", made.text("createTime"))
	c.send("PATCH "+s+"?updateMask=labels", "{'etag':'"+made.text("etag")+"'}").refused(409, "ABORTED")
	c.send("POST "+s+":addVersion", "{'payload':{'data':'aGk='}}").ok().has("state", "ENABLED")
	c.get(s+"/versions/latest:access").has("payload.data", "aGk=")
	c.send("DELETE "+s, "").ok()
	c.send("GET "+s, "").refused(404, "NOT_FOUND").has("error.errors", nil)
	c.holds("")
}

func TestIDInPathAndWrappers(t *testing.T) {
	c, pubsub := start(t, emulator.Options{}), "/pubsub.googleapis.com/v1/projects/acme"
	c.send("PUT "+pubsub+"/subscriptions/sub", "{'topic':'projects/acme/topics/top'}").refused(404, "topics/top")
	c.send("PUT "+pubsub+"/topics/top", "{}").ok().has("name", "projects/acme/topics/top")
	c.send("PUT "+pubsub+"/topics/top", "{}").refused(409, "ALREADY_EXISTS")
	c.send("PATCH "+pubsub+"/topics/top", "{'topic':{'labels':{'a':'b'}},'updateMask':'labels'}").ok().has("labels.a", "b")
	c.send("PUT "+pubsub+"/subscriptions/sub", "{'topic':'projects/acme/topics/top','retainAckedMessages':false}").ok().
		has("expirationPolicy.ttl", "2678400s", "retainAckedMessages", nil)
	c.get(pubsub+"/topics").has("topics.0.name", "projects/acme/topics/top")

	accounts := "/iam.googleapis.com/v1/projects/acme/serviceAccounts"
	robot := accounts + "/robot-one@acme.iam.gserviceaccount.com"
	c.send("POST "+robot+"/keys", "{}").refused(404, "Unknown service account")
	c.send("POST "+accounts, "{'accountId':'robot-one','serviceAccount':{'displayName':'R'}}").ok().has("email",
		"robot-one@acme.iam.gserviceaccount.com")
	c.send("PATCH "+robot, "{'serviceAccount':{'displayName':'S'},'updateMask':'display_name'}").ok().has("email", nil)
	c.send("POST "+robot+":disable", "{}").ok()
	c.get(robot).has("disabled", true, "displayName", "S")
}

func TestLongRunningOperations(t *testing.T) {
	c, repositories := start(t, emulator.Options{}), "/artifactregistry.googleapis.com/v1/projects/acme/locations/us/repositories"
	first := c.send("POST "+repositories+"?repositoryId=r", "{'format':'DOCKER','mode':'MODE_UNSPECIFIED'}").ok().has("done", nil,
		"response", nil)
	c.poll(first).has("done", true, "response.name", "projects/acme/locations/us/repositories/r", "response.mode", "STANDARD_REPOSITORY")
	c.send("PATCH "+repositories+"/r?updateMask=description", "{'description':'d'}").ok().has("description", "d")
	c.done("DELETE "+repositories+"/r", "")

	keys, key := "/cloudresourcemanager.googleapis.com/v3/tagKeys", "{'parent':'projects/acme','shortName':'env'}"
	name := c.done("POST "+keys, key).has("response.namespacedName", "acme/env").text("response.name")
	c.poll(c.send("POST "+keys, key).ok()).has("done", true, "error.code", 6)
	c.get(keys+"?parent=projects/acme").has("tagKeys.0.name", name, "tagKeys.1", nil)
	c.get(keys+"?parent=projects/other").has("tagKeys", nil)

	c.send("POST /cloudidentity.googleapis.com/v1/groups",
		"{'parent':'customers/c','groupKey':{'id':'g@example.com'},'labels':{'a':''}}").ok().
		has("done", true, "name", nil, "response.parent", "customers/c")

	service := "/serviceusage.googleapis.com/v1/projects/acme/services/run.googleapis.com"
	c.get(service).has("state", "DISABLED")
	c.done("POST "+service+":enable", "{}")
	c.get(service).has("state", "ENABLED")
}

func TestOtherOperationStyles(t *testing.T) {
	c, sql := start(t, emulator.Options{}), "/sqladmin.googleapis.com/sql/v1beta4/projects/acme/instances"
	c.send("POST "+sql+"/db/databases", "{'name':'app'}").refused(404, "instanceDoesNotExist")
	c.done("POST "+sql, "{'name':'db','settings':{'tier':'db-f1-micro'},'rootPassword':'x'}").has("operationType", "CREATE", "targetId", "db")
	c.done("POST "+sql+"/db/databases", "{'name':'app'}")
	c.get(sql+"/db").has("rootPassword", nil, "state", "RUNNABLE")
	c.done("DELETE "+sql+"/db", "")

	clusters := "/container.googleapis.com/v1/projects/acme/locations/us-central1/clusters"
	c.done("POST "+clusters, "{'cluster':{'name':'k'}}")
	c.done("PUT "+clusters+"/k", "{'update':{'desiredLoggingService':'none'}}")
	c.send("PUT "+clusters+"/k", "{'update':{'desiredImageType':'x'}}").refused(501, "desiredImageType")
	c.get(clusters+"/k").has("name", "k", "loggingService", "none", "status", "RUNNING")
	c.done("DELETE "+clusters+"/k", "")

	zones := "/dns.googleapis.com/dns/v1/projects/acme/managedZones"
	c.send("POST "+zones, "{'name':'z','dnsName':'example.com.','description':''}").ok()
	op := c.send("PATCH "+zones+"/z", "{'description':'d'}").ok()
	c.get(zones+"/z/operations/"+op.text("id")).has("status", "done", "zoneContext.newValue.description", "d")
	c.send("POST "+zones+"/z/rrsets", "{'name':'www.example.com.','type':'A','rrdatas':['192.0.2.1']}").ok()
	c.get(zones+"/z/rrsets").has("rrsets.0.type", "NS", "rrsets.1.type", "SOA", "rrsets.2.type", "A")
	c.send("DELETE "+zones+"/z", "").refused(400, "still holds")
	c.send("DELETE "+zones+"/z/rrsets/www.example.com./A", "").ok()
	c.send("DELETE "+zones+"/z", "").ok()

	c.send("POST "+buckets+"?project=acme", "{'name':'logs'}").ok()
	c.get(buckets+"?project=other").has("items", nil)
	c.get("/www.googleapis.com/storage/v1/b?project=acme").has("items.0.name", "logs")
	c.send("PATCH "+buckets+"/logs?ifMetagenerationMatch=2", "{}").refused(412, "conditionNotMet")
	c.send("POST "+buckets+"/logs/o", "{'name':'x'}").refused(400, "wrongUrlForUpload")
	c.send("DELETE "+buckets+"/logs?ifMetagenerationMatch=1", "").refused(204, "")
	c.holds("")
}

func TestPolicies(t *testing.T) {
	c, s := start(t, emulator.Options{}), secrets+"/s"
	set := func(etag, version, binding string) reply {
		return c.send("POST "+s+":setIamPolicy", "{'policy':{'etag':'"+etag+"','version':"+version+",'bindings':[{"+binding+"}]}}")
	}
	const viewer, condition = "'role':'roles/viewer','members':['user:b@example.com','user:a@example.com']",
		",'condition':{'expression':'true'}"
	create := func() { c.send("POST "+secrets+"?secretId=s", "{'replication':{'automatic':{}}}").ok() }
	c.send("GET "+s+":getIamPolicy", "").refused(404, "not found")
	create()
	empty := c.get(s + ":getIamPolicy").text("etag")
	set(empty, "1", "'role':'roles/viewer','members':['nobody']").refused(400, "starts with its type")
	set(empty, "1", viewer+condition).refused(400, "version 3")
	set(empty, "3", viewer+condition).ok().has("bindings.0.members.0", "user:a@example.com")
	set(empty, "3", viewer).refused(409, "ABORTED")
	c.get(s+":getIamPolicy?options.requestedPolicyVersion=3").has("version", 3, "bindings.0.role", "roles/viewer")
	c.get(s+":getIamPolicy").has("version", 1, "bindings.0.condition", nil).refused(200, "roles/viewer_withcond_")
	c.send("POST "+s+":testIamPermissions", "{'permissions':['a.b.c']}").ok().has("permissions.0", "a.b.c")
	c.send("DELETE "+s, "").ok()
	create()
	c.get(s+":getIamPolicy").has("bindings", nil)

	c.send("POST "+buckets+"?project=acme", "{'name':'logs'}").ok()
	c.send("PUT "+buckets+"/logs/iam", "{'bindings':[{"+viewer+"}]}").ok()
	c.get(buckets+"/logs/iam").has("bindings.0.role", "roles/viewer")
	c.send("POST /cloudresourcemanager.googleapis.com/v1/projects/acme:setIamPolicy", "{'policy':{'bindings':[{"+viewer+"}]}}").ok()
	c.send("POST /cloudresourcemanager.googleapis.com/v3/projects/"+emulator.ProjectNumber("acme")+":getIamPolicy",
		"").ok().has("bindings.0.role", "roles/viewer")
}

// newer is a source whose Reservation has one more field than the catalog's.
type newer struct{ part *schema.API }

func (n newer) Resource(token string) (*schema.API, *schema.Resource, error) {
	api, resource, err := catalog.Source().Resource(token)
	if token == n.part.Token("Reservation") {
		api = n.part
	}
	return api, resource, err
}

func TestNewerSchemasOutrankTheCatalog(t *testing.T) {
	api, err := catalog.Load(schema.Google, "compute/alpha")
	if err != nil {
		t.Fatal(err)
	}
	fields := append(slices.Clone(api.Objects["Reservation"].Fields),
		schema.Field{Name: "zzz", Type: schema.Type{Kind: schema.Int, Format: "int64"}})
	part := &schema.API{Package: api.Package, Name: api.Name, Version: api.Version,
		Objects: map[string]*schema.Object{"Reservation": {Fields: fields}}}
	c := start(t, emulator.Options{Schemas: newer{part}})
	c.done("POST "+zone+"/reservations", reservation("r", "'zzz':7,"))
	c.get(zone+"/reservations/r").has("zzz", "7")
	start(t, emulator.Options{}).send("POST "+zone+"/reservations", reservation("r", "'zzz':7,")).refused(400, "zzz")
}

// unheardOf is a source with one API that is not in the catalog.
type unheardOf struct{ api schema.API }

func (u *unheardOf) Added() ([]string, error) { return []string{u.api.Token("Topic")}, nil }

func (u *unheardOf) Resource(string) (*schema.API, *schema.Resource, error) {
	return &u.api, u.api.Resources["Topic"], nil
}

func TestAddedAPIsAreServed(t *testing.T) {
	api, err := catalog.Load(schema.Google, "pubsub/v1")
	if err != nil {
		t.Fatal(err)
	}
	source := &unheardOf{*api}
	source.api.Name, source.api.RootURL = "novel", "https://novel.googleapis.com/"
	start(t, emulator.Options{Schemas: source}).send("PUT /novel.googleapis.com/v1/projects/acme/topics/news", "{}").ok().has("name",
		"projects/acme/topics/news")
}

func TestOneOperationForAParent(t *testing.T) {
	c, sql := start(t, emulator.Options{OpTime: time.Minute}), "/sqladmin.googleapis.com/v1/projects/acme/instances"
	c.send("POST "+sql, "{'name':'db','settings':{'tier':'db-f1-micro'}}").ok()
	c.now = c.now.Add(time.Minute)
	c.send("POST "+sql+"/db/databases", "{'name':'one'}").ok()
	c.send("POST "+sql+"/db/databases", "{'name':'two'}").refused(409, "operationInProgress")
	c.now = c.now.Add(time.Minute)
	c.send("POST "+sql+"/db/databases", "{'name':'two'}").ok()
}

func TestValidateOnlyChangesNothing(t *testing.T) {
	c := start(t, emulator.Options{OpTime: time.Minute})
	c.send("POST /run.googleapis.com/v2/projects/acme/locations/us-central1/jobs?jobId=j&validateOnly=true",
		"{'template':{'template':{'containers':[{'image':'i'}]}}}").
		ok().has("done", true, "response.template.template.timeout", "600s")
	c.holds("")
}
