package cloud

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/google/emulator/blueprint"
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

// deployments serves the methods of Deployment Manager. The work itself is a rollout's.
type deployments struct {
	tx             *tx
	req            *request
	validator      *validator
	finder         *finder
	namer          *namer
	completer      *completer
	committer      *committer
	patcher        *patcher
	creator        *creator
	operationStore operationStore
	parts          deploymentStore
}

func (d *deployments) newJob(manifest string) *job {
	return &job{
		Manifest: manifest, Preview: d.req.Query.Get("preview") == "true",
		CreatePolicy: cmp.Or(d.req.Query.Get("createPolicy"), "CREATE_OR_ACQUIRE"),
		DeletePolicy: cmp.Or(d.req.Query.Get("deletePolicy"), "DELETE"),
	}
}

func (d *deployments) insertDeployment() (tree.Object, error) {
	o, err := d.namer.draft()
	if err != nil {
		return nil, err
	}
	if err := d.creator.admit(o); err != nil {
		return nil, err
	}
	manifest, err := d.addManifest(o)
	if err != nil {
		return nil, err
	}
	o.Body["update"] = pendingUpdate(o.Body, manifest)
	return d.startJob(o, d.newJob(manifest)), nil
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

func (d *deployments) updateDeployment() (tree.Object, error) {
	o, err := d.finder.findIdle(d.req.name)
	if err != nil {
		return nil, err
	}
	if err := d.validator.checkUpdate(o, d.req.Body, d.req.Query.Get("etag")); err != nil {
		return nil, err
	}
	wanted := o.copy()
	if pending, ok := o.Body["update"].(tree.Object); ok {
		copyDeploymentFields(wanted.Body, pending)
	}
	if err := d.patcher.applyUpdate(wanted, d.req.Body); err != nil {
		return nil, err
	}
	d.completer.keepServerFields(wanted, o)
	if err := d.completer.complete(wanted, o); err != nil {
		return nil, err
	}
	// Without a target, a PUT applies what is pending, and a PATCH may also keep what is deployed.
	manifest := linkedName(tree.Get(o.Body, "update.manifest"))
	if d.req.Verb == http.MethodPatch {
		manifest = cmp.Or(manifest, linkedName(o.Body["manifest"]))
	}
	if d.req.Body["target"] != nil || manifest == "" {
		if manifest, err = d.addManifest(o); err != nil {
			return nil, err
		}
	}
	o.Body["update"] = pendingUpdate(wanted.Body, manifest)
	return d.startJob(o, d.newJob(manifest)), nil
}

func linkedName(link any) string {
	return tree.Text(link)[min(len(wire.LinkMark), len(tree.Text(link))):]
}

func (d *deployments) deleteDeployment() (tree.Object, error) {
	o, err := d.finder.findIdle(d.req.name)
	if err != nil {
		return nil, err
	}
	return d.startJob(o, d.newJob("")), nil
}

// addManifest keeps the request's target. A config that is merely wrong is taken,
// and fails in the operation; one that needs a template is refused here.
func (d *deployments) addManifest(deployment *object) (string, error) {
	content := tree.Text(tree.Get(d.req.Body, "target.config.content"))
	if content == "" {
		return "", wire.Missing("resource.target.config.content")
	}
	imports, _ := tree.Get(d.req.Body, "target.imports").([]any)
	if template := blueprint.Template(content, imports); template != "" {
		return "", wire.Errorf(http.StatusBadRequest,
			"The config uses the template %q, and the Purlin emulator expands no templates. List its resources in plain YAML.", template)
	}
	id := fmt.Sprintf("manifest-%d", d.tx.now.UnixMilli())
	for n := d.tx.now.UnixMilli(); d.tx.store.Get(deployment.key()+"/manifests/"+id) != nil; n++ {
		id = fmt.Sprintf("manifest-%d", n)
	}
	o := d.parts.newPart(d.req.API, deployment, "manifests/"+id)
	tree.Merge(o.Body, tree.Object{
		"config": tree.Object{"content": content}, "imports": imports, "expandedConfig": content, "manifestSizeBytes": len(content),
	})
	d.parts.savePart(d.req.API, o)
	return o.Name, nil
}

func (d *deployments) startJob(o *object, j *job) tree.Object {
	op := d.committer.newOperation(o)
	op.Deploys, op.Job, op.Error = true, j, d.req.Failure
	if j != nil && j.Preview {
		op.Method = "preview"
	}
	o.Busy, o.Phase = op.key(), updating
	d.parts.saveDeployment(d.req.API, o, op)
	return d.committer.launch(op)
}

// stopDeployment ends the running operation. A job does all its work at its end, so none is done.
func (d *deployments) stopDeployment() (tree.Object, error) {
	o, err := d.finder.find(d.req.ownName())
	if err != nil {
		return nil, err
	}
	if err := d.validator.checkLock(o, "fingerprint", d.req.Body["fingerprint"], true); err != nil {
		return nil, err
	}
	if running := read[operation](d.tx, o.Busy); running != nil {
		running.Done, running.End = true, d.tx.now
		running.Error = wire.Errorf(http.StatusConflict, "The operation was stopped.").With("CANCELLED", "operationCanceledByUser")
		d.operationStore.saveOperation(running)
	}
	return d.startJob(o, nil), nil
}

func (d *deployments) cancelPreview() (tree.Object, error) {
	o, err := d.finder.findIdle(d.req.ownName())
	if err != nil {
		return nil, err
	}
	if err := d.validator.checkLock(o, "fingerprint", d.req.Body["fingerprint"], true); err != nil {
		return nil, err
	}
	if o.Hidden["previewed"] != true {
		return nil, wire.Errorf(http.StatusBadRequest, "The deployment '%s' is not in preview.", o.Name)
	}
	if d.req.Failure == nil {
		d.parts.clearPlaceholders(o)
		delete(o.Body, "update")
		o.Hidden = nil
	}
	return d.startJob(o, nil), nil
}
