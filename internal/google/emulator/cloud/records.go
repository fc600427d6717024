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

// changeRecords deletes and adds a DNS zone's record sets, all or nothing.
func (c *call) changeRecords() (tree.Object, error) {
	if err := c.checkParents(c.name); err != nil {
		return nil, err
	}
	zone := read[object](c.tx, keyOf(c.API.Name, parentOf(c.name)))
	deletions, additions := tree.Present(c.Body, "deletions.*"), tree.Present(c.Body, "additions.*")
	if zone == nil || len(deletions)+len(additions) == 0 {
		return nil, wire.Missing("entity.change")
	}
	var builtIn []string // the zone's own records can be replaced, but not removed
	for _, slot := range deletions {
		o, err := c.deleteRecord(zone, slot)
		if err != nil {
			return nil, err
		}
		if o.Owner != "" {
			builtIn = append(builtIn, o.key())
		}
	}
	for _, slot := range additions {
		if err := c.addRecord(zone, slot, builtIn); err != nil {
			return nil, err
		}
	}
	for _, key := range builtIn {
		if c.store.Get(key) == nil {
			return nil, wire.Invalid("entity.change.deletions", nameOf(key), "A zone must keep this record set.")
		}
	}
	return c.recordChange(zone), nil
}

func recordName(zone *object, record any) string {
	part := func(field string) string { return route.Segment(tree.Text(tree.Get(record, field))) }
	return zone.Name + "/rrsets/" + part("name") + "/" + part("type")
}

func (c *call) deleteRecord(zone *object, slot tree.Slot) (*object, error) {
	name := recordName(zone, slot.Value)
	o := read[object](c.tx, keyOf(c.API.Name, name))
	if o == nil {
		return nil, wire.NotFound(name)
	}
	for _, field := range []string{"ttl", "rrdatas", "routingPolicy"} {
		if !tree.Same(nonZero(o.Body[field]), nonZero(tree.Get(slot.Value, field))) {
			return nil, wire.Errorf(http.StatusPreconditionFailed, "Precondition not met for 'entity.change.%s': its %s differs.", slot.Path, field)
		}
	}
	c.remove(o.key())
	return o, nil
}

func (c *call) addRecord(zone *object, slot tree.Slot, builtIn []string) error {
	for _, field := range []string{"name", "type"} {
		if tree.Empty(tree.Get(slot.Value, field)) {
			return wire.Missing(fmt.Sprintf("entity.change.%s.%s", slot.Path, field))
		}
	}
	kind := c.API.KindOf(recordName(zone, slot.Value))
	if kind == nil || kind.Resource == nil {
		return c.unimplemented()
	}
	create := &route.Match{Route: c.API.Route(kind.Resource.REST.Create), API: c.API}
	add := &call{tx: c.tx, Request: Request{Match: create, Body: slot.Value.(tree.Object)}, name: zone.Name + "/rrsets", inner: true}
	if _, err := add.create(); err != nil {
		return err
	}
	if slices.Contains(builtIn, add.target.key()) {
		add.target.Owner = zone.key()
		c.save(add.target)
	}
	return nil
}

// recordChange keeps the change in the zone's history. Only its first reply is pending.
func (c *call) recordChange(zone *object) tree.Object {
	id := strconv.Itoa(1 + len(slices.Collect(c.store.Members(keyOf(c.API.Name, c.Kind.Word), zone.key()+"/", ""))))
	o := newObject(c.API, c.Kind, c.name+"/"+id, c.writable(c.Body, false))
	o.Owner, o.Body["id"], o.Body["status"], o.Body["startTime"] = zone.key(), id, "done", c.timestamp()
	c.save(o)
	reply := c.present(c.API, c.Kind, o)
	reply["status"] = "pending"
	return reply
}
