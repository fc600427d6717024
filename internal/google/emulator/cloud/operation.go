package cloud

import (
	"cmp"
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// operation is a change under way, or the record of one. No timer ends it: the
// first transaction after its time does, so it carries on across a restart.
type operation struct {
	API, Version, Name string
	Style              schema.OperationStyle
	UID                string
	Method             string // its short name: insert
	RequestID          string `json:",omitempty"`
	Target, TargetUID  string
	TargetType         string
	Start, End         time.Time
	Done               bool
	Error              *wire.Error `json:",omitempty"`
	Result             tree.Object `json:",omitempty"` // the resource, as the starting version shows it
	Deploys            bool        `json:",omitempty"` // its target is a deployment
	Job                *job        `json:",omitempty"` // what that is to do, if anything
}

const (
	operationLife = 7 * 24 * time.Hour
	duePrefix     = "#due/"
)

func operationKey(api, name string) string { return "#operation/" + keyOf(api, name) }

func (op *operation) key() string { return operationKey(op.API, op.Name) }

func (op *operation) dueKey() string {
	return fmt.Sprintf("%s%020d/%s", duePrefix, op.End.UnixNano(), op.UID)
}

// operationStore keeps operations, and ends those that are due.
type operationStore struct {
	tx *tx
}

func (s operationStore) saveOperation(op *operation) {
	write(s.tx, store.Record{Key: op.key(), Expires: op.End.Add(operationLife).Unix()}, op)
}

func (s operationStore) settleDue() {
	var due []string
	limit := fmt.Sprintf("%s%020d0", duePrefix, s.tx.now.UnixNano())
	for key := range s.tx.store.Keys(duePrefix) {
		if key > limit {
			break
		}
		due = append(due, key)
	}
	for _, key := range due {
		op := read[operation](s.tx, *read[string](s.tx, key))
		s.tx.store.Delete(key)
		if op != nil && !op.Done {
			s.finish(op)
		}
	}
}

// finish ends an operation and lets its change show.
func (s operationStore) finish(op *operation) {
	op.Done = true
	if o := read[object](s.tx, keyOf(op.API, op.Target)); o != nil && o.Busy == op.key() {
		p := o.Phase
		o = cmp.Or(o.Next, o)
		o.Busy, o.Phase = "", ""
		switch {
		case op.Deploys:
			runJob(s.tx, op, o)
		case p == deleting:
			s.tx.remove(o.key())
		default:
			s.tx.save(o)
			s.tx.share(o)
		}
	}
	s.saveOperation(op)
}

// render returns the operation as the named object of an API.
func (op *operation) render(api *route.API, object string) tree.Object {
	return api.Codec.Render(object, op.body(api))
}
