package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// committer makes an accepted write take effect, at once or through an operation.
type committer struct {
	tx             *tx
	req            *request
	operationStore operationStore

	started *operation // by this request, if any
}

// checkFamilyIdle refuses a second operation in the APIs that run one operation at a time for a resource and its children.
func (c *committer) checkFamilyIdle(name string) error {
	word := c.req.API.Rules.OneAtATime
	before, _, found := strings.Cut(name, "/"+word+"/")
	if !found {
		return nil
	}
	head := keyOf(c.req.API.Name, before+"/"+word+"/"+after(name, word))
	for _, key := range slices.AppendSeq([]string{head}, c.tx.store.Keys(head+"/")) {
		if isObjectKey(key) && c.tx.store.Get(key) != nil && read[object](c.tx, key).Busy != "" {
			return notReady(c.req.API, nameOf(head))
		}
	}
	return nil
}

// commit carries out a write that has been accepted. A new resource shows at once,
// but an update or a deletion shows only when its operation ends.
func (c *committer) commit(p phase, o, before *object) (tree.Object, error) {
	if c.req.Operation == "" || c.req.inner {
		return c.commitNow(p, o), nil
	}
	if err := c.checkFamilyIdle(o.Name); err != nil {
		return nil, err
	}
	op := c.newOperation(o)
	op.Error = c.req.Failure
	if op.Error != nil && !c.req.KeepWrite {
		return c.launch(op), nil
	}
	if p == creating {
		c.tx.spawn(c.req.API, c.req.Kind, o)
	}
	if p != deleting && (op.Style == schema.LongRunning || op.Style == schema.DNS) {
		op.Result = c.tx.present(c.req.API, c.req.Kind, o)
	}
	if p == updating {
		before.Next, o = o, before
	}
	o.Busy, o.Phase = op.key(), p
	c.tx.save(o)
	return c.launch(op), nil
}

func (c *committer) commitNow(p phase, o *object) tree.Object {
	if p == creating {
		c.tx.spawn(c.req.API, c.req.Kind, o)
	}
	if p == deleting {
		c.tx.remove(o.key())
	} else {
		c.tx.save(o)
	}
	switch c.req.Response {
	case "":
		return nil
	case c.req.Kind.Object:
		reply := c.tx.present(c.req.API, c.req.Kind, o)
		for _, field := range c.req.Kind.Rules.UpdateOmits {
			if p == updating {
				delete(reply, field)
			}
		}
		return reply
	}
	reply := tree.Object{}
	for _, f := range c.req.API.Codec.Fields(c.req.Response) {
		if f.Type.Ref == c.req.Kind.Object && f.Type.Kind == schema.Struct {
			reply[f.Name] = c.tx.present(c.req.API, c.req.Kind, o)
		}
	}
	return reply
}

func (c *committer) newOperation(target *object) *operation {
	op := &operation{
		API: c.req.API.Name, Version: c.req.API.Version, Style: c.req.Operation, UID: newNumber(), Method: c.req.Short,
		RequestID: c.req.requestID(),
		Target:    target.Name, TargetUID: target.UID, TargetType: c.req.Kind.Object, Start: c.tx.now, End: c.tx.now.Add(c.tx.opTime),
	}
	id := fmt.Sprintf("operation-%d-%s", c.tx.now.UnixMilli(), op.UID)
	if op.Style == schema.DNS {
		id = op.UID
	}
	home := c.operationHome(cmp.Or(target.Home, target.Name))
	if home == "" || c.req.API.Rules.InstantOps || c.req.flag("validateOnly") {
		op.End = op.Start // it cannot be polled, so it must come back done
		home = unpollable
	}
	op.Name = home + "/" + id
	return op
}

// operationHome returns the collection for an operation on a resource: that of the
// API's getter whose path has most in common with the resource's name.
func (c *committer) operationHome(name string) (home string) {
	segments, best := strings.Split(name, "/"), -1<<30
	for _, getter := range c.req.API.OperationGetters() {
		if getter.Response != c.req.Response {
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
func (c *committer) launch(op *operation) tree.Object {
	c.started = op
	if strings.HasPrefix(op.Name, unpollable) {
		c.operationStore.finish(op)
	} else {
		c.operationStore.saveOperation(op)
		write(c.tx, store.Record{Key: op.dueKey()}, op.key())
	}
	return op.render(c.req.API, c.req.Response)
}

const unpollable = "#"
