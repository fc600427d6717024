package cloud

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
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
	number := strconv.Itoa(int(toFloat(parent.Hidden["latest"])) + 1)
	name := parent.Name + "/versions/" + number
	kind := c.API.KindOf(name)
	o := newObject(c.API, kind, name, tree.Object{"name": withProject(name, c.number)})
	o.Hidden, parent.Hidden = tree.Object{"payload": c.Body["payload"]}, tree.Object{"latest": number}
	if err := c.applyRules(c.API, kind, o); err != nil {
		return nil, err
	}
	c.save(parent)
	c.save(o)
	return c.present(c.API, kind, o), nil
}

func (c *call) accessVersion() (tree.Object, error) {
	name := c.name
	if parent := read[object](c.tx, keyOf(c.API.Name, parentOf(parentOf(name)))); parent != nil && lastSegment(name) == "latest" {
		name = parentOf(name) + "/" + cmp.Or(tree.Text(parent.Hidden["latest"]), "latest")
	}
	o, err := c.find(name)
	if err != nil {
		return nil, err
	}
	if state := o.Body["state"]; state != "ENABLED" {
		return nil, wire.Errorf(http.StatusBadRequest, "%s is in the state %s.", name, state).With("FAILED_PRECONDITION", "failedPrecondition")
	}
	return c.API.Codec.Render(c.Response, tree.Object{"name": o.Body["name"], "payload": o.Hidden["payload"]}), nil
}
