package kubernetes

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Field managers. Each patch has its own.
const (
	objectManager      = "purlin"
	patchManagerPrefix = "purlin-patch-"
)

func isPatchManager(manager string) bool { return strings.HasPrefix(manager, patchManagerPrefix) }

// record is an object's Private. With the inputs, it is enough to read and delete
// the object when its schema is gone.
type record struct {
	cluster       string // the cluster's uid, or its authority if the uid could not be read
	authority     string
	plural        string
	namespaced    bool
	aggregated    bool // another server keeps the object, so it outlives its route
	patch         bool
	manager       string
	uid           string       // of the object, or of a patch's target
	creation      string       // the request that made the object, as in its annotation
	adopted       bool         // others may still own the fields of the inputs
	inherited     bool         // it came from another tool's state
	predecessors  value.Object // see Heritage; a set
	marks         value.Object // see Heritage
	makesTarget   bool         // see CreatesTargetInput
	deadlineWins  bool         // see DeadlineWinsInput
	baseline      baseline
	earlier       history
	removed       value.Object // the keys that a patch removed, by path
	madeTarget    bool
	deleteWarning string
	changedBy     value.Object // from the last read: the manager of each drifted input, by path
}

func readRecord(private value.Object) record {
	return record{
		cluster:       private["cluster"].Text(),
		authority:     private["authority"].Text(),
		plural:        private["plural"].Text(),
		namespaced:    private["namespaced"].Bool(),
		aggregated:    private["aggregated"].Bool(),
		patch:         private["patch"].Bool(),
		manager:       private["manager"].Text(),
		uid:           private["uid"].Text(),
		creation:      private["creation"].Text(),
		adopted:       private["adopted"].Bool(),
		inherited:     private["inherited"].Bool(),
		predecessors:  private["predecessors"].Fields(),
		marks:         private["marks"].Fields(),
		makesTarget:   private["makesTarget"].Bool(),
		deadlineWins:  private["deadlineWins"].Bool(),
		baseline:      baseline{known: private["answered"].Bool(), exceptions: private["baseline"]},
		earlier:       readHistory(private["earlier"]),
		removed:       private["removed"].Fields(),
		madeTarget:    private["madeTarget"].Bool(),
		deleteWarning: private[provider.DeleteWarningKey].Text(),
		changedBy:     private["changedBy"].Fields(),
	}
}

func (r record) private() value.Object {
	private := value.Object{}
	put := func(key string, v value.Value) {
		if !v.IsZero() {
			private[key] = v
		}
	}
	put("cluster", value.String(r.cluster))
	put("authority", value.String(r.authority))
	put("plural", value.String(r.plural))
	put("namespaced", value.Bool(r.namespaced))
	put("aggregated", value.Bool(r.aggregated))
	put("patch", value.Bool(r.patch))
	put("manager", value.String(r.manager))
	put("uid", value.String(r.uid))
	put("creation", value.String(r.creation))
	put("adopted", value.Bool(r.adopted))
	put("inherited", value.Bool(r.inherited))
	put("predecessors", r.predecessors.Value())
	put("marks", r.marks.Value())
	put("makesTarget", value.Bool(r.makesTarget))
	put("deadlineWins", value.Bool(r.deadlineWins))
	put("answered", value.Bool(r.baseline.known))
	put("baseline", r.baseline.exceptions)
	put("earlier", r.earlier.value())
	put("changedBy", r.changedBy.Value())
	put("removed", r.removed.Value())
	put("madeTarget", value.Bool(r.madeTarget))
	put(provider.DeleteWarningKey, value.String(r.deleteWarning))
	return private
}

// progress is what must be on disk before a patch writes to the target with a uid.
func (r record) progress(uid string) value.Object {
	return record{uid: uid, earlier: r.earlier, removed: r.removed, madeTarget: r.madeTarget}.private()
}

// resume takes up what an interrupted patch saved.
func (r *record) resume(progress value.Object) {
	if saved := readRecord(progress); len(progress) > 0 {
		r.uid, r.earlier, r.removed, r.madeTarget = saved.uid, saved.earlier, saved.removed, saved.madeTarget
	}
}

// on reports whether the record was made on the client's cluster.
func (r record) on(client *kubeapi.Client) bool {
	if client.UID != "" && r.cluster != r.authority {
		return r.cluster == client.UID
	}
	return r.authority == client.Authority
}

// moveTo ties the record to the client's cluster.
func (r *record) moveTo(client *kubeapi.Client) {
	if r.on(client) {
		return
	}
	r.cluster, r.authority = client.UID, client.Authority
	if client.UID == "" {
		r.cluster = client.Authority
	}
}
