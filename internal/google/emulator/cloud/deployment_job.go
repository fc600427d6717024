package cloud

import (
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/blueprint"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// rollout is one job of one deployment. Like the real service it stops at the
// first failure and rolls nothing back.
type rollout struct {
	tx    *tx
	parts deploymentStore
	*job
	api        *route.API
	deployment *object
	live       map[string]tree.Object // the resources so far, for references to them
}

func runJob(t *tx, op *operation, deployment *object) {
	api, err := t.apis.Load(op.API + "/" + op.Version)
	if err != nil {
		t.fail(err)
		return
	}
	if op.Job != nil && op.Error == nil {
		r := &rollout{tx: t, parts: deploymentStore{t}, job: op.Job, api: api, deployment: deployment, live: map[string]tree.Object{}}
		if err := r.run(); err != nil {
			op.Error = wire.AsError(err)
		} else if r.Manifest == "" {
			t.remove(deployment.key())
			return
		}
	}
	deploymentStore{t}.saveDeployment(api, deployment, op)
}

func (r *rollout) run() error {
	r.parts.clearPlaceholders(r.deployment)
	r.deployment.Hidden = tree.Object{"previewed": r.Preview}
	if r.Manifest == "" {
		return r.prune(nil)
	}
	manifest := read[object](r.tx, keyOf(r.api.Name, r.Manifest))
	if manifest == nil {
		return wire.NotFound(r.Manifest)
	}
	config, err := blueprint.Parse(tree.Text(tree.Get(manifest.Body, "config.content")))
	if err != nil {
		return expansionError(err)
	}
	for i, resource := range config.Resources {
		if err := r.step(resource, i); err != nil {
			return err
		}
	}
	if err := r.prune(config.Resources); err != nil || r.Preview {
		return err
	}
	return r.conclude(config, manifest)
}

func expansionError(err error) error {
	return wire.Errorf(http.StatusBadRequest, "The config is invalid: %v", err).With("INVALID_ARGUMENT", "manifestExpansionUserError")
}

// conclude makes the pending update the deployment's own.
func (r *rollout) conclude(config *blueprint.Config, manifest *object) error {
	outputs, err := config.ResolveOutputs(r.live)
	if err != nil {
		return expansionError(err)
	}
	manifest.Body["layout"] = config.Layout(outputs)
	r.tx.save(manifest)
	body := r.deployment.Body
	pending, _ := body["update"].(tree.Object)
	copyDeploymentFields(body, pending)
	body["manifest"], body["outputs"] = manifest.link(), outputs
	delete(body, "update")
	return nil
}

// step brings one resource of the config about, or in a preview notes that it would.
func (r *rollout) step(resource blueprint.Resource, order int) error {
	part := read[object](r.tx, r.deployment.key()+"/resources/"+route.Segment(resource.Name))
	if part == nil {
		part = r.parts.newPart(r.api, r.deployment, "resources/"+route.Segment(resource.Name))
		part.Body["type"], part.Hidden = resource.Type, tree.Object{}
	}
	part.Hidden["order"] = order
	intent := "UPDATE"
	if part.Body["url"] == nil {
		intent = r.CreatePolicy
	}
	update := tree.Object{
		"intent": intent, "state": "IN_PREVIEW", "manifest": wire.LinkMark + r.Manifest, "properties": blueprint.YAML(resource.Properties),
	}
	m, err := r.managedType(resource.Type)
	if err == nil && !r.Preview {
		err = r.deploy(m, resource, part)
	}
	if r.Preview || err != nil {
		part.Body["update"] = update
	}
	return r.record(part, err)
}

// record saves a resource's entry, with the error that the deployment now ends in.
func (r *rollout) record(part *object, err error) error {
	defer r.parts.savePart(r.api, part)
	if err == nil {
		return nil
	}
	cause := wire.AsError(err)
	failure := wire.Errorf(cause.HTTP, "Resource %q of type %s: %s", part.Body["name"], part.Body["type"], cause.Message).
		With(cause.Status, "resourceError")
	tree.Set(part.Body, "update.state", "FAILED")
	tree.Set(part.Body, "update.error.errors", []any{tree.Object{"code": failure.OperationCode(), "message": failure.Message}})
	return failure
}

func (r *rollout) deploy(m *managed, resource blueprint.Resource, part *object) error {
	properties, err := blueprint.Resolve(resource.Properties, r.live)
	if err != nil {
		return expansionError(err)
	}
	if err := m.plan(resource.Name, properties); err != nil {
		return err
	}
	applied, _ := part.Hidden["body"].(tree.Object)
	existing, previous := m.existing(tree.Text(part.Hidden["name"])), *part
	switch ours := existing != nil && part.Hidden["name"] == existing.Name && part.Body["type"] == resource.Type; {
	case ours:
		err = m.update(existing, applied)
	case existing != nil && r.CreatePolicy != "CREATE":
		err = m.update(existing, nil)
	case r.CreatePolicy == "ACQUIRE":
		err = wire.NotFound(m.name)
	default:
		err = m.create()
	}
	if err == nil && previous.Hidden["name"] != nil && previous.Hidden["name"] != m.name {
		err = r.destroy(&previous)
	}
	if policy, ok := resource.AccessControl["gcpIamPolicy"].(tree.Object); ok && err == nil {
		err = m.setPolicy(policy)
	}
	if err != nil {
		return err
	}
	r.live[resource.Name] = r.tx.present(m.api, m.kind, r.tx.lookup(m.api, m.kind, m.name))
	part.Hidden["name"], part.Hidden["body"] = m.name, m.body
	delete(part.Body, "accessControl")
	if resource.AccessControl != nil {
		policy, _ := resource.AccessControl["gcpIamPolicy"].(tree.Object)
		part.Body["accessControl"] = tree.Object{"gcpIamPolicy": blueprint.YAML(policy)}
	}
	tree.Merge(part.Body, tree.Object{
		"type": resource.Type, "url": m.api.Codec.LinkBase + m.name, "manifest": wire.LinkMark + r.Manifest,
		"properties": blueprint.YAML(resource.Properties), "finalProperties": blueprint.YAML(properties),
	})
	return nil
}

// prune lets go of the resources that the config no longer lists, last made first.
func (r *rollout) prune(kept []blueprint.Resource) error {
	listed := map[string]bool{}
	for _, resource := range kept {
		listed[route.Segment(resource.Name)] = true
	}
	for _, part := range slices.Backward(r.parts.entries(r.deployment)) {
		if listed[lastSegment(part.Name)] {
			continue
		}
		part.Body["update"] = tree.Object{"intent": r.DeletePolicy, "state": "IN_PREVIEW"}
		if r.Preview {
			r.tx.save(part)
		} else if err := r.destroy(part); err != nil {
			return r.record(part, err)
		} else {
			r.tx.remove(part.key())
		}
	}
	return nil
}

func (r *rollout) destroy(part *object) error {
	if r.DeletePolicy == "ABANDON" {
		return nil
	}
	m, err := r.managedType(tree.Text(part.Body["type"]))
	if err != nil {
		return err
	}
	return m.delete(tree.Text(part.Hidden["name"]))
}
