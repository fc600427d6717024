package emulator_test

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestUploads(t *testing.T) {
	const bucket, upload = "/storage.googleapis.com/storage/v1/b/site", "POST /storage.googleapis.com/upload/storage/v1/b/site/o?"
	c := start(t, emulator.Options{})
	c.send(upload+"uploadType=resumable&name=a", "").refused(404, "bucket")
	c.send("POST /storage.googleapis.com/storage/v1/b?project=acme", "{'name':'site'}").ok()
	first := c.send(upload+"uploadType=media&name=a/b&ifGenerationMatch=0", "hello").ok().
		has("size", "5", "md5Hash", "XUFAKrxLKna5cZ2REBfFkg==", "crc32c", "mnG7TA==")
	c.send(upload+"uploadType=media&name=a/b&ifGenerationMatch=0", "x").refused(412, "generation")
	c.send(upload+"uploadType=multipart", "no parts").refused(400, "multipart")
	c.send(upload+"uploadType=media&name=a/b", "world").ok()
	c.send("GET "+bucket+"/o/a%2Fb?generation="+first.text("generation"), "").refused(404, "")
	c.get(c.get(bucket+"/o/a%2Fb").text("mediaLink")).refused(200, "world")

	session := c.send(upload+"uploadType=resumable", "{'name':'big'}").ok().header.Get("Location")
	for _, step := range []struct {
		contentRange, chunk string
		status              int
		received            string
	}{
		{"bytes 0-2/*", "abc", 308, "bytes=0-2"},
		{"bytes 4-5/*", "ef", 400, ""},
		{"bytes 3-9/*", "de", 400, ""},
		{"bytes */*", "", 308, "bytes=0-2"},
		{"bytes 2-4/5", "cde", 200, ""},
		{"bytes */5", "", 200, ""},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest("PUT", session, strings.NewReader(step.chunk))
		r.Header.Set("Content-Range", step.contentRange)
		if c.ServeHTTP(w, r); w.Code != step.status || w.Header().Get("Range") != step.received {
			t.Errorf("%s: got %d %q %s", step.contentRange, w.Code, w.Header().Get("Range"), w.Body)
		}
	}
	c.get(bucket+"/o/big?alt=media").refused(200, "abcde")
	c.get(bucket+"/o?delimiter=/&maxResults=1").has("prefixes", []string{"a/"}, "items", nil)
	c.holds("site a%2Fb big")

	for _, name := range []string{"a%2Fb", "a%252Fb"} { // each only looks like the one before
		object := c.send(upload+"uploadType=media&ifGenerationMatch=0&name="+url.QueryEscape(name), name).ok().has("name", name)
		c.get(object.text("mediaLink")).refused(200, name)
	}
}

func TestDNSChanges(t *testing.T) {
	const zones, zone = "/dns.googleapis.com/dns/v1/projects/acme/managedZones", "/dns.googleapis.com/dns/v1/projects/acme/managedZones/z"
	record := func(ip string) string {
		return "[{'name':'w.example.com.','type':'A','ttl':60,'rrdatas':['" + ip + "']}]"
	}
	c := start(t, emulator.Options{})
	c.send("POST "+zones, "{'name':'z','dnsName':'example.com.','description':'z'}").ok()
	change := func(body string) reply { return c.send("POST "+zone+"/changes", "{"+body+"}") }
	change("'additions':"+record("192.0.2.1")).ok().has("status", "pending", "id", "1")
	c.get(zone+"/changes/1").has("status", "done")
	change("'additions':"+record("192.0.2.2")).refused(409, "")
	change("'deletions':"+record("192.0.2.2")).refused(412, "rrdatas")
	change("'deletions':"+record("192.0.2.1")+",'additions':[{'name':'x.example.com.'}]").refused(400, "type")
	change("'deletions':" + record("192.0.2.1") + ",'additions':" + record("192.0.2.2")).ok()
	c.get(zone+"/rrsets/w.example.com./A").has("rrdatas.0", "192.0.2.2")
	change("'deletions':["+c.get(zone+"/rrsets/example.com./NS").raw+"]").refused(400, "must keep")
	change("'deletions':" + record("192.0.2.2")).ok()
	c.send("DELETE "+zone, "").ok()
	c.holds("")
}

func TestSecretVersions(t *testing.T) {
	const secrets = "/secretmanager.googleapis.com/v1/projects/acme/secrets"
	c := start(t, emulator.Options{})
	c.send("POST "+secrets+"?secretId=s", "{'replication':{'automatic':{}}}").ok()
	c.send("POST "+secrets+"/s:addVersion", "{'payload':{'data':'aGVsbG8=','dataCrc32c':1}}").refused(400, "checksum")
	c.send("POST "+secrets+"/s:addVersion", "{'payload':{'data':'aGVsbG8=','dataCrc32c':2591144780}}").ok()
	c.get(secrets+"/s/versions/latest:access").has("payload.data", "aGVsbG8=", "payload.dataCrc32c", "2591144780")
	c.send("POST "+secrets+"/s/versions/1:destroy", "{}").ok()
	c.get(secrets+"/s/versions/latest").has("state", "DESTROYED")
	c.send("POST "+secrets+"/s/versions/1:enable", "{}").refused(400, "DESTROYED")
	c.send("GET "+secrets+"/s/versions/1:access", "").refused(400, "DESTROYED")
}

