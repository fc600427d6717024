package plugin_test

import (
	"context"
	"net"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/pulumi/plugin"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// world is a configured plugin behind gRPC, the emulator, and the state of one resource.
type world struct {
	rpc.ResourceProviderClient
	t               *testing.T
	ctx             context.Context
	google          *emulator.Server
	urn, id         string
	inputs, outputs *structpb.Struct
	waiting         func() // called whenever the provider waits
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newWorld(t *testing.T, kind string) *world { return newSlowWorld(t, kind, 0) }

func newSlowWorld(t *testing.T, kind string, opTime time.Duration) *world {
	w := &world{t: t, ctx: t.Context(), urn: "urn:pulumi:dev::shop::google-native:" + kind + "::web", waiting: func() {}}
	w.google = must(emulator.New(emulator.Options{OpTime: opTime}))
	cloud := httptest.NewServer(w.google)
	t.Cleanup(cloud.Close)
	server, listener := grpc.NewServer(), must(net.Listen("tcp", "127.0.0.1:0"))
	rpc.RegisterResourceProviderServer(server, plugin.New(google.Options{
		Schemas: catalog.Source(), Getenv: func(name string) string { return map[string]string{"PURLIN_GOOGLE_ENDPOINT": cloud.URL}[name] },
		Sleep: func(ctx context.Context, _ time.Duration) error { w.waiting(); return ctx.Err() },
	}))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	connection := must(grpc.NewClient("passthrough:///"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { connection.Close() })
	w.ResourceProviderClient = rpc.NewResourceProviderClient(connection)
	must(w.Configure(w.ctx, &rpc.ConfigureRequest{
		Args: wire(`{"project": "acme", "zone": "us-central1-a", "region": "us-central1", "version": "0.32.0"}`),
	}))
	return w
}

func wire(text string) *structpb.Struct {
	s := new(structpb.Struct)
	return must(s, s.UnmarshalJSON([]byte(text)))
}

func at(properties *structpb.Struct, path string) value.Value {
	return must(property.Decode(properties)).At(must(value.ParsePath(path)))
}

func (w *world) check(program string) *structpb.Struct {
	w.t.Helper()
	checked := must(w.Check(w.ctx, &rpc.CheckRequest{Urn: w.urn, Olds: w.inputs, News: wire(program)}))
	if len(checked.Failures) > 0 {
		w.t.Fatal(checked.Failures)
	}
	return checked.Inputs
}

func (w *world) create(program string) {
	w.inputs = w.check(program)
	made := must(w.Create(w.ctx, &rpc.CreateRequest{Urn: w.urn, Properties: w.inputs}))
	w.id, w.outputs = made.Id, made.Properties
}

func (w *world) diff(program string) *rpc.DiffResponse {
	return must(w.Diff(w.ctx, &rpc.DiffRequest{Urn: w.urn, Id: w.id, Olds: w.outputs, OldInputs: w.inputs, News: w.check(program)}))
}

func (w *world) update(program string, ignored ...string) {
	news := w.check(program)
	w.outputs = must(w.Update(w.ctx, &rpc.UpdateRequest{
		Urn: w.urn, Id: w.id, Olds: w.outputs, OldInputs: w.inputs, News: news, IgnoreChanges: ignored,
	})).Properties
	w.inputs = news
}

func (w *world) refresh() {
	read := must(w.Read(w.ctx, &rpc.ReadRequest{Urn: w.urn, Id: w.id, Inputs: w.inputs, Properties: w.outputs}))
	w.id, w.inputs, w.outputs = read.Id, read.Inputs, read.Properties
}

// live returns a field of the emulator's last object, which is null if there is none.
func (w *world) live(path string) value.Value {
	objects := must(w.google.Objects())
	if len(objects) == 0 {
		return value.Value{}
	}
	return must(value.FromAny(objects[len(objects)-1].Body)).At(must(value.ParsePath(path)))
}

func (w *world) expect(what string, got value.Value, want string) {
	w.t.Helper()
	if got.Text() != want {
		w.t.Errorf("%s is %s, want %q", what, got, want)
	}
}

func reservation(count, machine string) string {
	return `{"specificReservation": {"count": "` + count + `", "instanceProperties": {"machineType": "` + machine + `"}}}`
}

func TestLifeOnUpstreamsState(t *testing.T) {
	w := newWorld(t, "compute/alpha:Reservation")
	preview := must(w.Create(w.ctx, &rpc.CreateRequest{Urn: w.urn, Properties: w.check(reservation("2", "n2-standard-2")), Preview: true}))
	if preview.Id != "" || !w.live("name").IsNull() {
		t.Fatal("the preview made something")
	}
	w.create(reservation("2", "n2-standard-2"))
	name, id := w.live("name").Text(), w.live("id").Text()
	// Upstream stores the body as it was read, its inputs as one secret, and defaults.
	stored := must(value.FromAny(must(w.google.Objects())[0].Body)).Fields()
	stored["__inputs"], stored["__defaults"] = must(property.Decode(w.inputs)).Value().
		Secret(), value.Object{"kept": value.String("yes")}.Value()
	w.outputs = property.Encode(stored, property.Options{})
	if diff := w.diff(reservation("2", "n2-standard-2")); diff.Changes != rpc.DiffResponse_DIFF_NONE {
		t.Errorf("the same program differs: %v", diff)
	}
	if diff := w.diff(reservation("2", "n2-standard-4")); len(diff.Replaces) == 0 || diff.DeleteBeforeReplace {
		t.Errorf("a new machine type gives %v", diff)
	}
	if diff := w.diff(reservation("5", "n2-standard-2")); diff.DetailedDiff["specificReservation.count"].GetKind() != rpc.PropertyDiff_UPDATE {
		t.Errorf("a new count gives %v", diff)
	}
	w.update(reservation("5", "n2-standard-2"))
	w.expect("the count", w.live("specificReservation.count"), "5")
	w.expect("the id", w.live("id"), id)
	w.expect("the stored name", at(w.outputs, "__inputs.name"), name)
	w.expect("upstream's defaults", at(w.outputs, "__defaults.kept"), "yes")
	if !at(w.outputs, "__inputs").IsSecret() {
		t.Error("upstream cannot read inputs that are not one secret")
	}
	must(0, w.google.Edit("reservations/"+name, map[string]any{"specificReservation.count": "9"}))
	w.refresh()
	w.expect("the refreshed count", at(w.inputs, "specificReservation.count"), "9")
	must(w.Delete(w.ctx, &rpc.DeleteRequest{Urn: w.urn, Id: w.id, Properties: w.outputs, OldInputs: w.inputs}))
	w.refresh()
	if w.id != "" || !w.live("name").IsNull() {
		t.Errorf("%s is still there", w.id)
	}
}

func TestSecretsAndIgnoredDrift(t *testing.T) {
	w := newWorld(t, "pubsub/v1:Topic")
	program := func(team string) string {
		return `{"topicId": "events", "labels": {"owner": "a", "team": {"` + property.TagKey + `": "` +
			string(property.Secret) + `", "value": "` + team + `"}}}`
	}
	w.create(program("one"))
	must(0, w.google.Edit("topics/events", map[string]any{"labels.owner": "b"}))
	w.update(program("two"), "labels.owner")
	w.expect("the ignored label", w.live("labels.owner"), "b")
	w.expect("the changed label", w.live("labels.team"), "two")
	w.refresh()
	if !at(w.outputs, "labels.team").IsSecret() || !at(w.inputs, "labels.team").IsSecret() {
		t.Error("the label is no longer secret")
	}
}

func TestContentIsComparedByHash(t *testing.T) {
	t.Run("short", func(t *testing.T) { testContent(t, "") })
	t.Run("kept as a fingerprint", func(t *testing.T) { testContent(t, strings.Repeat("x", 100_000)) })
}

func testContent(t *testing.T, padding string) {
	w := newWorld(t, "storage/v1:Bucket")
	w.create(`{"name": "files"}`)
	w.urn, w.inputs = strings.Replace(w.urn, "Bucket", "BucketObject", 1), nil
	program := func(source string) string {
		return `{"bucket": "files", "name": "a", "source": {"` + property.TagKey + `": "` + string(property.Asset) + `", ` + source + `}}`
	}
	w.create(program(`"text": "first` + padding + `", "hash": "1"`))
	same, other := w.diff(program(`"hash": "1"`)), w.diff(program(`"hash": "2"`))
	if len(same.Diffs) > 0 || other.DetailedDiff["source"] == nil {
		t.Errorf("the same hash gives %v, and another %v", same, other)
	}
	w.update(program(`"hash": "1"`))
	w.expect("the size with no content at hand", at(w.outputs, "size"), strconv.Itoa(5+len(padding)))
	w.update(program(`"text": "the second` + padding + `", "hash": "2"`))
	w.expect("the size", at(w.outputs, "size"), strconv.Itoa(10+len(padding)))
	must(0, w.google.Edit("o/a", map[string]any{"crc32c": "AAAAAA=="}))
	w.refresh()
	if w.diff(program(`"hash": "2"`)).DetailedDiff["source"] == nil {
		t.Error("overwritten content is no change")
	}
}

func TestFailuresNameTheSDKsField(t *testing.T) {
	w := newWorld(t, "compute/v1:Firewall")
	news := wire(`{"allowed": [{"ipProtocol": 6}], "sourceTags": ["a"]}`)
	failures := must(w.Check(w.ctx, &rpc.CheckRequest{Urn: w.urn, News: news})).Failures
	if len(failures) != 1 || failures[0].Property != "allowed[0].ipProtocol" {
		t.Errorf("got %v", failures)
	}
}

func TestAFailedCreateReturnsWhatItLeft(t *testing.T) {
	w := newWorld(t, "compute/alpha:Reservation")
	w.google.Inject(emulator.Fault{Method: "compute.reservations.insert", FailOperation: true, KeepWrite: true, Message: "out of widgets"})
	_, err := w.Create(w.ctx, &rpc.CreateRequest{Urn: w.urn, Properties: w.check(reservation("2", "n2-standard-2"))})
	details := status.Convert(err).Details()
	if len(details) != 1 || !strings.Contains(err.Error(), "out of widgets") {
		t.Fatalf("got %v with %v", err, details)
	}
	w.expect("the link", w.live("selfLink"), details[0].(*rpc.ErrorResourceInitFailed).Id)
}

func TestACreateThatIsCutShortLosesNothing(t *testing.T) {
	w := newSlowWorld(t, "deploymentmanager/alpha:Deployment", time.Hour)
	w.waiting = func() { must(w.Cancel(w.ctx, nil)) }
	_, err := w.Create(w.ctx, &rpc.CreateRequest{Urn: w.urn, Properties: w.check(`{"target": {"config": {"content": "resources: []"}}}`)})
	details := status.Convert(err).Details()
	if len(details) != 1 {
		t.Fatalf("got %v with %v", err, details)
	}
	w.expect("the link", w.live("selfLink"), details[0].(*rpc.ErrorResourceInitFailed).Id)
}

func TestATimeoutEndsTheCall(t *testing.T) {
	w := newSlowWorld(t, "compute/alpha:Reservation", time.Hour)
	_, err := w.Create(w.ctx, &rpc.CreateRequest{Urn: w.urn, Properties: w.check(reservation("2", "n2-standard-2")), Timeout: 0.01})
	if err == nil || !strings.Contains(err.Error(), "time") && !strings.Contains(err.Error(), "deadline") {
		t.Errorf("got %v", err)
	}
}

func TestGetKubeconfig(t *testing.T) {
	w := newWorld(t, "container/v1:Cluster")
	w.create(`{"name": "apps", "initialNodeCount": 1}`)
	call := &rpc.CallRequest{Tok: "google-native:container/v1:Cluster/getKubeconfig", Args: wire(`{"__self__": "` + w.id + `"}`)}
	config := at(must(w.Call(w.ctx, call)).Return, "kubeconfig").Text()
	if !strings.Contains(config, "https://"+at(w.outputs, "endpoint").Text()+"\n") {
		t.Errorf("the kubeconfig is %q", config)
	}
}
