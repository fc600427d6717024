package model

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/value"
)

// FoundKey is the key in a singleton's Private of the values that its fields had before Purlin set them.
const FoundKey = "found"

// Restores reports whether the deletion of a singleton with this Private puts back what was found.
func (k *Kind) Restores(private value.Object) bool {
	return k.REST.IsSingleton() && !k.Rules.Forget && !private[FoundKey].IsNull()
}

// deleteWarning returns what the plan that deletes an object must say, if anything.
func (k *Kind) deleteWarning(private value.Object) string {
	switch {
	case k.Routes.Deleter() != nil:
		return ""
	case k.REST.IsSingleton() && !k.Restores(private):
		return k.leftAsItIs()
	}
	return k.Forgetting()
}

func (k *Kind) leftAsItIs() string {
	return "a " + k.Name + " always exists: deleting the resource only forgets it, and its values stay as they are"
}

// forgettingSingleton is Forgetting for a singleton.
func (k *Kind) forgettingSingleton() string {
	if k.Rules.Forget {
		return k.leftAsItIs()
	}
	return "a " + k.Name + " always exists: deleting the resource puts back the values that Purlin found"
}

// maskFirstWrite names the fields that are set, where a singleton's update stands in for a create.
func (q *Requests) maskFirstWrite(req transport.Request, inputs value.Object) {
	if q.rest.IsSingleton() && q.api.Methods[q.rest.Create].Query.Find("updateMask") != nil {
		set := slices.DeleteFunc(inputs.Keys(), func(name string) bool { return !q.shape.InBody(name) })
		req.Query.Set("updateMask", strings.Join(set, ","))
	}
}
