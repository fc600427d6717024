package cloud

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// addVersion stores a payload as the next numbered version of a resource.
func (c *call) addVersion() (tree.Object, error) {
	parent, err := c.find(c.ownName())
	if err != nil {
		return nil, err
	}
	if tree.Empty(tree.Get(c.Body, "payload.data")) {
		return nil, wire.Missing("payload.data")
	}
	payload := c.Body["payload"].(tree.Object)
	sum := strconv.FormatUint(uint64(crc32c(decodeBytes(payload["data"]))), 10)
	checked := payload["dataCrc32c"] != nil
	if checked && tree.Text(payload["dataCrc32c"]) != sum {
		return nil, wire.Invalid("payload.dataCrc32c", payload["dataCrc32c"], "It is not the checksum of the data.")
	}
	payload["dataCrc32c"] = sum
	number := strconv.Itoa(int(toFloat(parent.Hidden["latest"])) + 1)
	name := parent.Name + "/versions/" + number
	kind := c.API.KindOf(name)
	o := newObject(c.API, kind, name, tree.Object{"name": withProject(name, c.number), "clientSpecifiedPayloadChecksum": checked})
	o.Hidden, parent.Hidden = tree.Object{"payload": c.Body["payload"]}, tree.Object{"latest": number}
	if err := c.applyRules(c.API, kind, o); err != nil {
		return nil, err
	}
	c.save(parent)
	c.save(o)
	return c.present(c.API, kind, o), nil
}

// findVersion finds a version by its number, by an alias or as the latest.
func (c *call) findVersion() (*object, error) {
	id := lastSegment(c.name)
	if parent := read[object](c.tx, keyOf(c.API.Name, parentOf(parentOf(c.name)))); parent != nil {
		id = cmp.Or(tree.Text(parent.Hidden[id]), tree.Text(tree.At(parent.Body, []string{"versionAliases", id})), id)
	}
	return c.find(parentOf(c.name) + "/" + id)
}

func (c *call) getVersion() (tree.Object, error) {
	o, err := c.findVersion()
	if err != nil {
		return nil, err
	}
	return c.present(c.API, c.Kind, o), nil
}

func (c *call) accessVersion() (tree.Object, error) {
	o, err := c.findVersion()
	if err != nil {
		return nil, err
	}
	if state := o.Body["state"]; state != "ENABLED" {
		return nil, wire.Errorf(http.StatusBadRequest, "%s is in the state %s.", o.Name, state).With("FAILED_PRECONDITION", "failedPrecondition")
	}
	return c.API.Codec.Render(c.Response, tree.Object{"name": o.Body["name"], "payload": o.Hidden["payload"]}), nil
}
