package cloud

import (
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// operationReader serves the methods of an API's operations.
type operationReader struct {
	tx  *tx
	req *request

	wait time.Duration // how long the operation that is waited for has yet to run
}

func (r *operationReader) operationHandler() handler {
	switch r.req.Short {
	case "get", "wait":
		return r.getOperation
	case "list":
		return r.listOperations
	}
	return nil
}

func (r *operationReader) getOperation() (tree.Object, error) {
	name := strings.TrimSuffix(r.req.name, "/wait")
	op := read[operation](r.tx, operationKey(r.req.API.Name, name))
	if op == nil {
		return nil, wire.NotFound(name)
	}
	if r.req.Short == "wait" && !op.Done {
		r.wait = op.End.Sub(r.tx.now)
	}
	return op.render(r.req.API, r.req.Response), nil
}

func (r *operationReader) listOperations() (tree.Object, error) {
	field := r.req.itemsField()
	if field == nil {
		return nil, r.req.unimplemented()
	}
	p, err := newPage(r.req)
	if err != nil {
		return nil, err
	}
	for key := range r.tx.store.Keys(operationKey(r.req.API.Name, r.req.name) + "/") {
		if key > p.after && !p.offer(key, read[operation](r.tx, key).render(r.req.API, field.Type.Elem.Ref)) {
			break
		}
	}
	return p.reply(r.req, field.Name, p.items), nil
}
