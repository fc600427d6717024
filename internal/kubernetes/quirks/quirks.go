// Package quirks holds what Purlin knows of Kubernetes' kinds that their schemas do not state.
// The facts are in quirks.yaml, which is read once, at first need.
package quirks

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/value"
)

// Kind holds the facts about one kind. The zero value suits a kind with nothing special. Nobody changes a loaded Kind.
type Kind struct {
	// Names is the rule for names: "subdomain", "label", or "fixed" if the contents dictate the name, which rules out an automatic one.
	Names string

	// Immutable are the paths that cannot change, and Sealed those that cannot once
	// the object's immutable field is true. They decide when a dry run cannot.
	Immutable, Sealed Paths
	Exhaustive        bool    // nothing else is immutable, so no dry run is needed to tell
	Sticky            *Sticky // a value that only a new object loses
	RunsOnce          bool    // it runs to an end, and only a new one runs again
	ExpiresBy         Paths   // if one of these is set, the cluster deletes the object some time after that end
	AtStake           string  // what a replacement destroys besides the object

	// PlainText is an input whose entries the server keeps, in base64, under Encoded.
	PlainText, Encoded string
	Payload            []string // the outputs that hold its data, which no controller defaults
	VoidIfZero         Paths    // fields whose zero value means the same as their absence
	Assigned           Paths    // fields for which the server picks a value, so any that it keeps will do
	Repeatable         Paths    // lists that may repeat a key; those of its Pod are added on loading
	// Derived is a field that a controller fills in once the field DerivedBy is set.
	Derived, DerivedBy string

	PodSpec              []string // the keys that lead to the Pod that it runs
	AdmissionSetsAccount bool     // it gets a service account that no manager owns
	AccountIn            Paths    // where it names a service account that must exist, other than its Pod's
	Defines              bool     // the object defines a kind

	// Ready names one of readinessRules. Without it the usual conditions decide.
	Ready string
	// Essential is set when others cannot be created until the object is ready, and
	// the API server alone makes it so. That wait is never skipped.
	Essential bool
	// ReadyWithoutPods is set when the control plane's controllers make the object ready, so the sandbox can wait for it.
	ReadyWithoutPods bool

	// Holds says what is deleted with the object. Of fills it in where the file does not.
	Holds Holding
	// The rest mark objects that do not count as data when their namespace is deleted.
	Transient        bool     // it only records what is going on
	InEveryNamespace []string // the names of those that the cluster makes by itself
	MadeFor          string   // the cluster makes one for each core object of this kind, with the same name
	MirrorsOwner     bool     // it does not count if its one owner is such an object
}

// Sticky is a value that the server keeps at the first of Paths when an update leaves them all
// unset, although a new object would not get it. A headless Service's clusterIP stays None.
type Sticky struct {
	Value string
	Paths Paths
}

// Holding says how to tell whether the objects of a kind hold data.
type Holding string

// The holdings.
const (
	HoldsNothing   Holding = "nothing"
	HoldsData      Holding = "data"
	HoldsContents  Holding = "contents"  // the objects in it
	HoldsInstances Holding = "instances" // the objects of the kind that it defines
	HoldsTemplated Holding = "templated" // the claims made from its templates
	HoldsOwned     Holding = "owned"     // any claims that it owns
)

var readinessRules = map[string]readiness.Rule{
	"": readiness.Conventional, "always": readiness.Always, "daemonSet": readiness.DaemonSet, "definition": readiness.Definition,
	"deployment": readiness.Deployment, "job": readiness.Job, "pod": readiness.Pod, "replicaSet": readiness.ReplicaSet,
	"secret": readiness.Secret, "service": readiness.Service, "statefulSet": readiness.StatefulSet,
}

// Readiness returns the kind's own rule for when an object is ready.
func (k *Kind) Readiness() readiness.Rule { return readinessRules[k.Ready] }

// Expires reports whether the cluster deletes an object by itself once that has run to its end.
func (k *Kind) Expires(object value.Value) bool {
	return slices.ContainsFunc(k.ExpiresBy, func(path value.Path) bool { return !object.At(path).IsNull() })
}

// FixedName reports whether an object's contents dictate its name.
func (k *Kind) FixedName() bool { return k.Names == "fixed" }

// NameFaults says what the kind's rule finds wrong with a name.
func (k *Kind) NameFaults(name string) []string {
	switch k.Names {
	case "subdomain":
		return validation.IsDNS1123Subdomain(name)
	case "label":
		return validation.IsDNS1123Label(name)
	}
	return nil
}

// Stuck returns the paths at which the server's answer to an update keeps the sticky value, unasked.
func (s *Sticky) Stuck(inputs, answer value.Value) Paths {
	asked := slices.ContainsFunc(s.Paths, func(path value.Path) bool { return !inputs.At(path).IsZero() })
	if asked || answer.At(s.Paths[0]).Text() != s.Value {
		return nil
	}
	return s.Paths
}

// Paths are field paths, which the file has as text.
type Paths []value.Path

// UnmarshalJSON parses the paths.
func (p *Paths) UnmarshalJSON(data []byte) error {
	var texts []string
	if err := json.Unmarshal(data, &texts); err != nil {
		return err
	}
	for _, text := range texts {
		path, err := value.ParsePath(text)
		if err != nil {
			return err
		}
		*p = append(*p, path)
	}
	return nil
}

// ParsePaths parses paths that the server has named, and leaves out any that it cannot read.
func ParsePaths(texts []string) (paths Paths) {
	for _, text := range texts {
		if path, err := value.ParsePath(text); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// Cover reports whether path is one of the paths, or inside one.
func (p Paths) Cover(path value.Path) bool {
	return slices.ContainsFunc(p, func(parent value.Path) bool { return parent.Covers(path) })
}
