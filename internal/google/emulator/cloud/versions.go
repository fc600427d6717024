package cloud

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// secretVersions serves the numbered versions of Secret Manager.
type secretVersions struct {
	tx     *tx
	req    *request
	finder *finder
}

// addVersion stores a payload as the next numbered version of a resource.
func (v *secretVersions) addVersion() (tree.Object, error) {
	parent, err := v.finder.find(v.req.ownName())
	if err != nil {
		return nil, err
	}
	if tree.Empty(tree.Get(v.req.Body, "payload.data")) {
		return nil, wire.Missing("payload.data")
	}
	payload := v.req.Body["payload"].(tree.Object)
	sum := strconv.FormatUint(uint64(crc32c(decodeBytes(payload["data"]))), 10)
	checked := payload["dataCrc32c"] != nil
	if checked && tree.Text(payload["dataCrc32c"]) != sum {
		return nil, wire.Invalid("payload.dataCrc32c", payload["dataCrc32c"], "It is not the checksum of the data.")
	}
	payload["dataCrc32c"] = sum
	number := strconv.Itoa(int(toFloat(parent.Hidden["latest"])) + 1)
	name := parent.Name + "/versions/" + number
	kind := v.req.API.KindOf(name)
	o := newObject(v.req.API, kind, name, tree.Object{"name": withProject(name, v.tx.number), "clientSpecifiedPayloadChecksum": checked})
	o.Hidden, parent.Hidden = tree.Object{"payload": v.req.Body["payload"]}, tree.Object{"latest": number}
	if err := v.tx.applyRules(v.req.API, kind, o); err != nil {
		return nil, err
	}
	v.tx.save(parent)
	v.tx.save(o)
	return v.tx.present(v.req.API, kind, o), nil
}

// findVersion finds a version by its number, by an alias or as the latest.
func (v *secretVersions) findVersion() (*object, error) {
	id := lastSegment(v.req.name)
	if parent := read[object](v.tx, keyOf(v.req.API.Name, parentOf(parentOf(v.req.name)))); parent != nil {
		id = cmp.Or(tree.Text(parent.Hidden[id]), tree.Text(tree.At(parent.Body, []string{"versionAliases", id})), id)
	}
	return v.finder.find(parentOf(v.req.name) + "/" + id)
}

func (v *secretVersions) getVersion() (tree.Object, error) {
	o, err := v.findVersion()
	if err != nil {
		return nil, err
	}
	return v.tx.present(v.req.API, v.req.Kind, o), nil
}

func (v *secretVersions) accessVersion() (tree.Object, error) {
	o, err := v.findVersion()
	if err != nil {
		return nil, err
	}
	if state := o.Body["state"]; state != "ENABLED" {
		return nil, wire.Errorf(http.StatusBadRequest, "%s is in the state %s.", o.Name, state).With("FAILED_PRECONDITION", "failedPrecondition")
	}
	return v.req.API.Codec.Render(v.req.Response, tree.Object{"name": o.Body["name"], "payload": o.Hidden["payload"]}), nil
}
