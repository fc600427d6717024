package cloud

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/blueprint"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// job is what a deployment's operation does when its time comes.
type job struct {
	Manifest     string // its name; empty to delete the deployment
	Preview      bool
	CreatePolicy string
	DeletePolicy string
}

func (c *call) newJob(manifest string) *job {
	return &job{
		Manifest: manifest, Preview: c.Query.Get("preview") == "true",
		CreatePolicy: cmp.Or(c.Query.Get("createPolicy"), "CREATE_OR_ACQUIRE"), DeletePolicy: cmp.Or(c.Query.Get("deletePolicy"), "DELETE"),
	}
}

func (c *call) insertDeployment() (tree.Object, error) {
	o, err := c.draft()
	if err != nil {
		return nil, err
	}
	if err := c.admit(o); err != nil {
		return nil, err
	}
	manifest, err := c.addManifest(o)
	if err != nil {
		return nil, err
	}
	o.Body["update"] = pendingUpdate(o.Body, manifest)
	return c.startJob(o, c.newJob(manifest)), nil
}

// pendingUpdate is what a deployment shows under update until the change is applied.
func pendingUpdate(wanted tree.Object, manifest string) tree.Object {
	update := tree.Object{"manifest": wire.LinkMark + manifest}
	copyDeploymentFields(update, wanted)
	return update
}

func copyDeploymentFields(to, from tree.Object) {
	for _, field := range []string{"description", "labels", "credential"} {
		tree.Set(to, field, tree.CloneValue(from[field]))
	}
}

func (c *call) updateDeployment() (tree.Object, error) {
	o, err := c.findIdle(c.name)
	if err != nil {
		return nil, err
	}
	if err := c.checkUpdate(o, c.Body); err != nil {
		return nil, err
	}
	wanted := o.copy()
	if pending, ok := o.Body["update"].(tree.Object); ok {
		copyDeploymentFields(wanted.Body, pending)
	}
	if err := c.applyUpdate(wanted, c.Body); err != nil {
		return nil, err
	}
	c.keepServerFields(wanted, o)
	if err := c.complete(wanted, o); err != nil {
		return nil, err
	}
	// Without a target, a PUT applies what is pending, and a PATCH may also keep what is deployed.
	manifest := linkedName(tree.Get(o.Body, "update.manifest"))
	if c.Verb == http.MethodPatch {
		manifest = cmp.Or(manifest, linkedName(o.Body["manifest"]))
	}
	if c.Body["target"] != nil || manifest == "" {
		if manifest, err = c.addManifest(o); err != nil {
			return nil, err
		}
	}
	o.Body["update"] = pendingUpdate(wanted.Body, manifest)
	return c.startJob(o, c.newJob(manifest)), nil
}

func linkedName(link any) string {
	return tree.Text(link)[min(len(wire.LinkMark), len(tree.Text(link))):]
}

func (c *call) deleteDeployment() (tree.Object, error) {
	o, err := c.findIdle(c.name)
	if err != nil {
		return nil, err
	}
	return c.startJob(o, c.newJob("")), nil
}

// addManifest keeps the request's target. A config that is merely wrong is taken,
// and fails in the operation; one that needs a template is refused here.
func (c *call) addManifest(deployment *object) (string, error) {
	content := tree.Text(tree.Get(c.Body, "target.config.content"))
	if content == "" {
		return "", wire.Missing("resource.target.config.content")
	}
	imports, _ := tree.Get(c.Body, "target.imports").([]any)
	if template := blueprint.Template(content, imports); template != "" {
		return "", wire.Errorf(http.StatusBadRequest, "The config uses the template %q, and the Purlin emulator expands no templates. List its resources in plain YAML.", template)
	}
	id := fmt.Sprintf("manifest-%d", c.now.UnixMilli())
	for n := c.now.UnixMilli(); c.store.Get(deployment.key()+"/manifests/"+id) != nil; n++ {
		id = fmt.Sprintf("manifest-%d", n)
	}
	o := c.newPart(c.API, deployment, "manifests/"+id)
	tree.Merge(o.Body, tree.Object{"config": tree.Object{"content": content}, "imports": imports, "expandedConfig": content, "manifestSizeBytes": len(content)})
	c.savePart(c.API, o)
	return o.Name, nil
}

// newPart returns a new manifest or resource entry of a deployment.
func (t *tx) newPart(api *route.API, deployment *object, path string) *object {
	name := deployment.Name + "/" + path
	o := newObject(api, api.KindOf(name), name, tree.Object{"name": lastSegment(name)})
	o.Owner = deployment.key()
	return o
}

func (t *tx) savePart(api *route.API, o *object) {
	o.Revision++
	t.scope(o).stamp(api, api.KindOf(o.Name))
	t.save(o)
}

// parts returns a deployment's resource entries, in the order that they were first made.
func (t *tx) parts(deployment *object) (parts []*object) {
	for key := range t.store.Keys(deployment.key() + "/resources/") {
		parts = append(parts, read[object](t, key))
	}
	slices.SortStableFunc(parts, func(a, b *object) int { return cmp.Compare(toFloat(a.Hidden["order"]), toFloat(b.Hidden["order"])) })
	return parts
}

func (c *call) startJob(o *object, j *job) tree.Object {
	op := c.newOperation(o)
	op.Deploys, op.Job, op.Error = true, j, c.Failure
	if j != nil && j.Preview {
		op.Method = "preview"
	}
	o.Busy, o.Phase = op.key(), updating
	c.saveDeployment(c.API, o, op)
	return c.launch(op)
}

// saveDeployment notes the latest operation, which also changes the fingerprint.
func (t *tx) saveDeployment(api *route.API, o *object, op *operation) {
	o.Body["operation"] = op.body(api)
	t.savePart(api, o)
}

// stopDeployment ends the running operation. A job does all its work at its end, so none is done.
func (c *call) stopDeployment() (tree.Object, error) {
	o, err := c.find(c.ownName())
	if err != nil {
		return nil, err
	}
	if err := c.checkLock(o, "fingerprint", c.Body["fingerprint"], true); err != nil {
		return nil, err
	}
	if running := read[operation](c.tx, o.Busy); running != nil {
		running.Done, running.End = true, c.now
		running.Error = wire.Errorf(http.StatusConflict, "The operation was stopped.").With("CANCELLED", "operationCanceledByUser")
		c.saveOperation(running)
	}
	return c.startJob(o, nil), nil
}

func (c *call) cancelPreview() (tree.Object, error) {
	o, err := c.findIdle(c.ownName())
	if err != nil {
		return nil, err
	}
	if err := c.checkLock(o, "fingerprint", c.Body["fingerprint"], true); err != nil {
		return nil, err
	}
	if o.Hidden["previewed"] != true {
		return nil, wire.Errorf(http.StatusBadRequest, "The deployment '%s' is not in preview.", o.Name)
	}
	if c.Failure == nil {
		c.clearPlaceholders(o)
		delete(o.Body, "update")
		o.Hidden = nil
	}
	return c.startJob(o, nil), nil
}

func (t *tx) clearPlaceholders(deployment *object) {
	for _, part := range t.parts(deployment) {
		if delete(part.Body, "update"); part.Body["url"] == nil {
			t.remove(part.key())
		} else {
			t.save(part)
		}
	}
}
