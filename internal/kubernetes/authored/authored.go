// Package authored works out, from a live object, what a person would have written for it: the
// fields that they set, and the other objects that those name. It does no I/O.
package authored

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Inputs returns the part of contents that people set. Live is the same object as the server sent it.
// The field managers alone cannot tell, since whoever creates an object owns its defaults too.
func Inputs(s shape.Shape, contents value.Object, live value.Value) value.Object {
	noise := slices.Concat(meta.Directives(), quirks.ControllerAnnotations(), []string{meta.LastAppliedAnnotation})
	set := meta.WithoutAnnotations(s.Writable(drift.SetByClients(s, contents.Value(), live)), noise...)
	// The server records no owner when `kubectl scale` changes replicas that nobody had set.
	replicas := value.Keys("spec", "replicas")
	if count := contents.At(replicas); count.Text() != "1" && len(managed.HoldersOf(live).At(live, replicas).Managers) == 0 {
		set = set.With(replicas, count)
	}
	group, _ := splitAPIVersion(live.Get("apiVersion").Text())
	t := trimmer{origins: quirks.OfOrigins(), builtin: quirks.BuiltinGroup(group), untracked: !drift.TellsClients(live)}
	return t.trim(s, set).Fields()
}

func splitAPIVersion(apiVersion string) (group, version string) {
	if group, version, named := strings.Cut(apiVersion, "/"); named {
		return group, version
	}
	return "", apiVersion
}

// trimmer takes out what the server would fill in again.
type trimmer struct {
	origins *quirks.Origins
	// builtin is unset for a custom kind, whose structures may have any names and whose schema states its defaults.
	builtin   bool
	untracked bool // the object has no record of who set what
}

func (t trimmer) trim(s shape.Shape, v value.Value) value.Value {
	switch v.Kind() {
	case value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = t.trim(s.Child(value.Index(i)), item)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case value.KindObject:
		fields := value.Object{}
		for key, field := range v.Fields() {
			fields[key] = t.trim(s.Child(value.Key(key)), field)
		}
		if s.Kind == schema.Struct {
			t.trimFields(s, fields)
		}
		return fields.Value().SecretIf(v.IsSecret())
	}
	return v
}

func (t trimmer) trimFields(s shape.Shape, fields value.Object) {
	for _, field := range s.Object().Fields {
		if field.Flags.Has(schema.Constant) { // generated code always sends it, even in a claim's template
			fields[field.Name] = value.String(field.Default)
		} else if s.FillsIn(field.Name, fields[field.Name]) {
			delete(fields, field.Name)
		}
	}
	name := s.Object().Name
	if name == "ObjectMeta" {
		t.dropBookkeeping(fields)
	} else if !t.builtin {
		return
	}
	dropDerived(name, fields)
	if t.untracked && !fields["manualSelector"].Bool() {
		for _, key := range t.origins.Assigned[name] {
			if fields[key].Text() != "None" { // a headless Service asks for that
				delete(fields, key)
			}
		}
	}
	for key, usual := range t.origins.Defaults[name] {
		if value.Equal(fields[key], usual) {
			delete(fields, key)
		}
	}
}

func (t trimmer) dropBookkeeping(metadata value.Object) {
	for _, field := range []string{"labels", "annotations"} {
		for _, key := range t.origins.Bookkeeping {
			if !metadata.Get(field, key).IsNull() {
				metadata[field] = metadata[field].With(value.Keys(key), value.Value{})
			}
		}
	}
}

// dropDerived takes out the defaults that depend on other fields of a structure.
func dropDerived(structure string, fields value.Object) {
	dropIf := func(key string, derived value.Value) {
		if value.Equal(fields[key], derived) {
			delete(fields, key)
		}
	}
	switch structure {
	case "Container":
		dropIf("imagePullPolicy", value.String(pullPolicy(fields["image"].Text())))
	case "PodSpec":
		dropIf("serviceAccount", fields["serviceAccountName"])
	case "ServicePort":
		dropIf("targetPort", fields["port"])
	case "ServiceSpec":
		dropIf("clusterIPs", value.List(fields["clusterIP"]))
	case "JobSpec":
		if fields["backoffLimitPerIndex"].IsNull() {
			dropIf("backoffLimit", value.Int(6))
		}
		if fields["completions"].Text() == "1" && fields["parallelism"].Text() == "1" {
			delete(fields, "completions")
			delete(fields, "parallelism")
		}
	}
}

// pullPolicy returns the default for an image: one that can change under its name is always pulled.
func pullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || !hasTag && !hasDigest {
		return "Always"
	}
	return "IfNotPresent"
}
