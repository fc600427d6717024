package kube

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
)

const (
	configMapToken = "kubernetes:core/v1:ConfigMap"
	secretToken    = "kubernetes:core/v1:Secret"
)

// ContentHash returns a SHA-256, in hex, that changes when its inputs do. As an
// annotation of a Pod template, it rolls the Pods out when their configuration changes.
//
// An input is what [purlin.Any] takes, or a ConfigMap or Secret resource, which stands
// for its data. The hash is the same in every release, and secret if any input is.
func ContentHash(inputs ...any) purlin.Output[string] {
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		if resource, ok := input.(purlin.Resource); ok {
			inputs[i] = dataOf(declared(resource))
		}
	}
	return purlin.Output[string](sdk.Digest(inputs, func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }))
}

func dataOf(r *sdk.Resource) any {
	if r == nil || !slices.Contains([]string{configMapToken, secretToken}, strings.TrimSuffix(r.Token(), "Patch")) {
		return errors.New("kube.ContentHash takes no resource but a ConfigMap or a Secret: pass the fields that matter")
	}
	return map[string]sdk.Output{"data": r.Output("data"), "binaryData": r.Output("binaryData")}
}

// Field returns a resource's output at a path, such as spec.ports[0].nodePort. It is
// absent if there is no such field.
func Field[T any](resource purlin.Resource, path string) purlin.Output[T] {
	return purlin.Output[T](sdk.At(declared(resource), path))
}

// declared returns the declaration behind a resource, or nil.
func declared(resource purlin.Resource) *sdk.Resource {
	return sdk.Gather([]purlin.Option{purlin.Parent(resource)}).Parent
}
