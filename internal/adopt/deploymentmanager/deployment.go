// Package deploymentmanager moves a Deployment Manager deployment into a stack: it
// maps the deployment's resources to types, writes the Go code that declares them,
// and imports them once that code's plan is empty. The one write that it ever sends
// Google is the abandoning of the deployment. It overwrites no user's file, can be
// run again after stopping at any point, and prints nothing.
package deploymentmanager

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/value"
)

// deployment is a read of one.
type deployment struct{ value.Value }

func (d deployment) running() bool {
	return !d.Get("operation").IsNull() && d.Get("operation", "status").Text() != "DONE"
}

func (d deployment) beingDeleted() bool {
	return d.running() && d.Get("operation", "operationType").Text() == "delete"
}

// checkAtRest fails while the deployment's resources may be about to change. An update
// that failed is over, and shows in the resources that it left unfinished.
func (d deployment) checkAtRest() error {
	name := d.Get("name").Text()
	switch {
	case d.running():
		return &diag.Error{
			Cause: fmt.Errorf("the deployment %s has a running operation (%s)", name, d.Get("operation", "operationType").Text()),
			Next:  "wait for it to end, and run this again",
		}
	case !d.Get("update").IsZero() && d.Get("operation", "error").IsZero():
		return &diag.Error{
			Cause: fmt.Errorf("the deployment %s has an open preview, or an update that was stopped", name),
			Next:  "apply it with `gcloud deployment-manager deployments update " + name + "`, or drop a preview with cancel-preview",
		}
	}
	return nil
}

// checkSame fails unless a later read shows the deployment as it was.
func (d deployment) checkSame(later deployment) error {
	for _, path := range []value.Path{value.Keys("id"), value.Keys("fingerprint"), value.Keys("manifest"), value.Keys("operation", "name")} {
		if !value.Equal(d.At(path), later.At(path)) {
			return &diag.Error{
				Cause: fmt.Errorf("the deployment %s changed while it was being adopted", d.Get("name").Text()), Next: "run this again",
			}
		}
	}
	return later.checkAtRest()
}

// resource is one entry of a deployment.
type resource struct {
	name, kind, url string
	// written are its properties as the config has them, and final as they were sent.
	written, final value.Object
	dependsOn      []string
	// obstacle is why it cannot be adopted, whatever its type.
	obstacle error
}

// readResources joins the listed entries with the expanded config, in the config's order.
func readResources(entries []value.Value, expandedConfig string) ([]resource, error) {
	config, err := parseYAML(expandedConfig)
	if err != nil {
		return nil, fmt.Errorf("the deployment's expanded config %w", err)
	}
	declared, position := map[string]value.Value{}, map[string]int{}
	for i, item := range config["resources"].Items() {
		declared[item.Get("name").Text()], position[item.Get("name").Text()] = item, i
	}
	resources := make([]resource, len(entries))
	for i, entry := range entries {
		resources[i] = readResource(entry, declared[entry.Get("name").Text()])
	}
	slices.SortStableFunc(resources, func(a, b resource) int { return cmp.Compare(position[a.name], position[b.name]) })
	return resources, nil
}

func readResource(entry, declared value.Value) resource {
	r := resource{name: entry.Get("name").Text(), url: entry.Get("url").Text(), obstacle: obstacle(entry, declared)}
	r.kind = cmp.Or(entry.Get("type").Text(), declared.Get("action").Text())
	for _, name := range declared.Get("metadata", "dependsOn").Items() {
		r.dependsOn = append(r.dependsOn, name.Text())
	}
	// After an update that failed half-way, an entry is newer than the manifest.
	written, writtenErr := parseYAML(entry.Get("properties").Text())
	final, finalErr := parseYAML(entry.Get("finalProperties").Text())
	if err := cmp.Or(writtenErr, finalErr); err != nil && r.obstacle == nil {
		r.obstacle = fmt.Errorf("the text of its properties %w", err)
	}
	r.written, r.final = written, final
	if len(written) == 0 {
		r.written = declared.Get("properties").Fields()
	}
	if len(final) == 0 {
		r.final = r.written
	}
	return r
}

func obstacle(entry, declared value.Value) error {
	update := entry.Get("update")
	switch state := update.Get("state").Text(); {
	case !declared.Get("action").IsNull():
		return errors.New("it is an action, which is a call and no resource")
	case update.Get("intent").Text() == "ABANDON": // an earlier run got this far, and the object is as it was
	case state == "FAILED":
		// The service's message may quote the properties, secrets and all.
		return fmt.Errorf("its last change failed (%s)",
			cmp.Or(append(transport.NewError("", 0, update.Get("error")).Reasons, "no reason given")...))
	case !update.IsZero():
		return fmt.Errorf("it has an unfinished change (%s)", cmp.Or(state, "PENDING"))
	}
	if !entry.Get("accessControl", "gcpIamPolicy").IsZero() || !declared.Get("accessControl").IsZero() {
		return errors.New("it has accessControl, an IAM policy that the program would not keep")
	}
	return nil
}

// parseYAML reads a mapping. Its error does not quote the text, which may hold secrets.
func parseYAML(text string) (value.Object, error) {
	if data, err := yaml.YAMLToJSON([]byte(text)); err == nil {
		if v, err := value.ParseJSON(data); err == nil && (v.IsNull() || v.Kind() == value.KindObject) {
			return v.Fields(), nil
		}
	}
	return nil, errors.New("is not a YAML mapping")
}
