package adoption

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const (
	project = "bench"
	region  = "us-central1"
	latency = 50 * time.Millisecond

	computeAPI = "/compute.googleapis.com/compute/v1/"
	pubsubAPI  = "/pubsub.googleapis.com/v1/"
)

// kind is one of the types of which an estate has equally many. In its body NAME stands for the name that a set of them shares.
type kind struct{ terraform, api, collection, body string }

// Two of the five refer to another. There is no subnetwork or firewall, since OpenTofu refuses what it generates for those.
var kinds = []kind{
	{"google_compute_network", computeAPI, "global/networks", `{"name":"NAME","autoCreateSubnetworks":false}`},
	{"google_compute_router", computeAPI, "regions/" + region + "/routers", `{"name":"NAME","network":"global/networks/NAME"}`},
	{"google_compute_address", computeAPI, "regions/" + region + "/addresses", `{"name":"NAME"}`},
	{"google_pubsub_topic", pubsubAPI, "topics", `{"labels":{"team":"bench"}}`},
	{"google_pubsub_subscription", pubsubAPI, "subscriptions", `{"topic":"projects/` + project + `/topics/NAME"}`},
}

type object struct {
	kind
	name string
}

func (o object) id() string { return "projects/" + project + "/" + o.collection + "/" + o.name }

// estate is an emulator with objects in it, which counts the calls of a tool.
type estate struct {
	name          string
	objects       []object
	server        *httptest.Server
	calls, writes atomic.Int64
}

func newEstate(ctx context.Context, name string, size int) (*estate, error) {
	google, err := emulator.New(emulator.Options{})
	if err != nil {
		return nil, err
	}
	e := &estate{name: name}
	for i := range size {
		o := object{kinds[i%len(kinds)], fmt.Sprint(name, "-", i/len(kinds))}
		if err := o.create(ctx, google); err != nil {
			return nil, err
		}
		e.objects = append(e.objects, o)
	}
	e.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if e.calls.Add(1); r.Method != http.MethodGet {
			e.writes.Add(1)
		}
		time.Sleep(latency)
		google.ServeHTTP(w, r)
	}))
	return e, nil
}

func (o object) create(ctx context.Context, google http.Handler) error {
	verb, path := http.MethodPut, o.api+o.id()
	if o.api == computeAPI {
		verb, path = http.MethodPost, strings.TrimSuffix(path, "/"+o.name)
	}
	request := httptest.NewRequestWithContext(ctx, verb, path, strings.NewReader(strings.ReplaceAll(o.body, "NAME", o.name)))
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	if google.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		return fmt.Errorf("making %s: %s", o.id(), reply.Body)
	}
	return nil
}