func TestOnlyTheCreateHasThePrivateKey(t *testing.T) {
	const iam, email = "/iam.googleapis.com/v1/", "robot1@acme.iam.gserviceaccount.com"
	c := start(t, emulator.Options{})
	c.send("POST "+iam+"projects/acme/serviceAccounts", "{'accountId':'robot1'}").ok()
	key := c.send("POST "+iam+"projects/-/serviceAccounts/"+email+"/keys", "{}").ok()
	data, _ := base64.StdEncoding.DecodeString(key.text("privateKeyData"))
	var file map[string]string
	if err := json.Unmarshal(data, &file); err != nil || file["client_email"] != email || strings.HasPrefix(file["token_uri"], "https:") {
		t.Fatalf("the key file is %s: %v", data, err)
	}
	block, _ := pem.Decode([]byte(file["private_key"]))
	if _, err := x509.ParsePKCS8PrivateKey(block.Bytes); err != nil {
		t.Error(err)
	}
	c.get(iam+key.text("name")).has("privateKeyData", nil, "keyType", "USER_MANAGED")
	c.get(iam+"projects/acme/serviceAccounts/"+email+"/keys").has("keys.0.name", key.text("name"), "keys.0.privateKeyData", nil)
}

func TestDisabledServices(t *testing.T) {
	const topics, service = "GET /pubsub.googleapis.com/v1/projects/acme/topics", "/services/pubsub.googleapis.com"
	const usage = "POST /serviceusage.googleapis.com/v1/projects/"
	c := start(t, emulator.Options{})
	c.send(topics, "").ok()
	c.send("PUT /_emulator/disabled/pubsub", "").refused(400, "pubsub.googleapis.com")
	c.send("PUT /_emulator/disabled/pubsub.googleapis.com", "").ok()
	c.done(usage+"other"+service+":enable", "{}")
	c.send(topics, "").refused(403, "").has("error.details.0.reason", "SERVICE_DISABLED")
	c.done(usage+emulator.ProjectNumber("acme")+service+":enable", "{}")
	c.send(topics, "").ok()
	c.done(usage+"acme"+service+":disable", "{}")
	c.send(topics, "").refused(403, "SERVICE_DISABLED")
}

func TestClusterPoolsAndUpdates(t *testing.T) {
	const clusters = "/container.googleapis.com/v1/projects/acme/locations/us-central1/clusters"
	c := start(t, emulator.Options{})
	c.done("POST "+clusters, "{'cluster':{'name':'a','initialNodeCount':2}}")
	c.get(clusters+"/a").has("nodePools.0.name", "default-pool", "nodePools.0.initialNodeCount", 2)
	c.done("DELETE "+clusters+"/a/nodePools/default-pool", "")
	c.get(clusters+"/a").has("nodePools", nil)

	c.done("POST "+clusters, "{'cluster':{'name':'b','nodePools':[{'name':'own','initialNodeCount':1}]}}")
	c.get(clusters+"/b/nodePools").has("nodePools.0.name", "own", "nodePools.1", nil)
	update := func(fields string) string { return "{'update':{" + fields + "}}" }
	c.send("PUT "+clusters+"/b", update("'desiredShieldedNodes':{},'desiredMeshCertificates':{}")).refused(400, "one update")
	c.done("PUT "+clusters+"/b", update("'desiredMeshCertificates':{'enableCertificates':true}"))
	c.done("PUT "+clusters+"/b", update("'desiredAddonsConfig':{'httpLoadBalancing':{'disabled':true}}"))
	c.done("PUT "+clusters+"/b", update("'desiredAddonsConfig':{'dnsCacheConfig':{'enabled':true}}"))
	c.get(clusters+"/b").has("meshCertificates.enableCertificates", true,
		"addonsConfig.httpLoadBalancing.disabled", true, "addonsConfig.dnsCacheConfig.enabled", true)
}

func TestAQualifierTellsUsersApart(t *testing.T) {
	const instances = "/sqladmin.googleapis.com/v1/projects/acme/instances"
	c := start(t, emulator.Options{})
	c.done("POST "+instances, "{'name':'db','settings':{'tier':'db-f1-micro'}}")
	c.done("POST "+instances+"/db/users", "{'name':'app','host':'%'}")
	c.done("POST "+instances+"/db/users", "{'name':'app','host':'10.0.0.1'}")
	c.get(instances+"/db/users/app?host=%25").has("host", "%")
	c.done("DELETE "+instances+"/db/users?name=app&host=%25", "")
	c.get(instances+"/db/users/app").has("host", "10.0.0.1")
}

func TestLinksAreEscaped(t *testing.T) {
	const name = "b/site/o/docs%2F100%25%20new%3F.txt"
	c := start(t, emulator.Options{})
	c.send("POST /storage.googleapis.com/storage/v1/b?project=acme", "{'name':'site'}").ok()
	c.send("POST /storage.googleapis.com/upload/storage/v1/b/site/o?name=docs/100%25+new%3F.txt", "x").ok().
		has("selfLink", "https://www.googleapis.com/storage/v1/"+name)
	c.get("/www.googleapis.com/storage/v1/"+name).has("name", "docs/100% new?.txt")
}

func TestGKEListsItsVersions(t *testing.T) {
	c := start(t, emulator.Options{})
	for _, path := range []string{"v1/projects/acme/locations/us-central1/serverConfig",
		"v1beta1/projects/acme/zones/us-central1-a/serverconfig"} {
		c.get("/container.googleapis.com/"+path).
			has("validMasterVersions.0", "1.37.1-gke.100", "validNodeVersions.2", "1.35.3-gke.100", "channels.1.channel", "REGULAR")
	}
}
