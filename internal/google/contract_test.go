package google_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestContract(t *testing.T) {
	w := emulated(t)
	w.declare("storage/v1:Bucket", "holder").up(`{"name":"holder"}`)
	w.declare("secretmanager/v1:Secret", "holder").up(`{"secretId":"holder","replication":{"automatic":{}}}`)
	w.declare("iam/v1:ServiceAccount", "holder").up(`{"accountId":"key-holder"}`)
	direct := googletest.Options(t, w.backend, nil) // the world passes on JSON bodies only
	direct.Getenv = w.options.Getenv
	const account = "key-holder@" + project + ".iam.gserviceaccount.com"
	for token, s := range map[string]providertest.Subject{
		"compute/v1:Network": { // a plain type with operations
			Inputs:   tree(`{"name":"n","autoCreateSubnetworks":false,"mtu":1460}`),
			Updated:  tree(`{"name":"n","autoCreateSubnetworks":false,"mtu":1500}`),
			Replaced: tree(`{"name":"m","autoCreateSubnetworks":false,"mtu":1460}`),
			Invalid:  tree(`{"name":"Not a name"}`), Field: value.Keys("mtu"),
		},
		"storage/v1:Bucket": { // and one without
			Inputs:   tree(`{"name":"logs","location":"US","labels":{"team":"a"}}`),
			Updated:  tree(`{"name":"logs","location":"US","labels":{"team":"b"}}`),
			Replaced: tree(`{"name":"logs","location":"EU","labels":{"team":"a"}}`),
			Invalid:  tree(`{"color":"red"}`), Field: value.Keys("labels", "team"), HoldsData: true,
			Drift: func(provider.Object) error {
				w.server("PATCH", "/storage.googleapis.com/storage/v1/b/logs", `{"labels":{"team":"theirs"}}`)
				return nil
			},
			Invocation: provider.InvokeRequest{Token: "google-native:storage/v1:getBucket", Arguments: tree(`{"id":"holder"}`)},
			Answer:     tree(`{"name":"holder"}`),
		},
		"compute/v1:Disk": {
			Inputs: tree(`{"name":"d","sizeGb":20}`), Updated: tree(`{"name":"d","sizeGb":30}`), Refused: tree(`{"name":"d","sizeGb":10}`),
			HoldsData: true,
		},
		"storage/v1:BucketObject": {
			Inputs: tree(`{"bucket":"holder","name":"o","content":"one"}`), Updated: tree(`{"bucket":"holder","name":"o","content":"two"}`),
			Field: value.Keys("content"), Within: tree(`{"bucket":"holder"}`),
		},
		"storage/v1:BucketIamMember": {
			Inputs:   tree(`{"name":"holder","role":"roles/viewer","member":"user:ann@example.com"}`),
			Replaced: tree(`{"name":"holder","role":"roles/viewer","member":"user:bob@example.com"}`), NotListed: true,
		},
		"storage/v1:BucketIamBinding": {
			Inputs:  tree(`{"name":"holder","role":"roles/editor","members":["user:ann@example.com"]}`),
			Updated: tree(`{"name":"holder","role":"roles/editor","members":["user:bob@example.com"]}`), NotListed: true,
		},
		"secretmanager/v1:SecretVersion": {
			Inputs: tree(`{"secretId":"holder","secretData":"one"}`), Replaced: tree(`{"secretId":"holder","secretData":"two"}`),
			Field: value.Keys("secretData"), NotListed: true,
		},
		"serviceusage/v1:Service": {Inputs: tree(`{"service":"dns.googleapis.com","disableOnDestroy":true}`), NotListed: true},
		"iam/v1:Key": {Inputs: tree(`{"serviceAccountId":"` + account + `"}`),
			Within: tree(`{"serviceAccountId":"` + account + `"}`)},
		"container/v1:Cluster": {Inputs: tree(`{"name":"c","location":"us-central1","initialNodeCount":1}`),
			Within: tree(`{"location":"us-central1"}`), HoldsData: true},
		"compute/v1:MachineType": {Existing: "e2-small"},
	} {
		s.Open, s.Token = google.New(direct), "google-native:"+token
		t.Run(token, func(t *testing.T) { providertest.Run(t, s) })
	}
}

func TestListAndInvokeNameWhatIsWrong(t *testing.T) {
	w := emulated(t)
	_, err := w.Provider.(provider.Lister).List(t.Context(), provider.ListRequest{Token: "google-native:storage/v1:BucketObject"})
	wantError(t, err, "bucket", "a list of BucketObject needs it")
	invoke := func(function, arguments string) error {
		req := provider.InvokeRequest{Token: "google-native:compute/v1:" + function, Arguments: tree(arguments)}
		_, err := w.Provider.(provider.Invoker).Invoke(t.Context(), req)
		return err
	}
	wantError(t, invoke("getDisk", `{"id":"d","zone":"europe-west1-b"}`), "zones/europe-west1-b/disks/d does not exist")
	wantError(t, invoke("getDisk", `{"id":"d","zon":"z"}`), "zon", "no such argument")
	if err := invoke("makeDisk", `{}`); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("an unknown function gives %v", err)
	}
}

// countingTransport records how many calls were in flight at once.
type countingTransport struct{ now, most atomic.Int32 }

func (c *countingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if now := c.now.Add(1); now > c.most.Load() {
		c.most.Store(now)
	}
	defer c.now.Add(-1)
	return http.DefaultTransport.RoundTrip(req)
}

func TestBulkReadsStayWithinTheRunsLimit(t *testing.T) {
	w := emulated(t)
	bucket := w.declare("storage/v1:Bucket", "b").up(`{"name":"logs"}`)
	grant := w.declare("storage/v1:BucketIamMember", "g").up(`{"name":"logs","role":"roles/viewer","member":"allUsers"}`)
	stored := slices.Repeat([]provider.Stored{{URN: bucket.urn, Object: *bucket.state}, {URN: grant.urn, Object: *grant.state}}, 20)
	calls := new(countingTransport)
	w.options.Transport = calls
	p := must(google.New(w.options)(context.Background(), provider.Config{Run: provider.NewRun(1)}))(t)
	for i, result := range p.(provider.BulkReader).ReadAll(t.Context(), stored) {
		if result.Object == nil || result.Object.Identity != stored[i].Object.Identity {
			t.Fatalf("read %d gives %v", i, result)
		}
	}
	if most := calls.most.Load(); most != 1 {
		t.Errorf("%d calls were in flight at once", most)
	}
}
