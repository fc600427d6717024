package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxAutoName fits the kinds whose controllers add to the name: CronJob, StatefulSet.
const maxAutoName = 52

// Check implements provider.Provider. It connects, to learn the cluster's id.
func (p *Provider) Check(ctx context.Context, request provider.CheckRequest) (provider.Checked, error) {
	s, err := p.blank(ctx, request.URN, request.Old, request.Suffix)
	if err != nil {
		return provider.Checked{}, err
	}
	request.Inputs = s.takeHabits(request.Inputs)
	var problems []error
	for key, constant := range map[string]string{"apiVersion": s.addr.apiVersion, "kind": s.addr.kind} {
		if given := request.Inputs.Get(key); given.Kind() == value.KindString && given.Text() != constant {
			cause := fmt.Errorf("it is always %q for this type, not %s", constant, given)
			problems = append(problems, &diag.Error{Field: key, Cause: cause, Next: "leave it out"})
		}
		request.Inputs[key] = value.String(constant) // takeHabits made a copy
	}
	coerced, warnings, invalid := s.shape.coerce(s.withoutPlaceholders(request.Inputs), s.patch)
	problems = append(problems, invalid...)
	s.inputs = withoutAnnotations(s.shape.markSecrets(coerced.Value()), creationAnnotation).Fields()
	if err := errors.Join(append(problems, s.checkDirectives(), s.name(request))...); err != nil {
		return provider.Checked{}, err
	}
	defaults, err := s.place(ctx, request.Old)
	if err != nil {
		return provider.Checked{}, err
	}
	s.manager = cmp.Or(directive(s.inputs, managerDirective).Text(), s.manager)
	s.introduce()
	s.define()
	return provider.Checked{Object: s.declared(), Warnings: warnings, Defaults: defaults}, nil
}

// withoutPlaceholders drops the empty fields that generators of manifests leave for
// the cluster to fill in.
func (s *subject) withoutPlaceholders(inputs value.Object) value.Object {
	empty := func(field string) bool {
		kind := inputs[field].Kind()
		return (kind == value.KindObject || kind == value.KindList) && inputs[field].IsZero()
	}
	if empty("status") {
		inputs = inputs.With(value.Keys("status"), value.Value{})
	}
	if q := s.quirks; q.derived != "" && empty(q.derived) && !inputs[q.derivedBy].IsNull() {
		inputs = inputs.With(value.Keys(q.derived), value.Value{})
	}
	return inputs
}

// blank returns the subject for a type, with what carries over from old and no inputs yet.
func (p *Provider) blank(ctx context.Context, resource urn.URN, old *provider.Object, suffix string) (*subject, error) {
	var stored record
	if old != nil {
		stored = readRecord(old.Private)
	}
	found, err := p.schemaOf(ctx, canonical(resource.Type()), stored)
	if err != nil {
		return nil, err
	}
	s := &subject{provider: p, urn: resource, shape: found.shape}
	if stored.patch == found.kube.Patch {
		s.record = stored
	}
	s.plural, s.namespaced, s.patch = found.kube.Plural, found.kube.Namespaced, found.kube.Patch
	s.aggregated = s.aggregated || found.aggregated
	if s.patch {
		s.manager = cmp.Or(s.manager, patchManagerPrefix+suffix)
	} else {
		s.manager = cmp.Or(s.manager, objectManager)
	}
	key, _ := keyOf(canonical(resource.Type()))
	s.addr = address{apiVersion: key.apiVersion(), kind: found.kube.Kind, plural: s.plural, namespaced: s.namespaced}
	s.quirks = quirksOf(s.addr)
	return s, nil
}

// name checks the given name, or makes one.
func (s *subject) name(request provider.CheckRequest) error {
	path := metaPath("name")
	name, prefix := s.inputs.At(path), s.inputs.Get("metadata", "generateName")
	switch s.autoNamed = name.IsNull(); {
	case !s.autoNamed:
	case s.patch:
		return &diag.Error{Field: path.String(), Cause: errors.New("a patch needs the name of the object to change"), Next: "set it"}
	case s.quirks.fixedName:
		return &diag.Error{Field: path.String(), Cause: fmt.Errorf("a %s cannot have an automatic name", s.addr.kind), Next: "set it"}
	case request.Old != nil && request.Old.AutoNamed:
		name = request.Old.Inputs.At(path)
	case prefix.IsUnknown():
		name = prefix
	case prefix.Text() != "": // a name that the server picked could not be found after a crash
		name = value.String(prefix.Text() + request.Suffix).SecretIf(prefix.IsSecret())
	default:
		name = value.String(autoName(s.urn.Name(), request.Suffix))
	}
	if s.autoNamed {
		s.inputs = s.inputs.With(path, name)
	}
	return checkName(path, name, s.quirks.checkName)
}

func autoName(logical, suffix string) string {
	words := strings.FieldsFunc(strings.ToLower(logical), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	stem := strings.Join(words, "-")
	if stem == "" || stem[0] < 'a' {
		stem = "r" + stem
	}
	return strings.TrimRight(stem[:min(len(stem), maxAutoName-len(suffix)-1)], "-") + "-" + suffix
}

func checkName(path value.Path, name value.Value, rule func(string) []string) error {
	text := name.Text()
	var faults []string
	switch {
	case name.IsSecret():
		return &diag.Error{Field: path.String(), Cause: errors.New("it cannot be secret, since it identifies the object"), Next: "use a value that is not secret"}
	case name.Kind() != value.KindString:
	case text == "" || text == "." || text == ".." || strings.ContainsAny(text, "/%"):
		faults = []string{`it may not be empty, "." or "..", or contain "/" or "%"`}
	case rule != nil:
		faults = rule(text)
	}
	if faults == nil {
		return nil
	}
	return &diag.Error{Field: path.String(), Cause: fmt.Errorf("%q is not a valid name: %s", text, strings.Join(faults, "; ")), Next: "choose another"}
}

// place settles the cluster and the namespace. It returns the default that an existing object keeps.
func (s *subject) place(ctx context.Context, old *provider.Object) (kept provider.Defaults, err error) {
	path := metaPath("namespace")
	namespace := s.inputs.At(path)
	if namespace.IsZero() {
		namespace = s.provider.config.Settings[namespaceSetting].Reveal()
	}
	if s.namespaced && !namespace.IsZero() {
		if err := checkName(path, namespace, validation.IsDNS1123Label); err != nil {
			return nil, err
		}
	}
	if !s.provider.offline() {
		if s.client, err = s.provider.Client(ctx); err != nil {
			return nil, err
		}
		if err := s.provider.stack.admit(s.client); err != nil {
			return nil, err
		}
		s.moveTo(s.client)
	}
	if !s.namespaced { // as kubectl does, since charts often set one
		namespace = value.Value{}
	} else if namespace.IsZero() {
		namespace, kept = s.provider.defaultNamespace(s.urn, old, s.client)
	}
	if given := s.inputs.At(path); given.IsZero() || !s.namespaced {
		s.inputs = s.inputs.With(path, namespace)
	}
	s.addr = addressOf(s.inputs, s.record)
	return kept, nil
}
