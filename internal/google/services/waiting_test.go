package services_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAQueueDoesNotCountAgainstATimeout(t *testing.T) {
	w := newRealisticWorld(t)
	var mu sync.Mutex
	var lastStart, lastPause time.Time
	steps := 0
	w.options.Sleep = func(ctx context.Context, _ time.Duration) error {
		mu.Lock()
		defer mu.Unlock()
		deadline, inStep := ctx.Deadline()
		if start := deadline.Add(-engine.DefaultTimeout); inStep && !start.Equal(lastStart) {
			if start.Before(lastPause) {
				t.Error("the clock of a step started while the one before it ran")
			}
			lastStart, steps = start, steps+1
		}
		lastPause = time.Now()
		return ctx.Err()
	}
	w.stack = w.newStack()
	if w.take(sqlInstance(3)); steps != 7 {
		t.Errorf("%d steps waited for an operation", steps)
	}
}

func TestAClusterLendsTheIdentityOfItsProvider(t *testing.T) {
	w := newWorld(t)
	w.take(declare(map[string]inputs{"gke container/v1:Cluster": {"initialNodeCount": 1}}))
	record := w.records(w.stack)["gke"]
	stored, kubeconfig := provider.Stored{URN: record.URN, Object: record.Object}, record.Object.Outputs["kubeconfig"].Text()
	if !strings.Contains(kubeconfig, "--use_application_default_credentials") {
		t.Errorf("outside Purlin, this signs in as gcloud's user:\n%s", kubeconfig)
	}
	w.options.Sandbox = false // the endpoint is still the emulator's
	for how, learn := range map[string]func(provider.Provider){
		"from state": func(p provider.Provider) { p.(provider.StateObserver).ObserveStored(stored) },
		"by a read":  func(p provider.Provider) { must(p.Read(t.Context(), stored))(t) },
	} {
		config := provider.Config{Run: provider.NewRun(1), Settings: value.Object{"accessToken": value.String("ours")}}
		learn(must(google.New(w.options)(t.Context(), config))(t))
		if sign := provider.Borrow(config.Run, kubeconfig); sign == nil || must(sign(t.Context()))(t) != "Bearer ours" {
			t.Errorf("%s: the token is not lent", how)
		}
	}
}

func TestAForbiddenReadOfADeletedTagMeansGone(t *testing.T) {
	w := newWorld(t)
	w.take(declare(map[string]inputs{"env cloudresourcemanager/v3:TagKey": {"parent": "projects/demo", "shortName": "env"}}))
	w.cloud.Inject(emulator.Fault{Method: "*.tagKeys.*", Count: emulator.Always, Status: http.StatusForbidden, Message: "it may not exist"})
	w.take(step{Fails: "permissions"}) // the list is forbidden too
	w.cloud.ClearFaults()
	w.check(w.cloud.Remove(w.object("env").Name))
	w.take(step{Plan: []string{"create env"}})
}

func TestAReplacementCannotReuseAHeldName(t *testing.T) {
	w := newWorld(t)
	w.take(declare(map[string]inputs{"ci iam/v1:WorkloadIdentityPool": {"workloadIdentityPoolId": "github", "location": "global"}}))
	w.take(step{Set: inputs{"ci.mode": "TRUST_DOMAIN"}, Fails: "would be deleted first", Calls: []string{}})
}

func TestASubnetworkWaitsForCloudRunToLetGo(t *testing.T) {
	w := newWorld(t)
	w.take(declare(map[string]inputs{
		"vpc compute/v1:Network":    {"autoCreateSubnetworks": false},
		"sub compute/v1:Subnetwork": {"network": "${vpc.selfLink}", "region": "us-central1", "ipCidrRange": "10.0.0.0/24"},
	}))
	w.cloud.Inject(emulator.Fault{Method: "*.subnetworks.delete", Count: 100, Status: http.StatusBadRequest,
		Message: "The subnetwork is already being used by 'projects/demo/regions/us-central1/addresses/serverless-ipv4-1'"})
	w.take(step{Drop: []string{"sub"}})
	if got := w.count("subnetworks.delete", http.StatusBadRequest); got != 100 {
		t.Errorf("it was in use for %d calls", got)
	}
}
