package cloud

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// recordChanges serves the changes of Cloud DNS.
type recordChanges struct {
	tx        *tx
	req       *request
	validator *validator
	finder    *finder
}

// changeRecords deletes and adds a DNS zone's record sets, all or nothing.
func (r *recordChanges) changeRecords() (tree.Object, error) {
	if err := r.finder.checkParents(r.req.name); err != nil {
		return nil, err
	}
	zone := read[object](r.tx, keyOf(r.req.API.Name, parentOf(r.req.name)))
	deletions, additions := tree.Present(r.req.Body, "deletions.*"), tree.Present(r.req.Body, "additions.*")
	if zone == nil || len(deletions)+len(additions) == 0 {
		return nil, wire.Missing("entity.change")
	}
	var builtIn []string // the zone's own records can be replaced, but not removed
	for _, slot := range deletions {
		o, err := r.deleteRecord(zone, slot)
		if err != nil {
			return nil, err
		}
		if o.Owner != "" {
			builtIn = append(builtIn, o.key())
		}
	}
	for _, slot := range additions {
		if err := r.addRecord(zone, slot, builtIn); err != nil {
			return nil, err
		}
	}
	for _, key := range builtIn {
		if r.tx.store.Get(key) == nil {
			return nil, wire.Invalid("entity.change.deletions", nameOf(key), "A zone must keep this record set.")
		}
	}
	return r.recordChange(zone), nil
}

func recordName(zone *object, record any) string {
	part := func(field string) string { return route.Segment(tree.Text(tree.Get(record, field))) }
	return zone.Name + "/rrsets/" + part("name") + "/" + part("type")
}

func (r *recordChanges) deleteRecord(zone *object, slot tree.Slot) (*object, error) {
	name := recordName(zone, slot.Value)
	o := read[object](r.tx, keyOf(r.req.API.Name, name))
	if o == nil {
		return nil, wire.NotFound(name)
	}
	for _, field := range []string{"ttl", "rrdatas", "routingPolicy"} {
		if !tree.Same(nonZero(o.Body[field]), nonZero(tree.Get(slot.Value, field))) {
			return nil, wire.Errorf(http.StatusPreconditionFailed, "Precondition not met for 'entity.change.%s': its %s differs.", slot.Path, field)
		}
	}
	r.tx.remove(o.key())
	return o, nil
}

func (r *recordChanges) addRecord(zone *object, slot tree.Slot, builtIn []string) error {
	for _, field := range []string{"name", "type"} {
		if tree.Empty(tree.Get(slot.Value, field)) {
			return wire.Missing(fmt.Sprintf("entity.change.%s.%s", slot.Path, field))
		}
	}
	kind := r.req.API.KindOf(recordName(zone, slot.Value))
	if kind == nil || kind.Resource == nil {
		return r.req.unimplemented()
	}
	create := &route.Match{Route: r.req.API.Route(kind.Resource.REST.Create), API: r.req.API}
	add := newCall(r.tx, &request{Request: Request{Match: create, Body: slot.Value.(tree.Object)}, name: zone.Name + "/rrsets", inner: true})
	if _, err := add.creator.create(); err != nil {
		return err
	}
	if slices.Contains(builtIn, add.finder.target.key()) {
		add.finder.target.Owner = zone.key()
		r.tx.save(add.finder.target)
	}
	return nil
}

// recordChange keeps the change in the zone's history. Only its first reply is pending.
func (r *recordChanges) recordChange(zone *object) tree.Object {
	id := strconv.Itoa(1 + len(slices.Collect(r.tx.store.Members(keyOf(r.req.API.Name, r.req.Kind.Word), zone.key()+"/", ""))))
	o := newObject(r.req.API, r.req.Kind, r.req.name+"/"+id, r.validator.writable(r.req.Body, false))
	o.Owner, o.Body["id"], o.Body["status"], o.Body["startTime"] = zone.key(), id, "done", r.tx.timestamp()
	r.tx.save(o)
	reply := r.tx.present(r.req.API, r.req.Kind, o)
	reply["status"] = "pending"
	return reply
}
