package cloud

import (
	"cmp"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// deploymentStore keeps a deployment's manifests and resource entries.
type deploymentStore struct {
	tx *tx
}

// newPart returns a new manifest or resource entry of a deployment.
func (s deploymentStore) newPart(api *route.API, deployment *object, path string) *object {
	name := deployment.Name + "/" + path
	o := newObject(api, api.KindOf(name), name, tree.Object{"name": lastSegment(name)})
	o.Owner = deployment.key()
	return o
}

func (s deploymentStore) savePart(api *route.API, o *object) {
	o.Revision++
	s.tx.scope(o).stamp(api, api.KindOf(o.Name))
	s.tx.save(o)
}

// entries returns a deployment's resource entries, in the order that they were first made.
func (s deploymentStore) entries(deployment *object) (parts []*object) {
	for key := range s.tx.store.Keys(deployment.key() + "/resources/") {
		parts = append(parts, read[object](s.tx, key))
	}
	slices.SortStableFunc(parts, func(a, b *object) int { return cmp.Compare(toFloat(a.Hidden["order"]), toFloat(b.Hidden["order"])) })
	return parts
}

// saveDeployment notes the latest operation, which also changes the fingerprint.
func (s deploymentStore) saveDeployment(api *route.API, o *object, op *operation) {
	o.Body["operation"] = op.body(api)
	s.savePart(api, o)
}

func (s deploymentStore) clearPlaceholders(deployment *object) {
	for _, part := range s.entries(deployment) {
		delete(part.Body, "update")
		if part.Body["url"] == nil {
			s.tx.remove(part.key())
		} else {
			s.tx.save(part)
		}
	}
}
