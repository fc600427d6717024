package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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

func (t *tx) saveOperation(op *operation) {
	write(t, store.Record{Key: op.key(), Expires: op.End.Add(operationLife).Unix()}, op)
}

// commit carries out a write that has been accepted. A new resource shows at once,
// but an update or a deletion shows only when its operation ends.
func (c *call) commit(p phase, o, before *object) (tree.Object, error) {
	if c.Operation == "" || c.inner {
		return c.commitNow(p, o), nil
	}
	if err := c.checkFamilyIdle(o.Name); err != nil {
		return nil, err
	}
	op := c.newOperation(o)
	if op.Error = c.Failure; op.Error != nil && !c.KeepWrite {
		return c.launch(op), nil
	}
	if p == creating {
		c.spawn(c.API, c.Kind, o)
	}
	if p != deleting && (op.Style == schema.LongRunning || op.Style == schema.DNS) {
		op.Result = c.present(c.API, c.Kind, o)
	}
	if p == updating {
		before.Next, o = o, before
	}
	o.Busy, o.Phase = op.key(), p
	c.save(o)
	return c.launch(op), nil
}

func (c *call) commitNow(p phase, o *object) tree.Object {
	if p == creating {
		c.spawn(c.API, c.Kind, o)
	}
	if p == deleting {
		c.remove(o.key())
	} else {
		c.save(o)
	}
	switch c.Response {
	case "":
		return nil
	case c.Kind.Object:
		reply := c.present(c.API, c.Kind, o)
		for _, field := range c.Kind.Rules.UpdateOmits {
			if p == updating {
				delete(reply, field)
			}
		}
		return reply
	}
	reply := tree.Object{}
	for _, f := range c.API.Codec.Fields(c.Response) {
		if f.Type.Ref == c.Kind.Object && f.Type.Kind == schema.Struct {
			reply[f.Name] = c.present(c.API, c.Kind, o)
		}
	}
	return reply
}

func (c *call) newOperation(target *object) *operation {
	op := &operation{
		API: c.API.Name, Version: c.API.Version, Style: c.Operation, UID: newNumber(), Method: c.Short, RequestID: c.requestID(),
		Target: target.Name, TargetUID: target.UID, TargetType: c.Kind.Object, Start: c.now, End: c.now.Add(c.opTime),
	}
	id := fmt.Sprintf("operation-%d-%s", c.now.UnixMilli(), op.UID)
	if op.Style == schema.DNS {
		id = op.UID
	}
	home := c.operationHome(cmp.Or(target.Home, target.Name))
	if home == "" || c.API.Rules.InstantOps || c.flag("validateOnly") {
		op.End = op.Start // it cannot be polled, so it must come back done
		home = unpollable
	}
	op.Name = home + "/" + id
	return op
}

const unpollable = "#"

// operationHome returns the collection for an operation on a resource: that of the
// API's getter whose path has most in common with the resource's name.
func (c *call) operationHome(name string) (home string) {
	segments, best := strings.Split(name, "/"), -1<<30
	for _, getter := range c.API.OperationGetters() {
		if getter.Response != c.Response {
			continue
		}
		filled := slices.Clone(getter.Template[:len(getter.Template)-1])
		score, agrees := 0, true
		for i, s := range filled {
			agrees = agrees && i < len(segments) && (route.IsVariable(s) || s == segments[i])
			switch {
			case agrees:
				filled[i] = segments[i]
				score++
			case route.IsVariable(s):
				filled[i] = cmp.Or(after(name, filled[max(0, i-1)]), "global")
				score -= 100
			default:
				score--
			}
		}
		if score > best {
			home, best = strings.Join(filled, "/"), score
		}
	}
	return home
}

// launch stores a new operation and returns the first reply about it.
func (c *call) launch(op *operation) tree.Object {
	c.op = op
	if strings.HasPrefix(op.Name, unpollable) {
		c.finish(op)
	} else {
		c.saveOperation(op)
		write(c.tx, store.Record{Key: op.dueKey()}, op.key())
	}
	return c.renderOperation(op, c.Response)
}

func (t *tx) settleDue() {
	var due []string
	limit := fmt.Sprintf("%s%020d0", duePrefix, t.now.UnixNano())
	for key := range t.store.Keys(duePrefix) {
		if key > limit {
			break
		}
		due = append(due, key)
	}
	for _, key := range due {
		op := read[operation](t, *read[string](t, key))
		t.store.Delete(key)
		if op != nil && !op.Done {
			t.finish(op)
		}
	}
}

// finish ends an operation and lets its change show.
func (t *tx) finish(op *operation) {
	op.Done = true
	if o := read[object](t, keyOf(op.API, op.Target)); o != nil && o.Busy == op.key() {
		p := o.Phase
		o = cmp.Or(o.Next, o)
		o.Busy, o.Phase = "", ""
		switch {
		case op.Deploys:
			t.runJob(op, o)
		case p == deleting:
			t.remove(o.key())
		default:
			t.save(o)
			t.share(o)
		}
	}
	t.saveOperation(op)
}

func (c *call) operationHandler() handler {
	switch c.Short {
	case "get", "wait":
		return c.getOperation
	case "list":
		return c.listOperations
	}
	return nil
}

func (c *call) getOperation() (tree.Object, error) {
	name := strings.TrimSuffix(c.name, "/wait")
	op := read[operation](c.tx, operationKey(c.API.Name, name))
	if op == nil {
		return nil, wire.NotFound(name)
	}
	if c.Short == "wait" && !op.Done {
		c.wait = op.End.Sub(c.now)
	}
	return c.renderOperation(op, c.Response), nil
}

func (c *call) listOperations() (tree.Object, error) {
	field := c.itemsField()
	if field == nil {
		return nil, c.unimplemented()
	}
	p, err := c.newPage()
	if err != nil {
		return nil, err
	}
	for key := range c.store.Keys(operationKey(c.API.Name, c.name) + "/") {
		if key > p.after && !p.offer(key, c.renderOperation(read[operation](c.tx, key), field.Type.Elem.Ref)) {
			break
		}
	}
	return c.pageReply(p, field.Name, p.items), nil
}

func (c *call) renderOperation(op *operation, object string) tree.Object {
	return c.API.Codec.Render(object, op.body(c.API))
}
