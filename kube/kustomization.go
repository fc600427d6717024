package kube

import (
	"cmp"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
)

// KustomizationArgs say which folder Kustomize builds.
type KustomizationArgs struct {
	// Dir holds a kustomization.yaml. It is relative to the project's folder.
	Dir string
	// Namespace is for objects that name none once they are built. Without it they get the provider's.
	Namespace purlin.Input[string]
	// Transform is called for each object, before NewKustomization returns, to change or skip it.
	Transform func(*Object) error
}

// NewKustomization builds a folder with the kustomize program, and declares the objects as [NewManifests] does.
func NewKustomization(ctx *purlin.Context, name string, args *KustomizationArgs, opts ...purlin.Option) (*Manifests, error) {
	args = cmp.Or(args, &KustomizationArgs{})
	common := &ManifestsArgs{Namespace: args.Namespace, Transform: args.Transform}
	return declareManifests(ctx, "purlin:kube:Kustomization", name, common, opts, func(component *sdk.Resource) ([]sdk.Document, error) {
		if args.Dir == "" {
			return nil, component.Fail("", "Dir is empty", `name a folder with a kustomization.yaml, or write "." for the project's`)
		}
		return component.Kustomize(args.Dir, args.Transform == nil)
	})
}
