package chart

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/value"
)

// The annotations by which Helm knows a release's objects.
const (
	releaseAnnotation   = "meta.helm.sh/release-name"
	namespaceAnnotation = "meta.helm.sh/release-namespace"
)

// helmRecord is what Helm has stored of the revision that it last deployed.
type helmRecord struct {
	revision int
	// objects and hooks are by keyOf.
	objects, hooks map[string]object
}

func helmSelector(release string) string { return "owner=helm,name=" + release }

// findHelmRecord returns nil if Helm has not installed the release, or if the user may not list Secrets.
func findHelmRecord(ctx context.Context, client *kubeapi.Client, release, namespace string) (*helmRecord, error) {
	secrets := address.Address{APIVersion: "v1", Plural: "secrets", Namespaced: true, Namespace: namespace}
	list, err := client.Get(ctx, secrets.Collection(), url.Values{"labelSelector": {helmSelector(release) + ",status=deployed"}})
	if err != nil && !kubeapi.Status(err).Forbidden() {
		return nil, fmt.Errorf("looking for Helm's record of the release: %w", err)
	}
	var latest *helmRecord
	for _, secret := range list.Get("items").Items() {
		found, err := decodeHelmRecord(secret.Get("data", "release").Text())
		if err != nil {
			return nil, &diag.Error{
				Cause: fmt.Errorf("the record that Helm keeps in the Secret %s cannot be read: %w", secret.Get("metadata", "name"), err),
				Next:  "see that `helm status` works for the release, or delete that Secret",
			}
		}
		if latest == nil || found.revision > latest.revision {
			latest = found
		}
	}
	return latest, nil
}

// decodeHelmRecord reads JSON that Helm has compressed and encoded, and that the Secret encodes again.
func decodeHelmRecord(text string) (*helmRecord, error) {
	data, err := value.DecodeBytes(text)
	if err == nil {
		data, err = value.DecodeBytes(string(data))
	}
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var stored struct {
		Version  int
		Manifest string
		Hooks    []struct{ Manifest string }
	}
	if err := json.NewDecoder(io.LimitReader(unzipped, manifest.MaxBytes)).Decode(&stored); err != nil {
		return nil, err
	}
	found := &helmRecord{revision: stored.Version, objects: map[string]object{}, hooks: map[string]object{}}
	objects, err := manifest.Parse("its manifest", []byte(stored.Manifest))
	for _, o := range objects {
		found.objects[keyOf(object(o.Fields))] = object(o.Fields)
	}
	for _, hook := range stored.Hooks {
		hooks, _ := manifest.Parse("", []byte(hook.Manifest)) // they serve only for their random values
		for _, o := range hooks {
			found.hooks[keyOf(object(o.Fields))] = object(o.Fields)
		}
	}
	return found, err
}

// copyOf returns an object as Helm rendered it, if it did.
func (h *helmRecord) copyOf(it *item) object {
	switch {
	case h == nil:
		return nil
	case it.role == roleHook:
		return h.hooks[keyOf(it.object)]
	}
	return h.objects[keyOf(it.object)]
}

// matches reports whether a render is what Helm deployed.
func (h *helmRecord) matches(items []*item) bool {
	same := 0
	for _, it := range items {
		if it.role != "" {
			continue
		}
		if !value.Equal(it.tree(), value.Object(h.copyOf(it)).Value()) {
			return false
		}
		same++
	}
	return same == len(h.objects)
}

// advice says how to finish a takeover.
func (h *helmRecord) advice(items []*item, release, namespace string) []string {
	advice := []string{fmt.Sprintf("this takes over the release that Helm installed; afterwards remove Helm's record with "+
		"`kubectl delete secret -n %s -l %s`, and never with `helm uninstall`, which deletes the objects", namespace, helmSelector(release))}
	rendered := map[string]bool{}
	for _, it := range items {
		rendered[keyOf(it.object)] = true
	}
	var left []string
	for key := range h.objects {
		if !rendered[key] {
			left = append(left, key)
		}
	}
	if len(left) > 0 {
		slices.Sort(left)
		advice = append(advice, "the chart no longer holds these objects of Helm's, which stay until you delete them: "+strings.Join(left, ", "))
	}
	return advice
}

// belongsTo reports whether a live object is there for a release to take. Helm's are, and those that an earlier
// deletion kept. Any other that Purlin made is another stack's.
func belongsTo(live value.Value, release, namespace string) bool {
	annotation := func(name string) string { return meta.Annotation(live.Fields(), name).Text() }
	if annotation(releaseAnnotation) != release || annotation(namespaceAnnotation) != namespace || meta.Terminating(live) {
		return false
	}
	return annotation(meta.CreationAnnotation) == "" || slices.Contains(object(live.Fields()).listed("helm.sh/resource-policy"), "keep")
}

// claim marks an object as Helm does.
func (it *item) claim(release, namespace string) {
	it.set(meta.Path("labels", "app.kubernetes.io/managed-by"), value.String("Helm"))
	it.set(meta.AnnotationPath(releaseAnnotation), value.String(release))
	it.set(meta.AnnotationPath(namespaceAnnotation), value.String(namespace))
}
