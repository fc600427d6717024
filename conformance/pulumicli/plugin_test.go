package pulumicli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	computeAlpha = "/compute.googleapis.com/compute/alpha/"
	reservations = "projects/acme/zones/us-central1-a/reservations"
)

// world is the CLI with our plugin, a stack, and the emulator behind them.
type world struct {
	*CLI
	t      *testing.T
	google *cloudtest.Cloud
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	google := cloudtest.Start(t, emulator.Options{LogSize: 1000})
	w := &world{CLI: New(t).WithYAML().WithPlugin(google.URL), t: t, google: google}
	w.program("")
	w.Run("stack", "init", "dev")
	w.Run("config", "set-all", "--plaintext", "google-native:project=acme", "--plaintext", "google-native:zone=us-central1-a")
	return w
}

func (w *world) program(text string) { w.Write("Pulumi.yaml", "name: shop\nruntime: yaml\n"+text) }

// call goes to the emulator behind the plugin's back.
func (w *world) call(verb, path, body string) string {
	w.t.Helper()
	reply := httptest.NewRecorder()
	w.google.ServeHTTP(reply, httptest.NewRequest(verb, path, strings.NewReader(body)))
	if reply.Code != http.StatusOK {
		w.t.Fatalf("%s %s: %d %s", verb, path, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

// live returns the emulator's objects by collection, of which each may hold one.
func (w *world) live() value.Object {
	w.t.Helper()
	objects, err := w.google.Objects()
	if err != nil {
		w.t.Fatal(err)
	}
	all := value.Object{}
	for _, object := range objects {
		if !all[object.Collection].IsNull() {
			w.t.Fatalf("the emulator has several %s", object.Collection)
		}
		body, _ := json.Marshal(object.Body)
		all[object.Collection], _ = value.ParseJSON(body)
	}
	return all
}

func (w *world) expect(tree value.Object, path, want string) {
	w.t.Helper()
	at, err := value.ParsePath(path)
	if got := tree.At(at).Text(); got != want || err != nil {
		w.t.Errorf("%s is %q, want %q, in %s", path, got, want, tree.Value())
	}
}

func (w *world) parse(text string) value.Object {
	w.t.Helper()
	tree, err := value.ParseJSON([]byte(text))
	if err != nil {
		w.t.Fatalf("%v in %s", err, text)
	}
	return tree.Fields()
}

// stored returns the resources of the stack by name.
func (w *world) stored() value.Object {
	all := value.Object{}
	for _, r := range w.parse(w.Run("stack", "export")).Get("deployment", "resources").Items() {
		urn := r.Get("urn").Text()
		all[urn[strings.LastIndex(urn, "::")+2:]] = r
	}
	return all
}

func (w *world) destroy() {
	w.t.Helper()
	w.Run("destroy", "--yes", "--skip-preview")
	if left := w.live(); len(left) > 0 {
		w.t.Errorf("the destroy left %v", left.Keys())
	}
}

func TestImportRefreshAndDestroy(t *testing.T) {
	w := newWorld(t)
	w.call("POST", computeAlpha+reservations,
		`{"name": "held", "specificReservation": {"count": "2", "instanceProperties": {"machineType": "n2-standard-2"}}}`)
	w.call("PUT", "/pubsub.googleapis.com/v1/projects/acme/topics/events", `{"labels": {"team": "a"}}`)
	id := w.live().Get("reservations", "id").Text()
	w.Write("import.json", `{"resources": [
		{"type": "google-native:compute/alpha:Reservation", "name": "held", "id": "`+reservations+`/held"},
		{"type": "google-native:pubsub/v1:Topic", "name": "events", "id": "events"}]}`)
	w.Run("import", "--yes", "--skip-preview", "--protect=false", "--file", "import.json", "--out", "imported.yaml")
	stored := w.stored()
	w.expect(stored, "held.id", "https://www.googleapis.com/compute/alpha/"+reservations+"/held")
	w.expect(stored, "held.inputs.specificReservation.count", "2")
	w.expect(stored, "events.inputs.topicId", "events")

	// The program that the import wrote must plan nothing.
	code := w.Read("imported.yaml")
	if !strings.Contains(code, "n2-standard-2") {
		t.Fatalf("the import wrote:\n%s", code)
	}
	w.program(code)
	w.Run("preview", "--expect-no-changes")

	w.call("POST", computeAlpha+reservations+"/held/resize", `{"specificSkuCount": "7"}`)
	if err := w.google.Remove("topics/events"); err != nil {
		t.Fatal(err)
	}
	w.Run("refresh", "--yes", "--skip-preview")
	stored = w.stored()
	w.expect(stored, "held.inputs.specificReservation.count", "7")
	w.expect(stored, "events.id", "")

	w.Run("up", "--yes", "--skip-preview")
	w.expect(w.live(), "reservations.specificReservation.count", "2")
	w.expect(w.live(), "reservations.id", id)
	w.expect(w.live(), "topics.labels.team", "a")
	w.destroy()
}

const shop = `
config:
  token: {type: string, secret: true}
resources:
  capacity:
    type: google-native:compute/alpha:Reservation
    properties:
      specificReservation: {count: "COUNT", instanceProperties: {machineType: n2-standard-2}}
  tenant:
    type: google-native:compute/beta:NodeTemplate
    properties: {name: tenant, region: us-central1, nodeType: n1-node-96-624, nodeAffinityLabels: {size: s-COUNT}}
  files:
    type: google-native:storage/v1:Bucket
    properties: {location: US}
  page:
    type: google-native:storage/v1:BucketObject
    properties:
      bucket: ${files.name}
      name: site/index.html
      metadata: {token: "${token}"}
      source: {"fn::fileAsset": index.html}
  readers:
    type: google-native:storage/v1:BucketIamMember
    properties: {name: "${files.name}", role: roles/storage.objectViewer, member: "user:uCOUNT@example.com"}
variables:
  client: {"fn::invoke": {function: "google-native:authorization:getClientConfig"}}
  network: {"fn::invoke": {function: "google-native:compute/v1:getNetwork", arguments: {network: default}}}
outputs:
  count: ${capacity.specificReservation.count}
  zone: ${client.zone}
  network: ${network.selfLink}
`

func TestUpWithAnUpdateAndAReplacement(t *testing.T) {
	w := newWorld(t)
	w.program(strings.ReplaceAll(shop, "COUNT", "2"))
	w.Write("index.html", "first")
	w.Run("config", "set", "--secret", "token", "hunter2")
	w.Run("up", "--yes")
	before := w.live()
	w.expect(before, "reservations.specificReservation.count", "2")
	w.expect(before, "o.metadata.token", "hunter2")
	w.Run("preview", "--refresh", "--expect-no-changes")

	w.program(strings.ReplaceAll(shop, "COUNT", "5"))
	w.Write("index.html", "the second")
	printed := w.Run("up", "--yes", "--diff")
	after := w.live()
	w.expect(after, "reservations.specificReservation.count", "5")
	w.expect(after, "reservations.id", before.Get("reservations", "id").Text())
	w.expect(after, "nodeTemplates.nodeAffinityLabels.size", "s-5")
	w.expect(after, "o.size", "10")
	policy := w.call("GET", "/storage.googleapis.com/storage/v1/b/"+after.Get("b", "name").Text()+"/iam", "")
	if !strings.Contains(policy, "u5@") || strings.Contains(policy, "u2@") {
		t.Errorf("the bucket's policy is %s", policy)
	}
	outputs := w.parse(w.Run("stack", "output", "--json"))
	w.expect(outputs, "count", "5")
	w.expect(outputs, "zone", "us-central1-a")
	w.expect(outputs, "network", "https://www.googleapis.com/compute/v1/projects/acme/global/networks/default")
	if strings.Contains(printed+w.Run("stack", "export"), "hunter2") {
		t.Error("the secret was printed or stored in clear")
	}
	w.destroy()
}

func TestAFailedCreateIsRecorded(t *testing.T) {
	w := newWorld(t)
	w.program(`
resources:
  logs:
    type: google-native:deploymentmanager/alpha:Deployment
    properties: {target: {config: {content: "resources: []"}}}
`)
	w.google.Inject(emulator.Fault{Method: "deploymentmanager.deployments.insert", FailOperation: true, Message: "out of widgets"})
	if _, err := w.Try("up", "--yes", "--skip-preview"); err == nil || !strings.Contains(err.Error(), "out of widgets") {
		t.Fatalf("the up gave %v", err)
	}
	id := w.live().Get("deployments", "id").Text()
	w.Run("up", "--yes", "--skip-preview")
	w.expect(w.live(), "deployments.id", id)
	w.expect(w.live(), "deployments.operation.operationType", "update")
	w.destroy()
}
