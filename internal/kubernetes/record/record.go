// Package record is what the provider keeps in state beside a resource's inputs and outputs. Its keys are
// a stored format, and a record of an earlier release may lack any of them. It does no I/O.
package record

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// Field managers. Each patch has its own.
const (
	ObjectManager      = "purlin"
	PatchManagerPrefix = "purlin-patch-"
)

// IsPatchManager reports whether a field manager has the name that Purlin gives a patch's.
func IsPatchManager(manager string) bool { return strings.HasPrefix(manager, PatchManagerPrefix) }

// Record is an object's Private. With the inputs, it is enough to read and delete
// the object when its schema is gone.
type Record struct {
	Cluster       string // the cluster's uid, or its authority if the uid could not be read
	Authority     string
	Plural        string
	Namespaced    bool
	Aggregated    bool // another server keeps the object, so it outlives its route
	Patch         bool
	Manager       string
	UID           string       // of the object, or of a patch's target
	Creation      string       // the request that made the object, as in its annotation
	Adopted       bool         // others may still own the fields of the inputs
	Inherited     bool         // it came from another tool's state
	Predecessors  value.Object // see Handover; a set
	Marks         value.Object // see Handover
	MakesTarget   bool         // a patch creates its target if that is missing
	DeadlineWins  bool         // a mutation's deadline outranks the timeout annotation
	Baseline      Baseline
	Earlier       History
	Removed       value.Object // the keys that a patch removed, by path
	MadeTarget    bool
	DeleteWarning string
	Expired       bool         // from the last read: it ran to its end, and the cluster has deleted it as it asked
	ChangedBy     value.Object // from the last read: the manager of each drifted input, by path
}

// Read parses an object's Private.
func Read(private value.Object) Record {
	return Record{
		Cluster:       private["cluster"].Text(),
		Authority:     private["authority"].Text(),
		Plural:        private["plural"].Text(),
		Namespaced:    private["namespaced"].Bool(),
		Aggregated:    private["aggregated"].Bool(),
		Patch:         private["patch"].Bool(),
		Manager:       private["manager"].Text(),
		UID:           private["uid"].Text(),
		Creation:      private["creation"].Text(),
		Adopted:       private["adopted"].Bool(),
		Inherited:     private["inherited"].Bool(),
		Predecessors:  private["predecessors"].Fields(),
		Marks:         private["marks"].Fields(),
		MakesTarget:   private["makesTarget"].Bool(),
		DeadlineWins:  private["deadlineWins"].Bool(),
		Baseline:      Baseline{Known: private["answered"].Bool(), Exceptions: private["baseline"]},
		Earlier:       readHistory(private["earlier"]),
		Removed:       private["removed"].Fields(),
		MadeTarget:    private["madeTarget"].Bool(),
		DeleteWarning: private["deleteWarning"].Text(),
		Expired:       private["expired"].Bool(),
		ChangedBy:     private["changedBy"].Fields(),
	}
}

// Private returns the record as state keeps it.
func (r Record) Private() value.Object {
	private := value.Object{}
	put := func(key string, v value.Value) {
		if !v.IsZero() {
			private[key] = v
		}
	}
	put("cluster", value.String(r.Cluster))
	put("authority", value.String(r.Authority))
	put("plural", value.String(r.Plural))
	put("namespaced", value.Bool(r.Namespaced))
	put("aggregated", value.Bool(r.Aggregated))
	put("patch", value.Bool(r.Patch))
	put("manager", value.String(r.Manager))
	put("uid", value.String(r.UID))
	put("creation", value.String(r.Creation))
	put("adopted", value.Bool(r.Adopted))
	put("inherited", value.Bool(r.Inherited))
	put("predecessors", r.Predecessors.Value())
	put("marks", r.Marks.Value())
	put("makesTarget", value.Bool(r.MakesTarget))
	put("deadlineWins", value.Bool(r.DeadlineWins))
	put("answered", value.Bool(r.Baseline.Known))
	put("baseline", r.Baseline.Exceptions)
	put("earlier", r.Earlier.stored())
	put("changedBy", r.ChangedBy.Value())
	put("expired", value.Bool(r.Expired))
	put("removed", r.Removed.Value())
	put("madeTarget", value.Bool(r.MadeTarget))
	put("deleteWarning", value.String(r.DeleteWarning))
	return private
}

// Progress is what must be on disk before a patch writes to the target with a uid.
func (r Record) Progress(uid string) value.Object {
	return Record{UID: uid, Earlier: r.Earlier, Removed: r.Removed, MadeTarget: r.MadeTarget}.Private()
}

// Resume takes up what an interrupted patch saved.
func (r *Record) Resume(progress value.Object) {
	if saved := Read(progress); len(progress) > 0 {
		r.UID, r.Earlier, r.Removed, r.MadeTarget = saved.UID, saved.Earlier, saved.Removed, saved.MadeTarget
	}
}

// On reports whether the record was made on the client's cluster.
func (r Record) On(client *kubeapi.Client) bool {
	if client.UID != "" && r.Cluster != r.Authority {
		return r.Cluster == client.UID
	}
	return r.Authority == client.Authority
}

// BindTo ties the record to the client's cluster.
func (r *Record) BindTo(client *kubeapi.Client) {
	if r.On(client) {
		return
	}
	r.Cluster, r.Authority = client.UID, client.Authority
	if client.UID == "" {
		r.Cluster = client.Authority
	}
}

// Address returns where the object with the given inputs is.
func (r Record) Address(inputs value.Object) address.Address {
	return address.Address{
		Cluster: r.Cluster, Plural: r.Plural, Namespaced: r.Namespaced, Aggregated: r.Aggregated,
		APIVersion: inputs["apiVersion"].Text(), Kind: inputs["kind"].Text(),
		Namespace: inputs.Get("metadata", "namespace").Text(), Name: inputs.Get("metadata", "name").Text(),
	}
}

// Baseline is what the server made of our last write. Mostly it stores what it is sent, so a baseline
// holds only the exceptions, such as a default or a webhook's rewrite. Each is a digest of the place,
// the value sent and the value stored. Any other difference between the inputs and the object is drift.
type Baseline struct {
	// known is unset until a write of ours has been answered: after an import, after a create
	// whose reply was lost, and in state that an earlier release wrote.
	Known      bool
	Exceptions value.Value // the digests, joined by spaces; secret if any is of a secret
}

// Digests returns the exceptions as a set.
func (b Baseline) Digests() map[string]bool {
	digests := map[string]bool{}
	for digest := range strings.FieldsSeq(b.Exceptions.Text()) {
		digests[digest] = true
	}
	return digests
}
