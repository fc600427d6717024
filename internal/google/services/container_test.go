package services_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func gkeCluster(pools int) step {
	declared := map[string]map[string]any{"main container/v1:Cluster": {"initialNodeCount": 1}}
	for i := range pools {
		declared[fmt.Sprintf("pool%d container/v1:NodePool", i)] = map[string]any{"clusterId": "${main.name}", "initialNodeCount": 1}
	}
	return step{Declare: declared}
}

func TestGKETakesOneOperationAtATime(t *testing.T) {
	w := newWorld(t)
	w.take(gkeCluster(12))
	w.wantOneAtATime(13)
}

// An upgrade that GKE starts by itself makes it answer 400, which is otherwise final.
func TestGKEWaitsForAnothersOperation(t *testing.T) {
	w := newWorld(t)
	w.cloud.Inject(emulator.Fault{Method: "*.nodePools.create", Count: 3, Status: http.StatusBadRequest,
		Message: "Cluster is running incompatible operation operation-1."})
	w.take(gkeCluster(1))
	if left := w.cloud.Faults(); len(left) > 0 {
		t.Errorf("the cluster was never busy: %v", left)
	}
}
