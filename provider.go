package purlin

import (
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// ProviderResource is a way to reach a second project or cluster. Resources choose it with [Provider].
type ProviderResource struct{ ResourceBase }

// GoogleProviderArgs are the settings of a Google provider. All are optional.
type GoogleProviderArgs struct {
	// Project, Region and Zone are the defaults for resources that set none.
	Project Input[string] `purlin:"project"`
	Region  Input[string] `purlin:"region"`
	Zone    Input[string] `purlin:"zone"`
	// AccessToken is an OAuth token. It is always secret.
	AccessToken Input[string] `purlin:"accessToken"`
	// Credentials is a credentials file: its path or its JSON. It is always secret.
	Credentials Input[string] `purlin:"credentials"`
	// ImpersonateServiceAccount is the email address of an account to act as.
	ImpersonateServiceAccount Input[string] `purlin:"impersonateServiceAccount"`
	// QuotaProject is the project that is charged for the calls.
	QuotaProject Input[string] `purlin:"quotaProject"`
	// DefaultLabels go on every resource that takes labels, under its own.
	DefaultLabels Input[map[string]string] `purlin:"defaultLabels"`
}

// NewGoogleProvider declares a provider for Google Cloud resources. Args may be nil.
func NewGoogleProvider(ctx *Context, name string, args *GoogleProviderArgs, opts ...Option) (*ProviderResource, error) {
	var settings GoogleProviderArgs
	if args != nil {
		settings = *args
	}
	settings.AccessToken, settings.Credentials = secretIfSet(settings.AccessToken), secretIfSet(settings.Credentials)
	return declare[ProviderResource](ctx, providerDeclaration("google-native", name, &settings), opts)
}

// KubernetesProviderArgs are the settings of a Kubernetes provider. All are optional.
type KubernetesProviderArgs struct {
	// Kubeconfig is a kubeconfig file: its path or its contents. It is always secret.
	Kubeconfig Input[string] `purlin:"kubeconfig"`
	// Context is the kubeconfig's context to use instead of its current one.
	Context Input[string] `purlin:"context"`
	// Namespace is the default for resources that set none.
	Namespace Input[string] `purlin:"namespace"`
	// Force takes conflicting fields from other managers, for every resource.
	Force Input[bool] `purlin:"enablePatchForce"`
	// SkipWait does not wait for objects to become ready.
	SkipWait Input[bool] `purlin:"skipAwait"`
	// DefaultLabels go in every object's own metadata, under its own labels.
	DefaultLabels Input[map[string]string] `purlin:"defaultLabels"`
}

// NewKubernetesProvider declares a provider for Kubernetes resources. Args may be nil.
func NewKubernetesProvider(ctx *Context, name string, args *KubernetesProviderArgs, opts ...Option) (*ProviderResource, error) {
	var settings KubernetesProviderArgs
	if args != nil {
		settings = *args
	}
	settings.Kubeconfig = secretIfSet(settings.Kubeconfig)
	return declare[ProviderResource](ctx, providerDeclaration("kubernetes", name, &settings), opts)
}

// secretIfSet leaves an unset setting unset. As a secret it would be an absent Output, which errors name as a likely cause.
func secretIfSet(setting Input[string]) Input[string] {
	if setting == nil {
		return nil
	}
	return Secret(setting)
}

func providerDeclaration(pkg, name string, settings any) sdk.Declaration {
	return sdk.Declaration{Kind: wire.Provider, Token: sdk.ProviderType + pkg, Name: name, Args: settings}
}
